"""What the catalog says about one layer or operator."""

from enum import Enum

import msgspec

from layerdiff.catalog.signatures import Signature
from layerdiff.graph.families import Family, Modifier


class Returns(Enum):
    TENSOR = "tensor"
    TENSORS = "tensors"
    """A tuple or list that holds tensors."""
    EITHER = "either"
    """One tensor or several, depending on the arguments."""
    SCALAR = "scalar"
    """Anything that holds no tensor: a number, a size, a context manager, None."""


class Layer(msgspec.Struct, frozen=True):
    """A module class of torch. Neither signature includes `self`."""

    type: str
    signature: Signature
    forward: Signature
    returns: Returns
    bases: tuple[str, ...]
    """Its module ancestors, nearest first."""
    family: Family
    modifier: Modifier | None


class Operator(msgspec.Struct, frozen=True):
    """A function of torch or a tensor method, whose receiver is the parameter `input`."""

    type: str
    title: str
    signatures: tuple[Signature, ...]
    """Overloads, ordered so that the first one that binds is the one meant. Empty if unknown."""
    returns: Returns
    family: Family
    in_place: bool
