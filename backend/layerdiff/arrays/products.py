"""Products of vectors and matrices."""

import math
from collections import Counter
from string import ascii_letters
from typing import Any

from layerdiff.arrays.array import Array, Layout, make, require
from layerdiff.arrays.contents import MAX_ELEMENTS, Shape, np
from layerdiff.arrays.conversions import convert
from layerdiff.arrays.data_types import KINDS, Kind, common_type
from layerdiff.arrays.reshaping import reshape
from layerdiff.arrays.rules import (
    FUNCTION,
    NDARRAY,
    NUMPY,
    OPERATOR,
    TORCH,
    as_array,
    broadcast,
    rule,
)

_MAX_TERMS = 50 * MAX_ELEMENTS


def _product(shape: Shape, terms: int, compute: Any, *factors: Array) -> Array:
    is_numpy = factors[0].is_numpy
    dtypes = {each.dtype for each in factors}
    require(is_numpy or (len(dtypes - {None}) <= 1 and "bool" not in dtypes))
    dtype = common_type(dtypes, is_numpy)
    return make(shape, dtype, is_numpy, compute if terms <= _MAX_TERMS else None, *factors)


@rule(TORCH + NUMPY + OPERATOR, "matmul")
def matmul(x: Array, other: object) -> Array:
    y = as_array(other, x.is_numpy)
    require(x.shape[-1] == y.shape[-min(y.rank, 2)])
    columns = y.shape[-1:] if y.rank > 1 else ()
    shape = (*broadcast(x.shape[:-2], y.shape[:-2]), *x.shape[-2:-1], *columns)
    return _product(shape, math.prod(shape) * x.shape[-1], lambda a, b: a @ b, x, y)


def _of_ranks(*ranks: int) -> Any:
    def multiply(x: Array, other: Array) -> Array:
        require((x.rank, other.rank) == ranks and x.shape[:-2] == other.shape[:-2])
        return matmul(x, other)

    return multiply


for _name, _ranks in {"dot": (1, 1), "mv": (2, 1), "mm": (2, 2), "bmm": (3, 3)}.items():
    rule(TORCH, _name)(_of_ranks(*_ranks))


@rule(NUMPY + NDARRAY, "dot")
def dot(x: Array, other: object) -> Array:
    require(as_array(other, True).rank <= 2)
    return matmul(x, other)


@rule(TORCH, "ger")
@rule(TORCH + NUMPY, "outer")
def outer(x: Array, other: object) -> Array:
    y = as_array(other, x.is_numpy)
    require(x.is_numpy or x.rank == y.rank == 1)
    return _kronecker(reshape(x, (x.size, 1)), reshape(y, (1, y.size)))


@rule(TORCH + NUMPY, "kron")
def kron(x: Array, other: object) -> Array:
    y = as_array(other, x.is_numpy)
    require(x.is_numpy or Layout.ANY not in (x.layout, y.layout))
    return _kronecker(x, y)


def _kronecker(x: Array, y: Array) -> Array:
    shape = tuple(a * b for a, b in zip(x.shape, y.shape, strict=True))
    dtype = common_type((x.dtype, y.dtype), x.is_numpy)
    return make(
        shape, dtype, x.is_numpy, lambda a, b: np.kron(a.astype(dtype), b.astype(dtype)), x, y
    )


def _labels(term: str, rank: int) -> list[Any]:
    """A letter for each dimension, or in an ellipsis its distance from the end of that."""
    before, dots, after = term.partition("...")
    require(set(before + after) <= set(ascii_letters))
    spare = rank - len(before + after)
    require(spare >= 0 if dots else spare == 0)
    return [*before, *range(-spare, 0), *after]


@rule(FUNCTION + NUMPY, "einsum", free=True)
def einsum(is_numpy: bool, equation: str, *operands: Any) -> Array:
    if not is_numpy and len(operands) == 1 and isinstance(operands[0], list | tuple):
        operands = tuple(operands[0])
    require(len(equation) < 1000 and len(operands) <= 16)
    factors = [as_array(each, is_numpy) for each in operands]
    left, arrow, right = equation.replace(" ", "").partition("->")
    lengths: dict[Any, Shape] = {}
    for term, factor in zip(left.split(","), factors, strict=True):
        own: dict[Any, int] = {}
        for label, length in zip(_labels(term, factor.rank), factor.shape, strict=True):
            require(own.setdefault(label, length) == length)
            lengths[label] = broadcast(lengths.get(label, ()), (length,))
    spare = sum(isinstance(label, int) for label in lengths)
    if not arrow:
        once = (letter for letter, uses in Counter(left).items() if uses == 1)
        right = "..." + "".join(sorted(filter(str.isalpha, once)))
    kept = _labels(right, len(right.replace("...", "")) + spare)
    require(len(set(kept)) == len(kept))
    shape = tuple(lengths[label][0] for label in kept)
    if len(kept) == len(lengths) and not is_numpy:
        # Where nothing is added up, torch only multiplies, and that promotes.
        dtype = common_type((each.dtype for each in factors), False)
        factors = [convert(each, dtype) for each in factors]
    terms = math.prod(length or 1 for (length,) in lengths.values())
    result = _product(shape, terms, lambda *numbers: np.einsum(equation, *numbers), *factors)
    # Torch widens small integers where it adds them up.
    require(is_numpy or result.dtype == "int64" or KINDS.get(result.dtype) is not Kind.INTEGER)
    if result.rank > 1 and (len(factors) > 2 or kept != list(lengths) or is_numpy):
        result.layout = Layout.ANY
    if len(factors) == 1:
        result.layout = Layout.ANY
        return result.may_share(factors[0])
    return result
