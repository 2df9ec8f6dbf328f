"""Operations along dimensions: sums, extremes, running totals, norms and sorting."""

from collections.abc import Callable
from functools import partial
from typing import Any

from layerdiff.arrays.array import Array, Layout, derive, make, require
from layerdiff.arrays.contents import np
from layerdiff.arrays.conversions import convert
from layerdiff.arrays.data_types import COMPLEX_OF, KINDS, Kind
from layerdiff.arrays.indexing import along
from layerdiff.arrays.reshaping import reshape
from layerdiff.arrays.rules import (
    EVERYWHERE,
    FUNCTIONAL,
    NDARRAY,
    NUMPY,
    RULES,
    TORCH,
    as_array,
    axes,
    axis,
    chosen_type,
    integer,
    number,
    replaced,
    rule,
)


def _precise(x: Array) -> Callable[[Any], Any]:
    """Torch accumulates floats more precisely than it stores them."""
    widens = not x.is_numpy and x.dtype == "float32"
    return lambda numbers: numbers.astype("float64") if widens else numbers


def _reduce(
    x: Array,
    dim: object,
    keepdim: object,
    dtype: str | None,
    compute: Callable[..., Any] | None,
    *,
    needs_elements: bool = False,
) -> Array:
    places = tuple(range(x.rank)) if dim is None else axes(dim, x.rank)
    require((places or not x.rank) and type(keepdim) is bool)
    require(not needs_elements or all(x.shape[place] for place in places))
    shape = tuple(
        1 if at in places else n for at, n in enumerate(x.shape) if keepdim or at not in places
    )
    precise = _precise(x)

    def reduced(numbers: Any) -> Any:
        assert compute
        return np.reshape(compute(precise(numbers), places), shape)

    result = make(shape, dtype, x.is_numpy, reduced if compute else None, x)
    if not x.is_numpy:
        result.layout = Layout.CONTIGUOUS
    return result


def _accumulating(x: Array, dtype: object) -> Array:
    """Integers are added up as the widest integers."""
    if KINDS.get(x.dtype, Kind.FLOAT) >= Kind.FLOAT or dtype is not None:
        return convert(x, chosen_type(dtype, x.dtype))
    return convert(x, None if x.is_numpy and x.dtype == "uint8" else "int64")


def _inexact(x: Array, dtype: object = None) -> Array:
    """Numpy averages integers as floats, and torch refuses them."""
    exact = KINDS.get(x.dtype, Kind.FLOAT) < Kind.FLOAT
    x = convert(x, chosen_type(dtype, "float64" if exact and x.is_numpy else x.dtype))
    require(KINDS.get(x.dtype, Kind.FLOAT) is Kind.FLOAT)
    return x


def _keeps(x: Array, positional: tuple[object, ...], keepdim: object) -> object:
    # The argument after the dimension is `keepdim` in torch, but `dtype` in numpy.
    require(len(positional) <= (not x.is_numpy))
    return positional[0] if positional else keepdim


def _total(
    name: str,
    x: Array,
    dim: object = None,
    *rest: object,
    keepdim: object = False,
    dtype: Any = None,
) -> Array:
    require(name != "prod" or x.is_numpy or not isinstance(dim, list | tuple))
    x = _inexact(x, dtype) if name == "mean" else _accumulating(x, dtype)
    return _reduce(x, dim, _keeps(x, rest, keepdim), x.dtype, _numpy(name))


def _numpy(name: str) -> Callable[..., Any]:
    return lambda *arguments, **named: getattr(np, name)(*arguments, **named)


def _truth(
    name: str, x: Array, dim: object = None, *rest: object, keepdim: object = False
) -> Array:
    # Torch answers bytes with bytes.
    dtype = x.dtype if not x.is_numpy and x.dtype in ("uint8", None) else "bool"
    return _reduce(x, dim, _keeps(x, rest, keepdim), dtype, _numpy(name))


def _extreme(name: str, x: Array, dim: Any = None, *rest: object, keepdim: object = False) -> Array:
    keeps = _keeps(x, rest, keepdim)
    return _reduce(x, dim, keeps, x.dtype, _numpy(name), needs_elements=True)


def _position(name: str, x: Array, dim: Any = None, *rest: object, keepdim: Any = False) -> Array:
    require(x.is_numpy or x.dtype != "bool")
    place = None if dim is None else axis(dim, x.rank)

    def compute(numbers: Any, _: object) -> Any:
        return getattr(np, f"arg{name}")(numbers, place)

    return _reduce(x, place, _keeps(x, rest, keepdim), "int64", compute, needs_elements=True)


def _torch_extreme(name: str, x: Array, dim: object = None, keepdim: object = False) -> object:
    if isinstance(dim, Array):
        return RULES[f"torch.{name}imum"].function(False, x, dim)
    if dim is None:
        require(keepdim is False)
        return _extreme(name, x)
    return _extreme(name, x, dim, keepdim), _position(name, x, dim, keepdim)


def _running(name: str, x: Array, dim: object = None, *, dtype: object = None) -> Array:
    if dim is None and x.is_numpy:
        x, dim = reshape(x, x.size), 0
    x = _accumulating(x, dtype)
    place, precise = axis(dim, x.rank), _precise(x)
    return derive(x, x.shape, lambda numbers: getattr(np, name)(precise(numbers), place))


def _spread(
    name: str,
    x: Array,
    dim: object = None,
    *,
    keepdim: object = False,
    unbiased: object = None,
    ddof: object = None,
) -> Array:
    x = _inexact(x)
    lost = integer(ddof or 0) if x.is_numpy else unbiased is None or bool(unbiased)
    return _reduce(x, dim, keepdim, x.dtype, partial(_numpy(name), ddof=lost))


for _name in ("sum", "prod", "mean"):
    rule(EVERYWHERE, _name)(partial(_total, _name))
for _name in ("all", "any"):
    rule(EVERYWHERE, _name)(partial(_truth, _name))
for _name in ("cumsum", "cumprod"):
    rule(EVERYWHERE, _name)(partial(_running, _name))
for _name in ("std", "var"):
    rule(EVERYWHERE, _name)(partial(_spread, _name))
for _name in ("min", "max"):
    rule(TORCH, _name)(partial(_torch_extreme, _name))
    rule(NUMPY + NDARRAY, _name)(partial(_extreme, _name))
    rule(TORCH + NUMPY, f"a{_name}")(partial(_extreme, _name))
    rule(EVERYWHERE, f"arg{_name}")(partial(_position, _name))


@rule(TORCH + NUMPY, "count_nonzero")
def count_nonzero(x: Array, dim: object = None) -> Array:
    return _total("sum", convert(x, "bool"), dim)


def _norm(order: float, numbers: Any, places: tuple[int, ...]) -> Any:
    return np.linalg.vector_norm(numbers, axis=places, ord=order)


@rule(TORCH, "norm")
def norm(x: Array, p: object = 2, dim: object = None, keepdim: object = False) -> Array:
    x, order = _inexact(x), 2 if p == "fro" else number(p)
    return _reduce(x, dim, keepdim, x.dtype, partial(_norm, order), needs_elements=True)


rule(("torch.linalg",), "vector_norm")(
    lambda x, ord=2, dim=None, keepdim=False: norm(x, ord, dim, keepdim)
)


@rule(("torch.linalg", "numpy.linalg"), "norm")
def linear_norm(x: Array, ord: object = None, dim: object = None, keepdim: object = False) -> Array:
    # Over two dimensions, an order means a norm of the matrix.
    count = x.rank if dim is None else len(axes(dim, x.rank))
    require(count == 1 or (ord is None and (dim is None or count == 2)))
    return norm(x, 2 if ord is None else ord, dim, keepdim)


@rule(FUNCTIONAL, "normalize")
def normalize(x: Array, p: object = 2, dim: object = 1, eps: object = 1e-12) -> Array:
    least, lengths = number(eps), norm(x, p, dim, True)
    return derive(x, x.shape, lambda numbers, n: numbers / np.maximum(n, least), lengths)


def _softmax(logarithm: bool, x: Array, dim: object, dtype: object = None) -> Array:
    x, place = _inexact(x, dtype), axis(dim, x.rank)

    def compute(numbers: Any) -> Any:
        shifted = numbers.astype("float64") - numbers.max(place, keepdims=True)
        logs = shifted - np.log(np.exp(shifted).sum(place, keepdims=True))
        return logs if logarithm else np.exp(logs)

    return derive(x, x.shape, compute)


rule(TORCH + FUNCTIONAL, "softmax")(partial(_softmax, False))
rule(TORCH + FUNCTIONAL, "log_softmax")(partial(_softmax, True))


@rule(("torch.fft",), "fft ifft")
def fourier(x: Array, n: object = None, dim: object = -1, norm: object = None) -> Array:
    place = axis(dim, x.rank)
    length = x.shape[place] if n is None else integer(n)
    require(length > 0 and not x.is_numpy and norm in (None, "forward", "backward", "ortho"))
    return make(replaced(x.shape, place, length), COMPLEX_OF.get(x.dtype), False)


@rule(TORCH + NUMPY, "diff")
def diff(x: Array, n: object = 1, dim: object = -1) -> Array:
    require(0 < integer(n) <= min(32, x.shape[axis(dim, x.rank)]))
    for _ in range(integer(n)):
        name = "numpy" if x.is_numpy else "torch"
        function = RULES[f"{name}.{'not_equal' if x.dtype == 'bool' else 'subtract'}"].function
        later, earlier = along(x, dim, slice(1, None)), along(x, dim, slice(-1))
        x = as_array(function(x.is_numpy, later, earlier), x.is_numpy)
    return x


@rule(TORCH + NUMPY, "unique")
def unique(x: Array, *, return_counts: object = False) -> object:
    found, counts = np.unique(x.numbers(), return_counts=True, equal_nan=x.is_numpy)
    values = make(found.shape, x.dtype, x.is_numpy, lambda: found)
    return (
        (values, make(found.shape, "int64", x.is_numpy, lambda: counts))
        if return_counts
        else values
    )


@rule(TORCH + NUMPY + NDARRAY, "argsort")
def argsort(x: Array, dim: object = -1, *, descending: object = False) -> Array:
    place, step = axis(dim, x.rank), -1 if descending else 1
    require(step == 1 or not x.is_numpy)

    def compute(numbers: Any) -> Any:
        # The order of equal elements is not defined.
        ordered = np.moveaxis(np.sort(numbers, place), place, 0)
        require((ordered[1:] > ordered[:-1]).all())
        return np.argsort(numbers, place).take(range(length)[::step], place)

    length = x.shape[place]
    return make(x.shape, "int64", x.is_numpy, compute, x)


@rule(TORCH + NUMPY, "sort")
def sort(x: Array, dim: object = -1, descending: object = False) -> object:
    place, indices = axis(dim, x.rank), argsort(x, dim, descending=descending)
    flipped = (place,) if descending else ()
    values = derive(x, x.shape, lambda numbers: np.flip(np.sort(numbers, place), flipped))
    return values if x.is_numpy else (values, indices)


@rule(TORCH, "equal")
@rule(NUMPY, "array_equal")
def equal(x: Array, other: Array) -> bool:
    require(x.is_numpy == other.is_numpy and x.dtype == other.dtype)
    return x.shape == other.shape and bool((x.numbers() == other.numbers()).all())
