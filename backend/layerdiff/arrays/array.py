"""An array, the memory that it shares with its views, and writes to that memory."""

import math
from collections.abc import Callable
from enum import IntEnum
from typing import Any, Final

import msgspec

from layerdiff.arrays.contents import Contents, Shape, np, recipe
from layerdiff.arrays.data_types import COMPUTABLE

MAX_RANK = 32


class Unproven(ValueError):
    """The call is not covered, or the library would refuse it."""


def require(condition: object) -> None:
    if not condition:
        raise Unproven


class _Unknown:
    def __bool__(self) -> bool:
        # An unknown flag must not pass for a true one.
        raise Unproven

    def __repr__(self) -> str:
        return "UNKNOWN"


UNKNOWN: Final = _Unknown()


class Layout(IntEnum):
    """What is known of the strides. It decides whether reshaping gives a view or a copy."""

    CONTIGUOUS = 0
    ORDERED = 1
    """Rows first, but perhaps with gaps or repeats."""
    ANY = 2


class _Family(msgspec.Struct, eq=False):
    """Memories that may be one and the same. After a write, only the one written to is known."""

    writes: int = 0
    doubtful: bool = False
    """Two of its arrays may even be one object."""


class _Memory(msgspec.Struct, eq=False):
    shape: Shape
    contents: Contents | None = None
    family: _Family = msgspec.field(default_factory=_Family)
    seen: int = 0

    def read(self) -> Contents | None:
        return self.contents if self.seen == self.family.writes else None

    def write(self, contents: Contents | None) -> None:
        self.family.writes += 1
        self.contents, self.seen = contents, self.family.writes


class Array:
    """A torch tensor or a numpy array."""

    __slots__ = ("_memory", "_positions", "_whole", "dtype", "is_numpy", "layout", "shape")

    def __init__(self, shape: Shape, dtype: str | None = "float32") -> None:
        self.shape = tuple(shape)
        self.dtype = dtype
        self.is_numpy = False
        self.layout = Layout.CONTIGUOUS
        self._memory = _Memory(self.shape)
        self._whole = True
        self._positions: Contents | None = None

    def __repr__(self) -> str:
        return f"Array({self.shape}, {self.dtype!r})"

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def storage(self) -> object:
        """Equal for arrays that cover all of one memory, as a matrix and its transpose do."""
        return self._memory if self.size == math.prod(self._memory.shape) else self

    @property
    def repeats_elements(self) -> bool:
        """Whether it is an expanded view, which cannot be written to."""
        return self.size > math.prod(self._memory.shape)

    def forget(self) -> None:
        """Makes the contents unknown, and those of everything that may share the memory."""
        self._memory.write(None)

    def contents(self) -> Contents | None:
        """What it holds now. Later writes do not reach the result."""
        stored = self._memory.read()
        return stored if self._whole else recipe(self.shape, _gather, stored, self._positions)

    def numbers(self) -> Any:
        contents = self.contents()
        numbers = contents and contents.numbers()
        require(numbers is not None)
        return numbers

    def positions(self) -> Contents | None:
        """Where in the memory each element is."""
        if self._whole and self._positions is None:
            shape, size = self.shape, self.size
            self._positions = recipe(shape, lambda: np.arange(size).reshape(shape))
        return self._positions

    def view(
        self, shape: Shape, select: Callable[..., Any], layout: Layout, *indices: "Array"
    ) -> "Array":
        """The elements that `select` picks, in the same memory."""
        view = make(shape, self.dtype, self.is_numpy)
        view._memory, view._whole = self._memory, False
        view._positions = recipe(
            shape, select, self.positions(), *(each.contents() for each in indices)
        )
        view.layout = layout
        return view

    def may_share(self, other: "Array") -> "Array":
        """Marks a new array as perhaps a view of `other` and perhaps a copy."""
        family = other._memory.family
        family.doubtful = True
        self._memory.family, self._memory.seen = family, family.writes
        return self

    def become(self, view: "Array") -> None:
        """Takes the shape of one of its own views."""
        require(not self._memory.family.doubtful)
        self.shape, self.layout = view.shape, view.layout
        self._whole, self._positions = view._whole, view._positions

    def write(self, source: "Array", *read: object) -> None:
        """Stores `source`, broadcast. `read` are the operands that it was computed from."""
        shape, dtype, memory = self.shape, self.dtype, self._memory
        values = recipe(shape, lambda x: cast(np.broadcast_to(x, shape), dtype), source.contents())
        shared = [
            each
            for each in (source, *read)
            if isinstance(each, Array) and each is not self and each._memory.family is memory.family
        ]
        if dtype not in COMPUTABLE or any(each._memory is not memory for each in shared):
            values = None
        if not self._whole or shared:
            places = [each.positions() for each in (self, *shared)]
            values = recipe(memory.shape, _scatter, memory.read(), values, *places)
        memory.write(values)


def _gather(numbers: Any, positions: Any) -> Any:
    return numbers.reshape(-1)[positions]


def _scatter(numbers: Any, values: Any, positions: Any, *sources: Any) -> Any:
    # Torch leaves open what a write gives if it overlaps what it reads.
    for source in sources:
        require(np.array_equal(source, positions) or not np.isin(source, positions).any())
    written = numbers.flatten()
    written[positions] = values
    # The same goes for two different values in one place.
    require(np.array_equal(written[positions], values, equal_nan=True))
    return written.reshape(numbers.shape)


def cast(numbers: Any, dtype: str | None) -> Any:
    numbers = np.asarray(numbers)
    converted = numbers.astype(dtype)
    if numbers.dtype.kind == "f" and converted.dtype.kind in "iu":
        # A float that does not fit becomes whatever the processor likes.
        require((converted == np.trunc(numbers)).all())
    return converted


def make(
    shape: Shape,
    dtype: str | None,
    is_numpy: bool,
    compute: Callable[..., Any] | None = None,
    *inputs: Array,
) -> Array:
    """A new array, whose contents `compute` makes of those that `inputs` have now."""
    require(len(shape) <= MAX_RANK and all(type(n) is int and 0 <= n < 2**63 for n in shape))
    require(math.prod(shape) < 2**63)
    array = Array(shape, dtype)
    array.is_numpy = is_numpy
    if len(shape) > 1 and any(each.layout is Layout.ANY for each in inputs):
        array.layout = Layout.ANY
    if compute and dtype in COMPUTABLE:
        array._memory.contents = recipe(
            array.shape,
            lambda *numbers: cast(compute(*numbers), dtype),
            *(each.contents() for each in inputs),
        )
    return array


def derive(x: Array, shape: Shape, compute: Callable[..., Any] | None, *others: Array) -> Array:
    """A new array of the same type as `x`."""
    return make(shape, x.dtype, x.is_numpy, compute, x, *others)
