"""Makes steps, and joins each card to those that made its operands."""

from dataclasses import dataclass, field

import torch

from layerdiff.capture.recorder.flow import Flow, Known, Memory, Product
from layerdiff.capture.recorder.registry import Registry
from layerdiff.capture.recorder.structures import Found, slot_of
from layerdiff.capture.recording import MAX_STEPS, Operand, Place, Slot, Step


class TooManySteps(BaseException):
    """Ends the forward call. The model's own `except Exception` must not stop it."""


@dataclass(slots=True)
class Reading:
    """A tensor as it was when a card first used it."""

    known: Known
    slot: Slot
    sources: list[tuple[int, str]]


@dataclass(slots=True)
class Card:
    """A layer or an operation that is running."""

    step: Step
    readings: dict[Known, Reading] = field(default_factory=dict)
    memories: set[Memory] = field(default_factory=set)
    """Those that were there before it, so that a result in one of them is no new activation."""


class Cards:
    def __init__(self, registry: Registry) -> None:
        self.steps: list[Step] = []
        self.notes: list[tuple[Place, str]] = []
        self.flow = Flow()
        self._registry = registry
        self._count = 0
        self._holders: dict[tuple[int, Known], Product] = {}
        """By frame, as a weight that two frames use is drawn in both."""

    def start(self, frame: Step | None, kind: str, type: str, place: Place) -> Step:
        """A card is added to `steps` when it ends, after the weights that it used."""
        if self._count >= MAX_STEPS:
            raise TooManySteps
        self._count += 1
        return Step(self._count - 1, frame.id if frame else None, kind, type, place)

    def read(self, card: Card, frame: Step, tensor: torch.Tensor, is_argument: bool) -> Known:
        known = self.flow.find(tensor)
        if known in card.readings or (known.product and known.product.step is card.step):
            return known
        card.memories.add(known.memory)
        if known.is_outside and card.step.kind == "layer" and not is_argument:
            return known  # A layer's own weights are part of its card.
        products = self.flow.later_writes(known, tensor)
        products.insert(0, known.product or self._holder(frame, card.step, known, tensor))
        sources = [_port(each, tensor) for each in products if each.step is not card.step]
        card.readings[known] = Reading(known, slot_of("", tensor), list(dict.fromkeys(sources)))
        return known

    def connect(self, card: Card, arguments: Found) -> None:
        """Names what it read: first its arguments, then what reached it in other ways."""
        unnamed = dict(card.readings)
        for name, tensor in arguments:
            if reading := card.readings.get(self.flow.find(tensor)):
                unnamed.pop(reading.known, None)
                slot = Slot(name, reading.slot.shape, reading.slot.dtype)
                card.step.operands.append(Operand(slot, reading.sources))
        for reading in unnamed.values():
            reading.slot.name = "captured"
            card.step.operands.append(Operand(reading.slot, reading.sources))

    def give(self, card: Card, results: Found) -> None:
        step = card.step
        for name, tensor in results:
            step.outputs.append(slot := slot_of(name, tensor))
            known = self.flow.find(tensor)
            if known.product and known.product.step is step and known.product.slot is None:
                known.product.slot = slot
                if known.memory not in card.memories and -1 not in slot.shape:
                    card.memories.add(known.memory)
                    step.activation_bytes += tensor.numel() * tensor.element_size()

    def _holder(self, frame: Step, user: Step, known: Known, tensor: torch.Tensor) -> Product:
        """The card of a parameter, a buffer or a constant."""
        while known.viewed:  # With no product, it is an alias that autograd made.
            known = known.viewed
        if (frame.id, known) not in self._holders:
            member = self._registry.members.get(id(known.tensor()))
            place = user.call_place or user.place
            kind = member.kind if member else "constant"
            is_parameter = isinstance(known.tensor(), torch.nn.Parameter)
            type = "torch.nn.parameter.Parameter" if is_parameter else "torch.Tensor"
            step = self.start(frame, kind, type, place)
            step.outputs.append(slot := slot_of("out", tensor))
            if member:
                self._registry.locate(step, member, frame)
            else:
                self.notes.append((place, _UNEXPLAINED))
            if kind == "parameter" and -1 not in slot.shape:
                step.parameters = tensor.numel()
            self.steps.append(step)
            self._holders[frame.id, known] = Product(step, slot)
        return self._holders[frame.id, known]


_UNEXPLAINED = (
    "no recorded operation made a tensor that is used here, so it is drawn as a constant; "
    "it may come from a global, from compiled code or from another thread"
)


def _port(product: Product, tensor: torch.Tensor) -> tuple[int, str]:
    if product.slot is None:
        # It left its card by another way than being returned: an attribute, a hook, a write.
        outputs = product.step.outputs
        product.slot = slot_of(f"side[{len(outputs)}]" if outputs else "out", tensor)
        outputs.append(product.slot)
    return product.step.id, product.slot.name
