"""The old and new values of a call that both captures have."""

import re

from layerdiff.graph.changes import Field
from layerdiff.graph.nodes import Kind, Node
from layerdiff.graph.shapes import Port
from layerdiff.review.trees import class_name, execution_of

_INTEGER = re.compile(r"(?<![\w.])(\d{1,19})(?![\w.])")
_DEVICE = re.compile(r"(torch\.)?device\(.*\)|'?(cpu|meta|cuda|mps|xpu)(:\d+)?'?")

Resized = set[tuple[int, int]]
"""The old and new size of each dimension that differs."""


def settings_of(node: Node) -> dict[str, str]:
    """Its arguments but for devices, which the comparison states once for the whole run."""
    return {
        name: value
        for name, value in node.arguments.items()
        if name != "device" and not _DEVICE.fullmatch(value)
    }


def class_fields(before: Node, after: Node) -> list[Field]:
    if before.kind not in (Kind.LAYER, Kind.MODULE):
        return []
    # A script's classes are `__main__.Net` in one run and `model.Net` in the next.
    old, new = (execution_of(node).definition or node.type for node in (before, after))
    if old == new:
        return []
    names = class_name(before), class_name(after)
    return [Field("class", *((old, new) if names[0] == names[1] else names))]


def argument_fields(before: Node, after: Node) -> list[Field]:
    old, new = settings_of(before), settings_of(after)
    is_replaced = bool(class_fields(before, after))
    return [
        Field(name, old.get(name), new.get(name))
        for name in new | old
        if old.get(name) != new.get(name) and not (is_replaced and (name in old) != (name in new))
    ]


def status_fields(before: Node, after: Node) -> list[Field]:
    """Empty for a frame that was only interrupted by a call inside it."""
    errors = error_fields(before, after)
    old, new = (execution_of(node).status.value for node in (before, after))
    return [Field("status", old, new), *errors] if errors and old != new else errors


def error_fields(before: Node | None, after: Node | None) -> list[Field]:
    errors = (execution_of(node).error if node else None for node in (before, after))
    old, new = (f"{error.type}: {error.message}" if error else None for error in errors)
    return [Field("error", old, new)] if old != new else []


def shape_fields(before: Node, after: Node) -> list[Field]:
    return [
        Field(name, *(str(port.shape) if port else None for port in (old, new)))
        for name, old, new in _ports(before.outputs, after.outputs)
        if not (old and new and old.shape == new.shape)
    ]


def dtype_fields(before: Node, after: Node) -> list[Field]:
    return [
        Field(name, old.dtype.removeprefix("torch."), new.dtype.removeprefix("torch."))
        for name, old, new in _ports(before.outputs, after.outputs)
        if old and new and old.dtype != new.dtype
    ]


def resized(before: list[Port], after: list[Port]) -> Resized:
    return {
        sizes
        for _, old, new in _ports(before, after)
        if old and new and len(old.shape) == len(new.shape)
        for sizes in zip(old.shape, new.shape, strict=True)
        if sizes[0] != sizes[1]
    }


def follows_sizes(field: Field, sizes: Resized) -> bool:
    """Whether an argument differs only as some shapes do, as that of `view(batch, -1)`."""
    old, new = (_INTEGER.split(text or "") for text in (field.before, field.after))
    if len(old) != len(new) or old[::2] != new[::2]:
        return False
    numbers = zip(map(int, old[1::2]), map(int, new[1::2]), strict=True)
    return all(pair[0] == pair[1] or pair in sizes for pair in numbers)


def _ports(before: list[Port], after: list[Port]) -> list[tuple[str, Port | None, Port | None]]:
    old, new = ({port.name: port for port in side} for side in (before, after))
    return [(name, old.get(name), new.get(name)) for name in new | old]
