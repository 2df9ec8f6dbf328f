"""All that a program can do to the host's objects. Each name is checked before it is looked up."""

import builtins
import collections
import math
import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import torch
from torch import nn

from layerdiff.export import allowed

META = torch.device("meta")
_ROOTS = {"torch": torch, "math": math, "builtins": builtins, "collections": collections}
_MACHINERY = frozenset(vars(nn.Module())) - {"training"}
_MOVES = frozenset({"cpu", "cuda", "xpu", "ipu", "mtia"})
_PAIRS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "+": (operator.add, operator.iadd),
    "-": (operator.sub, operator.isub),
    "*": (operator.mul, operator.imul),
    "/": (operator.truediv, operator.itruediv),
    "//": (operator.floordiv, operator.ifloordiv),
    "%": (operator.mod, operator.imod),
    "**": (operator.pow, operator.ipow),
    "@": (operator.matmul, operator.imatmul),
    "&": (operator.and_, operator.iand),
    "|": (operator.or_, operator.ior),
    "^": (operator.xor, operator.ixor),
    "<<": (operator.lshift, operator.ilshift),
    ">>": (operator.rshift, operator.irshift),
}
UPDATES = {sign: pair[1] for sign, pair in _PAIRS.items()}
BINARY: dict[str, Callable[..., Any]] = {
    **{sign: pair[0] for sign, pair in _PAIRS.items()},
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "is": operator.is_,
    "is not": operator.is_not,
    "in": lambda item, items: item in items,
    "not in": lambda item, items: item not in items,
}
UNARY: dict[str, Callable[..., Any]] = {
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
    "not": operator.not_,
}


class NotAllowed(Exception):
    """The program asks for something that is not on the list."""


class Record(tuple[Any, ...]):
    """A named tuple or dataclass of the model's."""

    names: tuple[str, ...] = ()


def look_up(name: str) -> Any:
    if not allowed.is_global(name):
        raise NotAllowed(name)
    root, *path = name.split(".")
    return reduce(getattr, path, _ROOTS[root])


def _field_names(value: object) -> tuple[str, ...]:
    if isinstance(value, Record):
        return value.names
    return getattr(type(value), "__match_args__", ()) if isinstance(value, tuple) else ()


def read(owner: Any, name: str) -> Any:
    if isinstance(owner, nn.Module) and name not in _MACHINERY:
        for table in (owner._modules, owner._parameters, owner._buffers, vars(owner)):
            if name in table:
                return table[name]
    elif isinstance(owner, torch.Tensor) and name in allowed.FACTS | allowed.VIEWS:
        # Tests of the device should go as they do where the model really runs.
        return torch.device("cpu") if name == "device" else getattr(owner, name)
    elif isinstance(owner, torch.device | torch.dtype | torch.finfo | torch.iinfo):
        if name in allowed.FIELDS:
            return getattr(owner, name)
    elif name in (names := _field_names(owner)):
        return owner[names.index(name)]
    raise NotAllowed(f"the attribute {name}")


def write(owner: Any, name: str, value: Any) -> None:
    if not isinstance(owner, nn.Module) or name in _MACHINERY or hasattr(type(owner), name):
        raise NotAllowed(f"setting {name}")
    setattr(owner, name, value)


def method(owner: Any, name: str) -> Callable[..., Any]:
    """What `owner.name(...)` calls."""
    if isinstance(owner, nn.Module):
        registering = {"register_buffer": owner.register_buffer, "add_module": owner.add_module}
        return registering.get(name) or layer(read(owner, name))
    if isinstance(owner, torch.Size) and name == "numel":
        return owner.numel  # type: ignore[no-any-return]
    if not (isinstance(owner, torch.Tensor) and allowed.is_method(name)):
        raise NotAllowed(f"the method {name}")
    if name in _MOVES:
        return lambda *_, **__: owner
    if name == "to":
        return lambda *given, **options: owner.to(*map(_as_meta, given), **options)
    return getattr(owner, name)  # type: ignore[no-any-return]


def layer(value: Any) -> Callable[..., Any]:
    if not isinstance(value, nn.Module):
        raise NotAllowed("calling this value")
    return value  # type: ignore[no-any-return]


def _as_meta(value: Any) -> Any:
    return META if isinstance(value, str | torch.device) else value


def call(function: Callable[..., Any], positional: list[Any], keywords: dict[str, Any]) -> Any:
    """No tensor gets memory, whichever device the model names."""
    if keywords.get("device") is not None:
        keywords["device"] = META
    result = function(*positional, **keywords)
    return result.to(META) if isinstance(result, torch.Tensor) and not result.is_meta else result


def leaves(value: Any, name: str = "out") -> Iterator[tuple[str, Any]]:
    """All that is no container, each with the way to it."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, f"{name}[{key!r}]")
    elif isinstance(value, slice):
        yield from leaves((value.start, value.stop, value.step), name)
    elif isinstance(value, tuple | list) and not isinstance(value, torch.Size):
        names = _field_names(value)
        for place, item in enumerate(value):
            yield from leaves(item, f"{name}.{names[place]}" if names else f"{name}[{place}]")
    else:
        yield name, value
