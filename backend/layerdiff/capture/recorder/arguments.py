"""The arguments of a layer or an operation: its tensors by name, and the rest as text."""

import inspect
import re
from collections.abc import Iterator
from functools import lru_cache
from types import FrameType
from typing import Any

import torch
from torch import nn

from layerdiff.capture.recorder.interception import Arguments, Keywords
from layerdiff.capture.recorder.operators import describe, function_name
from layerdiff.capture.recorder.structures import (
    HIDDEN,
    Found,
    is_setting,
    message_of,
    tensors_in,
    text_of,
)
from layerdiff.capture.recording import Step

_READ_OUTS = frozenset(
    ["item", "tolist", "numpy"]
    + [f"__{name}__" for name in ("array", "int", "float", "index", "complex", "format")]
)
FROM_DATA = ("tensor", "as_tensor", "asarray", "new_tensor", "sparse_coo_tensor")
_FRACTION = re.compile(r"(?<![\w.])\d+(\.\d+(e[-+]?\d+)?|e-\d+)(?!\.\d)")
INDEXING = ("__getitem__", "__setitem__")


def _named(args: Arguments, kwargs: Keywords, function: object) -> Iterator[tuple[str, Any]]:
    """By position, unless an operator's schema has the names."""
    names = describe(function).parameters if isinstance(function, torch._ops.OpOverload) else ()
    for index, value in enumerate(args):
        yield names[index] if index < len(names) else str(index), value
    yield from kwargs.items()


def by_name(module: nn.Module, args: Arguments, kwargs: Keywords) -> Iterator[tuple[str, object]]:
    names = _parameters_of(getattr(module.forward, "__func__", None))
    for index, value in enumerate(args):
        yield names[index] if index < len(names) else f"args[{index}]", value
    yield from kwargs.items()


@lru_cache(1024)
def _parameters_of(method: Any) -> list[str]:
    """Without `self`. A `forward` that is no method, as in TorchScript, has none."""
    parameters = inspect.signature(method).parameters.values() if method else ()
    return [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD][1:]


def passed_tensors(args: Arguments, kwargs: Keywords, function: object = None) -> Found:
    return [
        found for name, value in _named(args, kwargs, function) for found in tensors_in(value, name)
    ]


def settings_of(layer: nn.Module, hides_numbers: bool) -> dict[str, str]:
    """Its plain attributes, among which are the arguments of its constructor."""
    is_shown = (lambda _: False) if hides_numbers else None
    texts = {
        name: text_of(value, is_shown)
        for name, value in vars(layer).items()
        if name[0] != "_" and is_setting(value)
    }
    if "bias" in layer._parameters:
        texts["bias"] = str(layer._parameters["bias"] is not None)
    return texts


class Numbers:
    """Keeps the values of tensors out of a capture, even those that the model reads out itself."""

    def __init__(self) -> None:
        self.are_suspect = False
        """Whether the model has turned a tensor into numbers, which any argument may now be."""

    def notice(self, function: Any, result: object) -> None:
        if getattr(function, "__name__", "") in _READ_OUTS and not isinstance(result, bool):
            self.are_suspect = True

    def message(self, error: BaseException) -> str:
        """Whole numbers stay, as they are mostly the sizes that explain it."""
        text = message_of(error)
        return _FRACTION.sub(HIDDEN, text) if self.are_suspect else text

    def texts(
        self, step: Step, function: Any, args: Arguments, kwargs: Keywords, caller: FrameType | None
    ) -> dict[str, str]:
        harmless: set[object] = set()
        if self.are_suspect:
            # These are in the capture anyway: in the source, or in a shape.
            for constant in caller.f_code.co_consts if caller else ():
                harmless.update(constant if isinstance(constant, tuple) else (constant,))
            for slot in (*step.outputs, *(operand.slot for operand in step.operands)):
                harmless.update(slot.shape)
        is_shown = harmless.__contains__ if self.are_suspect else None
        name = function_name(function).rpartition(".")[2]
        texts = {}
        for key, value in _named(args, kwargs, function):
            if name in FROM_DATA and key not in ("dtype", "device"):
                continue
            is_index = name in INDEXING and key == "1" and not isinstance(value, torch.Tensor)
            if is_index or not tensors_in(value, key):
                texts[key] = text_of(value, is_shown)
        return texts
