"""Reading options as torch would, where some of them are opaque.

An opaque value is only ever tested by its type and identity, so none of its code runs.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

from layerdiff.catalog.lookup import canonical
from layerdiff.catalog.members.records import UNKNOWN_DTYPE, Inner, Member, Rejected, Weight

MAXIMUM_COUNT = 10_000
_MAXIMUM_ELEMENTS = 2**60
_PLAIN = frozenset((type(None), bool, int, float, str, tuple))

UNKNOWN = object()
"""An opaque value of our own. An attribute that has it is left out."""

Members: TypeAlias = dict[str, object]


class Undecided(Exception):
    """Which keys the layer has cannot be told from these options."""


def is_opaque(value: object) -> bool:
    return type(value) not in _PLAIN


def require(condition: bool, message: str, error: str = "ValueError") -> None:
    if not condition:
        raise Rejected(error, message)


def shape_of(sizes: tuple[object, ...]) -> tuple[int, ...] | None:
    """The shape of `torch.empty(sizes)`."""
    known = [size for size in sizes if type(size) is int]
    if len(known) < len(sizes):
        for size in sizes:
            if type(size) is bool:
                # Torch takes a flag for a size in some positions only.
                raise Undecided
            if type(size) is not int and not is_opaque(size):
                raise Rejected("TypeError", f"a size must be an int, not {type(size).__name__}")
    if len(known) > 64 or math.prod(filter(None, map(abs, known))) > _MAXIMUM_ELEMENTS:
        raise Undecided
    require(min(known, default=0) >= 0, "a size cannot be negative", "RuntimeError")
    return tuple(known) if len(known) == len(sizes) else None


def spread(value: object, length: int) -> object:
    """One value for each dimension. Torch takes anything iterable as it is, whatever its length."""
    if is_opaque(value):
        return UNKNOWN
    return tuple(value) if isinstance(value, tuple | str) else (value,) * length


def sizes_in(value: object) -> tuple[object, ...]:
    """The sizes that one size or a tuple of them stands for."""
    return value if type(value) is tuple else (value,)


def inner(name: str, entries: tuple[Member, ...] = (), /, **options: object) -> Inner:
    return Inner(canonical(f"torch.nn.{name}"), options, entries)


class Options:
    """The arguments of one constructor call, with the defaults filled in."""

    __slots__ = ("layer", "values")

    def __init__(self, layer: str, values: dict[str, object]) -> None:
        self.layer = layer
        self.values = values

    def __getitem__(self, name: str) -> object:
        return self.values[name]

    @property
    def dimensions(self) -> int:
        """The 2 of `Conv2d`."""
        return int(self.layer[-2])

    @property
    def is_lazy(self) -> bool:
        return "Lazy" in self.layer

    def pick(self, *names: str) -> dict[str, object]:
        return {name: self.values[name] for name in names}

    def placement(self) -> dict[str, object]:
        """The device and dtype to hand to a layer within."""
        return {name: self[name] for name in ("device", "dtype") if self[name] is not None}

    def flag(self, name: str) -> bool:
        """An option whose truth decides which keys exist."""
        if is_opaque(self[name]):
            raise Undecided
        return bool(self[name])

    def number(self, name: str) -> float | None:
        """An option that torch compares with numbers or computes with. None if it is opaque."""
        value = self[name]
        if is_opaque(value):
            return None
        if not isinstance(value, int | float):
            raise Rejected("TypeError", f"{name} must be a number, not {type(value).__name__}")
        if not abs(value) <= _MAXIMUM_ELEMENTS:
            raise Undecided
        return value

    def count(self, name: str) -> int:
        """An option that says how many of something are built."""
        value = self.number(name)
        if value is None or value > MAXIMUM_COUNT:
            raise Undecided
        if not isinstance(value, int):
            raise Rejected("TypeError", f"{name} must be an int, not float")
        return value

    def choice(self, name: str, *allowed: object) -> None:
        if is_opaque(self[name]) or (type(self[name]) is not tuple and self[name] in allowed):
            return
        raise Rejected("ValueError", f"{name} must be one of {', '.join(map(repr, allowed))}")

    def weight(self, *sizes: object, is_buffer: bool = False) -> Weight:
        shape = None if self.is_lazy else shape_of(sizes)
        dtype = "float32" if self["dtype"] is None else UNKNOWN_DTYPE
        return Weight(shape, is_buffer, dtype=dtype)

    def weight_if(self, flag: str, *sizes: object) -> Weight | None:
        return self.weight(*sizes) if self.flag(flag) else None

    def buffer(self, name: str) -> Weight | None:
        """An option that is itself registered as a buffer."""
        if self[name] is None:
            return None
        require(is_opaque(self[name]), f"{name} must be a tensor or None", "TypeError")
        return Weight(None, is_buffer=True, dtype=UNKNOWN_DTYPE, like=self[name])


Rule: TypeAlias = Callable[[Options], Members]
