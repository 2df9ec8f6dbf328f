"""Operations on each element, with broadcasting and type promotion."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import Any

from layerdiff.arrays.array import UNKNOWN, Array, Layout, cast, derive, make, require
from layerdiff.arrays.contents import np
from layerdiff.arrays.data_types import COMPLEX_OF, COMPUTABLE, KINDS, REAL_OF, Kind, default_type
from layerdiff.arrays.rules import (
    BUILTINS,
    FUNCTION,
    METHOD,
    NDARRAY,
    NUMPY,
    OPERATOR,
    TORCH,
    as_array,
    broadcast,
    fits,
    integer,
    operand,
    result_type,
    rule,
)


class _Types(Enum):
    """Which types an operation takes, and which it gives."""

    ANY = auto()
    NUMBERS = auto()
    """Not booleans."""
    BITS = auto()
    """Not floats."""
    FLOAT = auto()
    """Integers become floats."""
    QUOTIENT = auto()
    """The same, for a division."""
    BOOL = auto()
    """Gives booleans."""


def _divide(name: str, left: Any, right: Any) -> Any:
    require(right.dtype.kind == "f" or right.all())
    return getattr(np, name)(left, right)


def _truncating_divide(left: Any, right: Any) -> Any:
    if left.dtype.kind == "f":
        return np.trunc(left / right)
    return (left - _divide("fmod", left, right)) // right


# The types, the number of operands, and entries of the form `torch:numpy:operator`.
_TABLE: list[tuple[_Types, int, str]] = [
    (_Types.ANY, 2, "add:add:add mul,multiply:multiply:mul maximum:maximum minimum:minimum"),
    (_Types.NUMBERS, 2, "sub,subtract:subtract:sub pow:power,pow:pow fmod:fmod"),
    (_Types.NUMBERS, 2, "floor_divide:floor_divide:floordiv remainder:remainder,mod:mod"),
    (_Types.QUOTIENT, 2, "true_divide:divide,true_divide"),
    (_Types.FLOAT, 2, "atan2,arctan2:arctan2 hypot:hypot"),
    (_Types.BITS, 2, "bitwise_and:bitwise_and:and_ bitwise_or:bitwise_or:or_"),
    (_Types.BITS, 2, "bitwise_xor:bitwise_xor:xor bitwise_left_shift:left_shift:lshift"),
    (_Types.BITS, 2, "bitwise_right_shift:right_shift:rshift"),
    (_Types.BOOL, 2, "eq:equal:eq ne,not_equal:not_equal:ne lt,less:less:lt gt,greater:greater:gt"),
    (_Types.BOOL, 2, "le,less_equal:less_equal:le ge,greater_equal:greater_equal:ge"),
    (_Types.BOOL, 2, "logical_and:logical_and logical_or:logical_or logical_xor:logical_xor"),
    (_Types.BITS, 2, "gcd:gcd lcm:lcm"),
    (_Types.BOOL, 1, "logical_not:logical_not isnan:isnan isinf:isinf isfinite:isfinite"),
    (_Types.BITS, 1, "bitwise_not:invert,bitwise_not:invert"),
    (_Types.NUMBERS, 1, "neg,negative:negative:neg positive:positive:pos sign:sign square:square"),
    (_Types.NUMBERS, 1, "abs,absolute:abs,absolute:abs floor:floor ceil:ceil trunc:trunc"),
    (_Types.FLOAT, 1, "exp:exp exp2:exp2 expm1:expm1 log:log log2:log2 log10:log10 log1p:log1p"),
    (_Types.FLOAT, 1, "sqrt:sqrt sin:sin cos:cos tan:tan sinh:sinh cosh:cosh tanh:tanh sinc:sinc"),
    (_Types.FLOAT, 1, "asin,arcsin:arcsin acos,arccos:arccos atan,arctan:arctan atanh:arctanh"),
    (_Types.FLOAT, 1, "deg2rad:deg2rad,radians rad2deg:rad2deg,degrees"),
]


_DIVISIONS = ("floor_divide", "remainder", "fmod")
_WITHOUT_NUMBERS = (
    "maximum",
    "minimum",
    "arctan2",
    "hypot",
    "gcd",
    "lcm",
    "logical_and",
    "logical_or",
    "logical_xor",
)


def elementwise(
    types: _Types, compute: Callable[..., Any] | None, is_numpy: bool, *operands: object
) -> Array:
    if is_numpy:
        operands = tuple(
            as_array(each, True) if isinstance(each, list | tuple | range) else each
            for each in operands
        )
    else:
        require(any(isinstance(each, Array) for each in operands))
    arrays = [operand(each, is_numpy) for each in operands]
    working = result_type(operands, is_numpy)
    kind = KINDS.get(working)
    inexact = types in (_Types.FLOAT, _Types.QUOTIENT)
    require(inexact or all(fits(each, working) for each in operands))
    if types is _Types.NUMBERS:
        require(kind is not Kind.BOOL)
    elif types is _Types.BITS:
        require(kind is None or kind <= Kind.INTEGER)
    elif inexact and kind is not None and kind < Kind.FLOAT:
        # Numpy picks a narrow float for a narrow integer, except in a division.
        require(not is_numpy or types is _Types.QUOTIENT or working in ("int32", "int64"))
        working = default_type(Kind.FLOAT, is_numpy)

    def converted(*numbers: Any) -> Any:
        assert compute
        inputs = [cast(each, working) for each in numbers]
        if kind is Kind.INTEGER and not inexact:
            require(all(map(np.array_equal, inputs, numbers)))
        if types is _Types.FLOAT and not is_numpy:
            # The nearest float32 is what torch's approximations mostly give.
            inputs = [each.astype("float64") for each in inputs]
        return compute(*inputs)

    shape = broadcast(*(each.shape for each in arrays))
    dtype = "bool" if types is _Types.BOOL else working
    known = compute and working in COMPUTABLE
    return make(shape, dtype, is_numpy, converted if known else None, *arrays)


def _function(types: _Types, count: int, name: str, is_numpy: bool, *operands: Any) -> Array:
    require(len(operands) == count)
    compute: Callable[..., Any] = partial(_divide if name in _DIVISIONS else _call, name)
    if name == ("power" if is_numpy else "subtract"):
        require(all(operand(each, is_numpy).dtype != "bool" for each in operands))
    if name in _WITHOUT_NUMBERS and not is_numpy:
        require(all(isinstance(each, Array) for each in operands))
    if name == "power" and not is_numpy:
        compute = partial(_power, type(operands[1]) in (int, float))
    if not is_numpy:
        compute = _TORCH_FORMULAS.get(name, compute)
    result = elementwise(types, compute, is_numpy, *operands)
    if KINDS.get(result.dtype) is Kind.INTEGER and type(operands[-1]) is int:
        require(operands[-1] >= 0 if name == "power" else operands[-1] or name not in _DIVISIONS)
    if name == "abs":
        result.dtype = REAL_OF.get(result.dtype, result.dtype)
    return result


def _call(name: str, *numbers: Any) -> Any:
    return getattr(np, name)(*numbers)


def _remainder(left: Any, right: Any) -> Any:
    rest = _divide("fmod", left, right)
    return np.where((rest != 0) & ((rest < 0) != (right < 0)), rest + right, rest)


_TORCH_FORMULAS: dict[str, Callable[..., Any]] = {
    "sign": lambda numbers: np.sign(np.nan_to_num(numbers)),
    "remainder": _remainder,
}
"""Where torch differs from numpy: the sign of NaN, and of a remainder of zero."""


def _power(by_number: bool, base: Any, exponent: Any) -> Any:
    if base.dtype.kind != "f":
        return np.power(base, exponent)
    if by_number and exponent.item() in (3, -2, -0.5):
        # Torch has shortcuts for these, which round twice.
        return {3: base * base * base, -2: 1 / (base * base), -0.5: 1 / np.sqrt(base)}[
            exponent.item()
        ]
    return np.power(base.astype("float64"), exponent)


def _operator(function: Callable[..., Array], _: bool, *operands: object) -> Array:
    return function(any(isinstance(each, Array) and each.is_numpy for each in operands), *operands)


def _method(function: Callable[..., Array], x: Array, *others: object, **named: object) -> Array:
    require(set(named) <= {"other", "exponent"})
    return function(False, x, *others, *named.values())


for _types, _count, _entries in _TABLE:
    for _entry in _entries.split():
        _torch, _numpy, *_operators = (part.replace(",", " ") for part in _entry.split(":"))
        _model = partial(_function, _types, _count, _numpy.split()[0])
        rule(FUNCTION, _torch, free=True)(_model)
        rule(METHOD, _torch)(partial(_method, _model))
        rule(NUMPY, _numpy, free=True)(_model)
        rule(OPERATOR, " ".join(_operators), free=True)(partial(_operator, _model))
rule(BUILTINS, "abs")(lambda x: _function(_Types.NUMBERS, 1, "abs", x.is_numpy, x))

for _name, _formula in {
    "reciprocal": lambda x: 1 / x,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid expit": lambda x: 1 / (1 + np.exp(-x)),
    "erf erfc erfinv lgamma digamma logit i0": None,
}.items():
    rule((*TORCH, "torch.special"), _name)(partial(elementwise, _Types.FLOAT, _formula, False))


@rule(OPERATOR, "truediv", free=True)
def true_divide(_: bool, left: object, right: object) -> Array:
    if isinstance(right, Array) and not right.is_numpy and not isinstance(left, Array):
        # Torch multiplies the number by the reciprocal.
        inverse = elementwise(_Types.FLOAT, lambda x: 1 / x, False, right)
        return _function(_Types.ANY, 2, "multiply", False, inverse, left)
    return _operator(partial(_function, _Types.QUOTIENT, 2, "divide"), False, left, right)


@rule(TORCH, "div divide")
def divide(x: Array, other: object, *, rounding_mode: object = None) -> Array:
    if rounding_mode == "trunc":
        return elementwise(_Types.NUMBERS, _truncating_divide, False, x, other)
    if rounding_mode == "floor":
        return _function(_Types.NUMBERS, 2, "floor_divide", False, x, other)
    require(rounding_mode is None)
    return _function(_Types.QUOTIENT, 2, "divide", False, x, other)


@rule(TORCH + NUMPY + NDARRAY, "round")
@rule(NUMPY, "around")
def rounded(x: Array, decimals: object = 0) -> Array:
    places = integer(decimals)
    require(abs(places) <= 10)
    return elementwise(_Types.NUMBERS, lambda numbers: np.round(numbers, places), x.is_numpy, x)


rule(NUMPY, "rint")(partial(elementwise, _Types.FLOAT, partial(_call, "rint"), True))


@rule(TORCH, "clamp clip")
@rule(NUMPY + NDARRAY, "clip")
def clamp(x: Array, min: object = None, max: object = None) -> Array:
    require(min is not None or max is not None)
    for name, bound in (("maximum", min), ("minimum", max)):
        if bound is not None:
            x = elementwise(_Types.NUMBERS, partial(_call, name), x.is_numpy, x, bound)
    return x


rule(TORCH, "clamp_min")(lambda x, min: clamp(x, min))
rule(TORCH, "clamp_max")(lambda x, max: clamp(x, None, max))
rule(TORCH, "relu")(lambda x: clamp(x, 0))


@rule(FUNCTION + NUMPY, "where")
def where(condition: Array, *choices: object) -> object:
    is_numpy = condition.is_numpy
    if not choices:
        return nonzero(condition, as_tuple=True)
    require(is_numpy or condition.dtype in ("bool", None))
    first, second = arrays = [operand(each, is_numpy) for each in choices]
    typed = [
        array if isinstance(each, list | tuple | range) else each
        for array, each in zip(arrays, choices, strict=True)
    ]
    shape = broadcast(condition.shape, first.shape, second.shape)
    dtype = result_type(typed, is_numpy)
    require(all(fits(each, dtype) for each in choices))
    return make(shape, dtype, is_numpy, partial(_call, "where"), condition, first, second)


rule(METHOD, "where")(lambda x, condition, other: where(as_array(condition, False), x, other))


@rule(TORCH, "masked_fill")
def masked_fill(x: Array, mask: Array, value: object) -> Array:
    fill = operand(value, False)
    require(not mask.is_numpy and mask.dtype in ("bool", None) and not fill.shape)
    require(fits(value, x.dtype))

    def compute(numbers: Any, chosen: Any, number: Any) -> Any:
        return np.where(chosen, cast(number, numbers.dtype), numbers)

    return derive(x, broadcast(x.shape, mask.shape), compute, mask, fill)


@rule(TORCH + NUMPY + NDARRAY, "nonzero")
def nonzero(x: Array, *, as_tuple: object = False) -> object:
    require(x.shape)
    found = np.argwhere(x.numbers())
    result = make(found.shape, "int64", x.is_numpy, lambda: found)
    result.layout = Layout.ANY
    if not as_tuple and not x.is_numpy:
        return result
    return tuple(
        result.view(found.shape[:1], partial(_column, dim), result.layout) for dim in range(x.rank)
    )


def _column(index: int, numbers: Any) -> Any:
    return numbers[:, index]


@rule(FUNCTION, "polar complex")
def complex_of(x: Array, other: Array) -> Array:
    require(x.dtype == other.dtype or None in (x.dtype, other.dtype))
    dtype = x.dtype and COMPLEX_OF[x.dtype]
    return make(broadcast(x.shape, other.shape), dtype, False, None, x, other)


@rule(TORCH + NUMPY, "real imag")
def complex_part(x: Array) -> object:
    return make(x.shape, REAL_OF[x.dtype], x.is_numpy, None, x).may_share(x) if x.dtype else UNKNOWN
