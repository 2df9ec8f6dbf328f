"""The things that a torch layer can hold."""

from dataclasses import dataclass
from typing import TypeAlias

UNKNOWN_DTYPE = "unknown"


@dataclass(frozen=True)
class Weight:
    """A parameter or a buffer."""

    shape: tuple[int, ...] | None
    """None if it is lazy, or depends on an option that is not known."""
    is_buffer: bool = False
    persistent: bool = True
    dtype: str = "float32"
    """`UNKNOWN_DTYPE` if an option decides it."""
    like: object = None
    """The opaque option that it is made of. The caller must prove that this is a tensor."""


@dataclass(frozen=True)
class Inner:
    """A torch layer that another one builds."""

    type: str
    options: dict[str, object]
    """Keyword arguments. A value may be an `Inner` itself."""
    entries: "tuple[Member, ...]" = ()
    """What a `Sequential` or `ModuleList` holds."""


@dataclass(frozen=True)
class Clone:
    """A deep copy of an option's value or of an `Inner`."""

    original: object


Member: TypeAlias = Weight | Inner | Clone


class Rejected(Exception):
    """Torch's constructor provably raises for these options."""

    def __init__(self, error: str, message: str) -> None:
        super().__init__(error, message)
        self.error = error
        self.message = message
