"""Records one forward call, from its inputs to its output, and leaves the model as it was."""

import sys

import torch
from torch import nn
from torch._C import DisableTorchFunction

from layerdiff.capture.recorder.arguments import by_name
from layerdiff.capture.recorder.cards import Card, Cards, TooManySteps
from layerdiff.capture.recorder.interception import Arguments, Keywords, alone, overheard
from layerdiff.capture.recorder.places import Places
from layerdiff.capture.recorder.preservation import Preservation
from layerdiff.capture.recorder.recorder import Recorder
from layerdiff.capture.recorder.registry import Registry, class_of, type_name
from layerdiff.capture.recorder.sources import Sources
from layerdiff.capture.recorder.structures import slot_of, tensors_in, text_of
from layerdiff.capture.recording import Place, Recording, Step

_EDITED = "this file changed after it was imported, so no review is placed on this capture"


def record_call(
    model: nn.Module, args: Arguments, kwargs: Keywords, sources: Sources, asked_at: Place | None
) -> Recording:
    """`asked_at` stands in for the definition of a model that is one of torch's own classes."""
    if not isinstance(model, nn.Module):
        raise TypeError(f"only a torch module can be captured, not a {type(model).__name__}")
    if "torch._dynamo" in sys.modules and isinstance(model, torch._dynamo.OptimizedModule):
        model = model._orig_mod
    places = Places(sources)
    with alone():
        with DisableTorchFunction():
            registry = Registry(model, places)
            before = Preservation(registry.modules.values())
        recorder = Recorder(registry, places, before.before_write)
        cards = recorder.cards
        place = places.of_class(class_of(model)) or asked_at or _calling_place(places)
        root = cards.start(None, "module", type_name(model), place)
        root.path = ""
        cards.steps.append(root)
        edge = places.of_function(model.forward) or place
        devices = before.devices | _draw_inputs(cards, root, edge, model, args, kwargs)
        training, gradients = model.training, torch.is_grad_enabled()
        modules = {id(module): module for module in registry.modules.values()}
        try:
            with torch.random.fork_rng([each for each in devices if each.type == "cuda"]):
                try:
                    with overheard(recorder, modules.values()):
                        result = recorder.root(model, root, args, kwargs)
                    _draw_output(cards, root, edge, result)
                except (Exception, SystemExit, TooManySteps):
                    if root.status == "ran":
                        raise
            holdings = registry.holdings()
        finally:
            recorder.forget_error()
            torch.set_grad_enabled(gradients)
            with DisableTorchFunction():
                before.restore()
    own, libraries = sources.digests()
    stale = [((file, 1, 0, 1, 0), _EDITED) for file, digest in own.items() if not digest]
    failed = recorder.failed if root.status != "ran" else None
    return Recording(
        steps=cards.steps,
        holdings=holdings,
        notes=cards.notes + stale,
        failed_step=failed.id if failed else None,
        inputs=_inputs_text(args, kwargs),
        devices=["fake"] if before.is_fake else sorted({each.type for each in devices}),
        training=training,
        gradients=gradients,
        torch=str(torch.__version__),
        python="{}.{}".format(*sys.version_info),
        sources=own,
        libraries=libraries,
    )


def _calling_place(places: Places) -> Place:
    frame = places.caller(None)
    return places.of_frame(frame) if frame else ("<unknown>", 1, 0, 1, 0)


def _inputs_text(args: Arguments, kwargs: Keywords) -> str:
    named = (f"{name}={text_of(value)}" for name, value in kwargs.items())
    return ", ".join((*map(text_of, args), *named))


def _draw_inputs(
    cards: Cards, root: Step, place: Place, model: nn.Module, args: Arguments, kwargs: Keywords
) -> set[torch.device]:
    devices, seen = set(), set()
    for name, value in by_name(model, args, kwargs):
        if found := tensors_in(value, "out", opens_objects=True):
            step = cards.start(root, "input", "input", place)
            step.name = name
            cards.steps.append(step)
            for _, tensor in found:
                devices.add(tensor.device)
                if id(tensor) in seen:
                    message = f"{name} repeats an earlier input, which is drawn with all its uses"
                    cards.notes.append((place, message))
                else:
                    seen.add(id(tensor))
                    cards.flow.note_result(tensor, step, None)
            cards.give(Card(step), found)
            step.activation_bytes = 0
    return devices


def _draw_output(cards: Cards, root: Step, place: Place, result: object) -> None:
    found = tensors_in(result, "output", opens_objects=True)
    card = Card(cards.start(root, "output", "output", place))
    for _, tensor in found:
        cards.read(card, root, tensor, is_argument=True)
    cards.connect(card, found)
    card.step.name = "output"
    card.step.outputs = [slot_of("out" + name.removeprefix("output"), each) for name, each in found]
    root.outputs = card.step.outputs
    cards.steps.append(card.step)
