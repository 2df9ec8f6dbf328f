"""The things that a torch layer can hold."""

from typing import TypeAlias

import msgspec

UNKNOWN_DTYPE = "unknown"


class Weight(msgspec.Struct, frozen=True):
    """A parameter or a buffer."""

    shape: tuple[int, ...] | None
    """None if it is lazy, or depends on an option that is not known."""
    is_buffer: bool = False
    dtype: str = "float32"
    """`UNKNOWN_DTYPE` if an option decides it."""
    like: object = None
    """The opaque option that it is made of. The caller must prove that this is a tensor."""


class Inner(msgspec.Struct, frozen=True):
    """A torch layer that another one builds."""

    type: str
    options: dict[str, object]
    """Keyword arguments. A value may be an `Inner` itself."""
    entries: "tuple[Member, ...]" = ()
    """What a `Sequential` or `ModuleList` holds."""


class Clone(msgspec.Struct, frozen=True):
    """A deep copy of an option's value or of an `Inner`."""

    original: object


Member: TypeAlias = Weight | Inner | Clone


class Rejected(Exception):
    """Torch's constructor provably raises for these options."""

    def __init__(self, error: str, message: str) -> None:
        super().__init__(error, message)
        self.error = error
        self.message = message
