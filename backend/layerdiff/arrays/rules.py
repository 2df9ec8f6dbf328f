"""The table from names to the functions that model them, and the reading of their arguments.

A rule has the signature of the real function, so a call that does not fit it is not answered.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from layerdiff.arrays.array import MAX_RANK, UNKNOWN, Array, Unproven, make, require
from layerdiff.arrays.contents import MAX_ELEMENTS, Shape, np
from layerdiff.arrays.data_types import (
    KINDS,
    DataType,
    Kind,
    common_type,
    data_type,
    default_type,
    weakly_promote,
)

FUNCTION = ("torch",)
METHOD = ("torch.Tensor",)
TORCH = FUNCTION + METHOD
FUNCTIONAL = ("torch.nn.functional",)
NUMPY = ("numpy",)
NDARRAY = ("numpy.ndarray",)
EVERYWHERE = TORCH + NUMPY + NDARRAY
OPERATOR = ("operator",)
BUILTINS = ("builtins",)

MAX_PIECES = 10_000
SCALAR_KINDS = {bool: Kind.BOOL, int: Kind.INTEGER, float: Kind.FLOAT, complex: Kind.COMPLEX}

_Function = TypeVar("_Function", bound=Callable[..., object])


class Rule(NamedTuple):
    function: Callable[..., object]
    free: bool
    """Its first argument need not be an array, so it is told first whether numpy was called."""


RULES: dict[str, Rule] = {}


def rule(
    namespaces: tuple[str, ...], names: str, *, free: bool = False
) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        for namespace in namespaces:
            RULES.update({f"{namespace}.{name}": Rule(function, free) for name in names.split()})
        return function

    return register


def integer(value: object) -> int:
    if isinstance(value, Array) and not value.shape and KINDS[value.dtype] is Kind.INTEGER:
        return int(value.numbers())
    if type(value) is not int or abs(value) >= 2**63:
        raise Unproven
    return value


def number(value: Any) -> Any:
    if isinstance(value, Array) and not value.shape:
        return value.numbers().item()
    require(type(value) in (bool, int, float))
    return value


def integers(*values: Any) -> Shape:
    """Integers given one by one, or as one sequence."""
    if len(values) == 1 and isinstance(values[0], tuple | list):
        values = tuple(values[0])
    require(len(values) <= MAX_PIECES)
    return tuple(integer(value) for value in values)


def axis(dim: object, rank: int) -> int:
    index = integer(dim)
    require(-rank <= index < rank)
    return index % rank


def axes(dims: object, rank: int) -> Shape:
    found = tuple(axis(dim, rank) for dim in integers(dims))
    require(len(set(found)) == len(found))
    return found


def replaced(shape: Shape, dim: int, *lengths: int) -> Shape:
    return (*shape[:dim], *lengths, *shape[dim + 1 :])


def broadcast(*shapes: Shape) -> Shape:
    lengths = []
    for dim in range(-max(map(len, shapes)), 0):
        found = {shape[dim] for shape in shapes if len(shape) >= -dim} - {1}
        require(len(found) <= 1)
        lengths.append(found.pop() if found else 1)
    return tuple(lengths)


def chosen_type(dtype: object, default: str | None) -> str | None:
    """What a `dtype` argument asks for."""
    if dtype is None:
        return default
    if isinstance(dtype, str):
        dtype = data_type(f"builtins.{dtype}") or data_type(f"numpy.{dtype}") or UNKNOWN
    if isinstance(dtype, DataType):
        return dtype.name
    require(dtype is UNKNOWN)
    return None


def fits(value: object, dtype: str | None) -> bool:
    """False for a number that an integer type cannot hold, which some functions refuse."""
    if KINDS.get(dtype) is not Kind.INTEGER or not isinstance(value, int | float):
        return True
    bits = int(str(dtype).partition("int")[2])
    least = 0 if dtype == "uint8" else -(2 ** (bits - 1))
    return least <= value < least + 2**bits


def result_type(operands: Sequence[object], is_numpy: bool) -> str | None:
    """Arrays decide, then torch's arrays without dimensions, then Python's numbers."""
    tiers: list[list[str | None]] = [[], [], []]
    arrays, dimensionless, numbers = tiers
    has_unknown = False
    for each in operands:
        if isinstance(each, Array):
            require(each.is_numpy == is_numpy)
            (arrays if each.shape or is_numpy else dimensionless).append(each.dtype)
        elif each is UNKNOWN:
            has_unknown = True
        else:
            numbers.append(default_type(SCALAR_KINDS[type(each)], is_numpy))
    found = [common_type(tier, is_numpy) for tier in tiers if tier] or [None]
    dtype = found.pop()
    for stronger in reversed(found):
        dtype = weakly_promote(stronger, dtype)
    # An unknown may be the widest real number, which leaves only a float type as it is.
    return None if has_unknown and KINDS.get(dtype) is not Kind.FLOAT else dtype


def from_data(data: object, is_numpy: bool, dtype: object = None) -> Array:
    """A new array from a number, an array, or nested sequences of those."""
    outer: list[int] = []
    leaves: list[Any] = [data]
    while leaves and all(isinstance(each, list | tuple | range) for each in leaves):
        (length,) = {len(each) for each in leaves}
        outer.append(length)
        require(length * len(leaves) <= 10 * MAX_ELEMENTS and len(outer) <= MAX_RANK)
        leaves = [item for each in leaves for item in each]
    arrays = [each for each in leaves if isinstance(each, Array)]
    classes = {type(each) for each in leaves} - {Array}
    unknown = type(UNKNOWN) in classes
    require(data is not UNKNOWN)
    inner, *others = {each.shape for each in arrays} | ({()} if classes or not leaves else set())
    require(not others)
    # Torch reads a tensor in a list as one number.
    require(is_numpy or not outer or not inner or all(each.is_numpy for each in arrays))
    found = [each.dtype for each in arrays] + [
        None if each is type(UNKNOWN) else default_type(SCALAR_KINDS[each], is_numpy)
        for each in classes
    ]
    name = chosen_type(dtype, common_type(found or [default_type(Kind.FLOAT, is_numpy)], is_numpy))
    require(all(fits(each, name) for each in leaves))
    shape = (*outer, *inner)
    slots = [None if isinstance(each, Array) else each for each in leaves]

    def compute(*numbers: Any) -> Any:
        supply = iter(numbers)
        filled = [next(supply) if slot is None else slot for slot in slots]
        return np.array(filled, name).reshape(shape)

    return make(shape, name, is_numpy, None if unknown else compute, *arrays)


def as_array(value: object, is_numpy: bool) -> Array:
    """An argument that must be an array. Numpy makes one of whatever it is given."""
    if isinstance(value, Array) and value.is_numpy == is_numpy:
        return value
    require(is_numpy and not isinstance(value, Array))
    return from_data(value, True)


def operand(value: object, is_numpy: bool) -> Array:
    """An argument that may also be a number, which keeps its full precision."""
    if value is UNKNOWN:
        return make((), None, is_numpy)
    if type(value) in SCALAR_KINDS:
        require(type(value) is not int or abs(value) < 2**63)
        return make((), default_type(SCALAR_KINDS[type(value)], True), is_numpy, lambda: value)
    return as_array(value, is_numpy)
