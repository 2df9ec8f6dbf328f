"""Functions that make an array from sizes, numbers or data."""

import math
from functools import partial
from typing import Any

from layerdiff.arrays.array import UNKNOWN, Array, Layout, cast, make, require
from layerdiff.arrays.contents import np
from layerdiff.arrays.conversions import convert, shared
from layerdiff.arrays.data_types import KINDS, DataType, Kind, default_type
from layerdiff.arrays.rules import (
    FUNCTION,
    METHOD,
    NUMPY,
    SCALAR_KINDS,
    chosen_type,
    fits,
    from_data,
    integer,
    integers,
    number,
    operand,
    rule,
)

_RANDOM = ("numpy.random",)


def _floating(dtype: object, is_numpy: bool) -> str | None:
    return chosen_type(dtype, default_type(Kind.FLOAT, is_numpy))


def _filled(size: object, value: object, dtype: str | None, is_numpy: bool) -> Array:
    shape = integers(size)
    if value is UNKNOWN:
        return make(shape, dtype, is_numpy)
    fill = operand(value, is_numpy)
    require(fits(value, dtype))
    require(not fill.shape)
    return make(shape, dtype, is_numpy, lambda x: np.full(shape, x), fill)


def _sized(value: object, is_numpy: bool, /, *sizes: Any, dtype: Any = None, **named: Any) -> Array:
    if named:
        require(not sizes and set(named) == {"shape" if is_numpy else "size"})
        sizes = tuple(named.values())
    if is_numpy and len(sizes) == 2:
        dtype, sizes = sizes[1], sizes[:1]
    require(len(sizes) == 1 or (sizes and not is_numpy))
    return _filled(integers(*sizes), value, _floating(dtype, is_numpy), is_numpy)


def _new(value: object, x: Array, /, *sizes: Any, dtype: Any = None, **named: Any) -> Array:
    return _sized(value, False, *sizes, dtype=_own_type(x, dtype), **named)


def _own_type(x: Array, dtype: object) -> object:
    name = chosen_type(dtype, x.dtype)
    return DataType(name) if name else UNKNOWN


def _like(value: object, x: Array, dtype: object = None) -> Array:
    return full_like(x, value, dtype)


for _name, _value in {"zeros": 0, "ones": 1, "empty": UNKNOWN}.items():
    rule(FUNCTION + NUMPY, _name, free=True)(partial(_sized, _value))
    rule(FUNCTION + NUMPY, f"{_name}_like")(partial(_like, _value))
    rule(METHOD, f"new_{_name}")(partial(_new, _value))
rule(FUNCTION, "rand randn", free=True)(partial(_sized, UNKNOWN))
rule(FUNCTION, "rand_like randn_like bernoulli poisson")(partial(_like, UNKNOWN))


@rule(FUNCTION + NUMPY, "full", free=True)
def full(is_numpy: bool, size: object, fill_value: object, dtype: object = None) -> Array:
    kind = SCALAR_KINDS.get(type(fill_value))
    inferred = None if kind is None else default_type(kind, is_numpy)
    require(is_numpy or isinstance(size, tuple | list))
    return _filled(size, fill_value, chosen_type(dtype, inferred), is_numpy)


@rule(FUNCTION + NUMPY, "full_like")
def full_like(x: Array, fill_value: object, dtype: object = None) -> Array:
    result = _filled(x.shape, fill_value, chosen_type(dtype, x.dtype), x.is_numpy)
    result.layout = Layout.ANY if x.layout is Layout.ANY else Layout.CONTIGUOUS
    return result


@rule(METHOD, "new_full")
def new_full(x: Array, size: object, fill_value: object, dtype: object = None) -> Array:
    return full(False, size, fill_value, _own_type(x, dtype))


@rule(METHOD, "new_tensor")
def new_tensor(x: Array, data: object, dtype: object = None) -> Array:
    return from_data(data, False, _own_type(x, dtype))


@rule(FUNCTION, "tensor", free=True)
@rule(NUMPY, "array", free=True)
def tensor(is_numpy: bool, data: object, dtype: object = None) -> Array:
    if data is UNKNOWN:
        return make((), chosen_type(dtype, None), is_numpy)
    return from_data(data, is_numpy, dtype)


@rule(FUNCTION, "as_tensor asarray", free=True)
@rule(NUMPY, "asarray asanyarray", free=True)
def as_tensor(is_numpy: bool, data: object, dtype: object = None) -> Array:
    if not isinstance(data, Array):
        return tensor(is_numpy, data, dtype)
    same = data if data.is_numpy == is_numpy else shared(data, is_numpy)
    return convert(same, chosen_type(dtype, data.dtype))


@rule(FUNCTION, "from_numpy", free=True)
def from_numpy(_: bool, data: Array) -> Array:
    require(data.is_numpy)
    return shared(data, False)


def _legacy(dtype: str | None, _: bool, *arguments: Any) -> Array:
    if all(type(each) is int for each in arguments):
        return make(arguments or (0,), dtype, False)
    (data,) = arguments
    if isinstance(data, Array):
        require(data.shape and (data.is_numpy or data.dtype == dtype))
        return convert(shared(data, False), dtype)
    # A tuple of integers may be a torch.Size, which is read as a shape.
    require(isinstance(data, list | range) or any(type(each) is not int for each in data))
    return from_data(data, False, DataType(dtype) if dtype else UNKNOWN)


for _name, _type in {
    "Tensor FloatTensor": "float32",
    "DoubleTensor": "float64",
    "HalfTensor": "float16",
    "LongTensor": "int64",
    "IntTensor": "int32",
    "ShortTensor": "int16",
    "ByteTensor": "uint8",
    "BoolTensor": "bool",
}.items():
    rule(FUNCTION, _name, free=True)(partial(_legacy, _type))
rule(METHOD, "new")(lambda x, *arguments: _legacy(x.dtype, False, *arguments))


def _scalar_type(dtype: str, _: bool, data: object) -> Array:
    return from_data(data, True, DataType(dtype))


for _name in ("float32", "float64", "int32", "int64"):
    rule(NUMPY, _name, free=True)(partial(_scalar_type, _name))


@rule(FUNCTION + NUMPY, "arange", free=True)
def arange(is_numpy: bool, *bounds: object, dtype: object = None, **named: object) -> Array:
    require(is_numpy or len(bounds) != 1 or "step" not in named or "end" in named)
    last = "stop" if is_numpy else "end"
    names = (last,) if len(bounds) == 1 and last not in named else ("start", last, "step")
    given = dict(**dict(zip(names[: len(bounds)], bounds, strict=True)), **named)
    start, end, step = map(number, (given.pop("start", 0), given.pop(last), given.pop("step", 1)))
    require(not given and (is_numpy or (end - start) * step >= 0))
    require(max(abs(start), abs(end), abs(step)) < 2**53)
    whole = all(isinstance(each, int) for each in (start, end, step))
    name = chosen_type(dtype, default_type(Kind.INTEGER if whole else Kind.FLOAT, is_numpy))
    # With fractions, the length of a range of integers has changed between releases.
    exact = all(each == int(each) for each in (start, end, step))
    require(name != "bool" and (exact or KINDS[name] is Kind.FLOAT))
    length = max(0, math.ceil((end - start) / step))
    if is_numpy:
        return make((length,), name, True, lambda: np.arange(start, end, step, dtype=name))
    return make((length,), name, False, partial(_stepped, start, step, length, name))


def _stepped(start: float, step: float, length: int, dtype: str | None) -> Any:
    index = np.arange(length)
    numbers = cast(start + step * index, dtype)
    # Some processors round the product before they add it, and some do not.
    require((cast(start + np.longdouble(step) * index, dtype) == numbers).all())
    # Torch counts on from the rounded start of each vector, whose width is the processor's.
    for width in (4, 8, 16):
        vectored = index[: length - length % (2 * width)]
        lane = vectored % width
        require(((numbers[vectored - lane] + step * lane).astype(dtype) == numbers[vectored]).all())
    return numbers


def _spaced(start: float, end: float, steps: int, dtype: str | None) -> Any:
    """Torch counts up from the start and down from the end, rounding once for each element."""
    start, end = np.array([start, end], dtype)
    step = np.longdouble((end - start) / max(steps - 1, 1))
    index = np.arange(steps)
    rising = index < max(steps // 2, 1)
    return np.where(rising, start + step * index, end - step * (steps - 1 - index))


@rule(FUNCTION, "linspace", free=True)
def linspace(_: bool, start: object, end: object, steps: object, *, dtype: object = None) -> Array:
    count, name = integer(steps), _floating(dtype, False)
    if start is UNKNOWN or end is UNKNOWN or KINDS.get(name) is not Kind.FLOAT:
        return make((count,), name, False)
    return make((count,), name, False, partial(_spaced, number(start), number(end), count, name))


@rule(FUNCTION, "logspace", free=True)
def logspace(
    _: bool, start: object, end: object, steps: object, base: Any = 10.0, *, dtype: object = None
) -> Array:
    powers = linspace(False, start, end, steps, dtype=DataType("float64"))
    name = _floating(dtype, False)
    if base is UNKNOWN or KINDS.get(name) is not Kind.FLOAT:
        return make(powers.shape, name, False)
    return make(powers.shape, name, False, partial(pow, float(number(base))), powers)


def _numpy_space(
    function: str,
    _: bool,
    start: object,
    stop: object,
    num: object = 50,
    endpoint: object = True,
    *,
    dtype: object = None,
    **base: object,
) -> Array:
    count, name, closed = integer(num), _floating(dtype, True), bool(endpoint)
    require(set(base) <= ({"base"} if function == "logspace" else set()))
    if any(each is UNKNOWN for each in (start, stop, *base.values())):
        return make((count,), name, True)
    arguments = (number(start), number(stop), count, closed, *map(number, base.values()))
    return make((count,), name, True, lambda: getattr(np, function)(*arguments, dtype=name))


for _name in ("linspace", "logspace", "geomspace"):
    rule(NUMPY, _name, free=True)(partial(_numpy_space, _name))


@rule(FUNCTION + NUMPY, "eye", free=True)
@rule(NUMPY, "identity", free=True)
def eye(is_numpy: bool, n: object, m: object = None, k: object = 0, dtype: object = None) -> Array:
    rows, columns, offset = integers(n, n if m is None else m, k)
    name = _floating(dtype, is_numpy)
    return make((rows, columns), name, is_numpy, lambda: np.eye(rows, columns, offset))


def _triangle_indices(upper: bool, _: bool, row: int, col: int, offset: int = 0) -> Array:
    row, col, offset = integers(row, col, offset)
    require(-row < offset < col)
    mask = make((row, col), "bool", False, lambda: np.tri(row, col, offset - upper) != upper)
    found = np.argwhere(mask.numbers()).T
    return make(found.shape, "int64", False, lambda: found)


rule(FUNCTION, "tril_indices", free=True)(partial(_triangle_indices, False))
rule(FUNCTION, "triu_indices", free=True)(partial(_triangle_indices, True))


@rule(FUNCTION, "hann_window hamming_window blackman_window bartlett_window", free=True)
@rule(FUNCTION, "kaiser_window", free=True)
@rule(NUMPY, "hanning hamming blackman bartlett kaiser", free=True)
def window(
    is_numpy: bool, window_length: object, *_: object, dtype: object = None, **form: object
) -> Array:
    require(set(form) <= {"periodic", "alpha", "beta"})
    return make((integer(window_length),), _floating(dtype, is_numpy), is_numpy)


def _frequencies(real: bool, is_numpy: bool, n: object, d: object = 1.0) -> Array:
    return make((integer(n) // 2 + 1 if real else integer(n),), _floating(None, is_numpy), is_numpy)


rule(("torch.fft", "numpy.fft"), "fftfreq", free=True)(partial(_frequencies, False))
rule(("torch.fft", "numpy.fft"), "rfftfreq", free=True)(partial(_frequencies, True))


@rule(FUNCTION, "randperm", free=True)
@rule(_RANDOM, "permutation", free=True)
def permutation(is_numpy: bool, n: object, *, dtype: object = None) -> Array:
    return make((integer(n),), chosen_type(dtype, "int64"), is_numpy)


@rule(_RANDOM, "rand randn", free=True)
def random_of_sizes(_: bool, *sizes: object) -> Array:
    return make(tuple(map(integer, sizes)), "float64", True)


def _drawn(kind: Kind, count: int, is_numpy: bool, *arguments: Any, **named: Any) -> Array:
    """A sample of a distribution that has `count` parameters before its size."""
    name = chosen_type(named.pop("dtype", None), default_type(kind, is_numpy))
    require(set(named) <= {"size", "low", "high", "loc", "scale", "mean", "std"})
    if "size" not in named:
        require(len(arguments) == count + 1 or not is_numpy)
        require(is_numpy or isinstance(arguments[-1], tuple | list))
    return make(integers(named["size"] if "size" in named else arguments[-1]), name, is_numpy)


rule(FUNCTION + _RANDOM, "randint", free=True)(partial(_drawn, Kind.INTEGER, 2))
rule(FUNCTION + _RANDOM, "normal", free=True)(partial(_drawn, Kind.FLOAT, 2))
rule(_RANDOM, "uniform", free=True)(partial(_drawn, Kind.FLOAT, 2))
rule(_RANDOM, "random random_sample standard_normal", free=True)(partial(_drawn, Kind.FLOAT, 0))
