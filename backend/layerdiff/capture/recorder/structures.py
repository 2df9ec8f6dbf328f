"""Finds the tensors in arguments and results, and describes the rest without tensor values."""

import re
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from types import FunctionType, MethodType, ModuleType
from typing import Any

import torch
from torch._subclasses.fake_tensor import DataDependentOutputException, DynamicOutputShapeException

from layerdiff.capture.recording import Slot

Found = list[tuple[str, torch.Tensor]]

HIDDEN = "…"
_DEPTH = 12
_ITEMS = 16
_TEXT_LENGTH = 80
PLAIN = frozenset({type(None), bool, int, float, str, torch.Size, torch.dtype, torch.device})
_NUMBERS = (int, float)
_NOT_DATA = (type, ModuleType, FunctionType, MethodType, torch.nn.Module, Enum)
_NAMED = (torch.dtype, torch.layout, torch.memory_format, Enum)


def tensors_in(value: object, name: str, opens_objects: bool = False) -> Found:
    """Each tensor with its path. Objects, such as a cache of keys and values, open on request."""
    if isinstance(value, torch.Tensor):
        return [(name, value)]
    found: Found = []
    if type(value) not in PLAIN:
        _search(value, name, _DEPTH, opens_objects, set(), found)
    return found


def _search(
    item: object, path: str, depth: int, opens_objects: bool, seen: set[int], found: Found
) -> None:
    """Not a closure: one that calls itself would hold the tensors until the collector runs."""
    if isinstance(item, torch.Tensor):
        found.append((path, item))
    elif depth and id(item) not in seen:
        seen.add(id(item))
        for step, part in _parts(item, opens_objects):
            if type(part) not in PLAIN:
                _search(part, path + step, depth - 1, opens_objects, seen, found)
        if isinstance(item, tuple | list):
            seen.remove(id(item))  # One pair may well be returned twice.


def _parts(item: Any, opens_objects: bool) -> Iterable[tuple[str, object]]:
    if isinstance(item, tuple | list):
        names = getattr(item, "__match_args__", ())
        if len(names) == len(item):
            return zip((f".{name}" for name in names), item, strict=True)
        return ((f"[{index}]", part) for index, part in enumerate(item))
    if isinstance(item, Mapping):
        return ((f"[{text_of(key)}]", part) for key, part in item.items())
    if not opens_objects or isinstance(item, _NOT_DATA):
        return ()
    names = (*getattr(item, "__dict__", ()), *getattr(item, "__dataclass_fields__", ()))
    return ((f".{name}", getattr(item, name, None)) for name in dict.fromkeys(names))


def shape_of(tensor: torch.Tensor) -> list[int]:
    """A ragged or symbolic size is -1."""
    if tensor.is_nested and tensor.layout is torch.strided:
        return [tensor.size(0)] + [-1] * (tensor.dim() - 1)
    if torch.nn.parameter.is_lazy(tensor):
        return [-1]
    return [size if type(size) is int else -1 for size in tensor.shape]


def slot_of(name: str, tensor: torch.Tensor) -> Slot:
    return Slot(name, shape_of(tensor), str(tensor.dtype))


def text_of(value: Any, is_shown: Callable[[object], bool] | None = None, depth: int = 3) -> str:
    """As source text. A tensor is its shape and dtype, and a number must pass `is_shown`."""
    if value is None or isinstance(value, bool) or (is_shown is None and type(value) in _NUMBERS):
        return str(value)
    if isinstance(value, _NAMED):
        return str(value)
    if isinstance(value, int | float | complex):
        return str(value) if is_shown is None or is_shown(value) else HIDDEN
    if isinstance(value, torch.Tensor):
        sizes = "x".join(map(str, shape_of(value))) or "scalar"
        return f"{sizes}:{str(value.dtype).removeprefix('torch.')}"
    if isinstance(value, str | torch.device):
        return repr(str(value)) if len(str(value)) <= _TEXT_LENGTH else HIDDEN
    if value is Ellipsis:
        return "..."
    if isinstance(value, slice):
        ends = (value.start, value.stop, value.step)
        return ":".join("" if end is None else text_of(end, is_shown) for end in ends).removesuffix(
            ":"
        )
    if not isinstance(value, tuple | list | dict):
        return f"<{type(value).__name__}>"
    if len(value) > _ITEMS or not depth:
        return f"<{len(value)} items>"
    if isinstance(value, dict):
        pairs = (f"{text_of(key)}: {text_of(value[key], is_shown, depth - 1)}" for key in value)
        return "{" + ", ".join(pairs) + "}"
    parts = ", ".join(text_of(part, is_shown, depth - 1) for part in value)
    return f"[{parts}]" if isinstance(value, list) else f"({parts}{',' * (len(value) == 1)})"


def is_setting(value: object) -> bool:
    """Whether it is a plain value, or a tuple of them, as the options of torch's layers are."""
    if isinstance(value, tuple | list):
        return PLAIN.issuperset(map(type, value))
    return type(value) in PLAIN


def message_of(error: BaseException, length: int = 500) -> str:
    """Its text on one line, without the contents of the tensors that it prints."""
    # Torch's own text for these two is only the operator's name.
    if isinstance(error, DataDependentOutputException):
        return f"fake tensors have no values, and the model reads one ({error.func})"
    if isinstance(error, DynamicOutputShapeException):
        return f"fake tensors have no values, and the result's shape depends on them ({error.func})"
    text = re.sub(r"(?s)\b(tensor|array)\((?:[^()]|\([^()]*\))*\)", rf"\1({HIDDEN})", str(error))
    text = " ".join(text.replace("\0", "").split()).encode(errors="replace").decode()
    return text if len(text) <= length else text[: length - 1] + HIDDEN


def with_message(heading: str, error: BaseException) -> str:
    """A bare `assert` has none."""
    message = message_of(error)
    return f"{heading}: {message}" if message else heading
