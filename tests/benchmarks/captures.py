"""What recording a forward call costs, beside the plain call and beside torchview."""

import gc
import math
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import msgspec

import layerdiff
from layerdiff.graph.captures import MAX_CAPTURE_BYTES, MAX_CAPTURE_NODES
from tests.benchmarks import real_models, wheels
from tests.benchmarks.table import print_table

_TORCHVIEW = "0.2.7"
_IMAGE, _TOKENS = "torch.randn(1, 3, 224, 224)", "torch.randint(1000, (1, 128))"
_MEGABYTE = 1e6

Call = Callable[[], object]


@dataclass(frozen=True)
class _Model:
    target: str
    input: str
    device: str = "cpu"


def _transformer(name: str, device: str = "cpu") -> _Model:
    file = f"transformers/models/{name.lower()}/modeling_{name.lower()}.py"
    return _Model(f"{file}:{name}Model({name}Config())", _TOKENS, device)


_MODELS = {
    "ResNet-50": _Model("torchvision/models/resnet.py:resnet50()", _IMAGE),
    "ViT-B/16": _Model("timm/models/vision_transformer.py:vit_base_patch16_224()", _IMAGE),
    "BERT-base": _transformer("Bert"),
    "GPT-2": _transformer("GPT2"),
    "Llama 7B on meta": _transformer("Llama", "meta"),
}


def captures(
    *, folder: Path = wheels.DEFAULT_FOLDER, rounds: int = 15, save: Path | None = None
) -> int:
    """Record five published models, and time that beside a plain call and torchview.

    This benchmark imports the libraries and runs the models.

    Parameters
    ----------
    folder
        Where the libraries are unpacked. One that is missing is downloaded.
    rounds
        How often each of the three is timed. They take turns, and the medians are compared.
    save
        A folder for the capture files.
    """
    rival = wheels.installed(folder / f"torchview-{_TORCHVIEW}", f"torchview=={_TORCHVIEW}")
    folders = [*wheels.importable(folder), str(rival)]
    rows = [_measure(name, model, folders, rounds, save) for name, model in _MODELS.items()]
    print_table(rows)
    return int(any(row["fits"] != "yes" for row in rows))


def _measure(
    name: str, order: _Model, folders: list[str], rounds: int, save: Path | None
) -> dict[str, object]:
    import torch

    file, _, call = order.target.partition(":")
    names = real_models.names_of(file, folders)
    draw_graph = real_models.names_of("torchview", folders)["draw_graph"]
    with torch.device(order.device):
        model, tensor = eval(call, names).eval(), eval(order.input, {"torch": torch})
    calls: dict[str, Call] = {
        "plain": partial(model, tensor),
        "Layerdiff": partial(layerdiff.capture, model, tensor),
        "torchview": partial(draw_graph, model, tensor, depth=math.inf, device=order.device),
    }
    with torch.no_grad():  # torchview turns gradients off, so all three go without.
        capture = layerdiff.capture(model, tensor)
        if problem := _problem(calls["torchview"]):
            print(f"torchview cannot record {name}: {problem}")
            del calls["torchview"]
        seconds = _timed(calls, rounds)
        alive = {tool: _alive(model, each) for tool, each in calls.items()}
    if save:
        capture.save(save / f"{type(model).__name__}.capture.json")
    size = len(msgspec.json.encode(capture))
    fits = size <= MAX_CAPTURE_BYTES and len(capture.nodes) <= MAX_CAPTURE_NODES
    tools = ("Layerdiff", "torchview")
    return {
        "model": name,
        "nodes": f"{len(capture.nodes):,}",
        "file": f"{size / _MEGABYTE:.2f} MB",
        "fits": "yes" if fits and capture.complete else "no",
        "plain call": f"{seconds['plain'] * 1000:.0f} ms",
        **{
            tool: f"{seconds[tool] / seconds['plain']:.2f}×" if tool in calls else "fails"
            for tool in tools
        },
        **{f"MB alive, {tool}": alive.get(tool, "fails") for tool in ("plain", *tools)},
    }


def _problem(call: Call) -> str | None:
    try:
        call()
    except Exception as error:
        return repr(error.__cause__ or error)[:200]
    return None


def _timed(calls: dict[str, Call], rounds: int) -> dict[str, float]:
    seconds: dict[str, list[float]] = {tool: [] for tool in calls}
    for _ in range(rounds):
        for tool, call in calls.items():
            gc.collect()  # So that none pays for another's garbage.
            start = time.perf_counter()
            call()
            seconds[tool].append(time.perf_counter() - start)
    return {tool: median(each) for tool, each in seconds.items()}


def _alive(model: Any, call: Call) -> str:
    """The most that the modules' outputs took at once, and what is left with the result held."""
    import torch

    storages: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
    most = 0

    def total() -> int:
        return sum(storage.nbytes() for storage in storages.values())

    def watch(_module: object, _inputs: object, output: object) -> None:
        nonlocal most
        if isinstance(output, torch.Tensor):
            with torch._C.DisableTorchFunction():
                storages[id(output.untyped_storage())] = output.untyped_storage()
            most = max(most, total())

    hooks = [module.register_forward_hook(watch) for module in model.modules()]
    gc.collect()
    _held = call()
    for hook in hooks:
        hook.remove()
    return f"{most / _MEGABYTE:.1f} → {total() / _MEGABYTE:.1f}"
