"""Copies, changes of type, and the questions that Python's own values answer."""

from functools import partial
from typing import Any

from layerdiff.arrays.array import UNKNOWN, Array, Layout, derive, make, require
from layerdiff.arrays.data_types import KINDS, TORCH_ALIASES, DataType, Kind
from layerdiff.arrays.rules import (
    BUILTINS,
    METHOD,
    NDARRAY,
    NUMPY,
    OPERATOR,
    TORCH,
    axis,
    chosen_type,
    integer,
    rule,
)


def _same(numbers: Any) -> Any:
    return numbers


def shared(x: Array, is_numpy: bool) -> Array:
    """Another array with the same memory."""
    view = x.view(x.shape, _same, x.layout)
    view.is_numpy = is_numpy
    return view


def convert(x: Array, dtype: str | None) -> Array:
    if dtype and dtype == x.dtype:
        return x
    result = make(x.shape, dtype, x.is_numpy, _same, x)
    if dtype and x.dtype:
        return result
    result.layout = x.layout
    return result.may_share(x)


@rule(TORCH, "clone")
@rule(NUMPY + NDARRAY, "copy")
@rule(("copy",), "deepcopy")
def clone(x: Array) -> Array:
    return derive(x, x.shape, _same)


@rule(METHOD, "contiguous")
@rule(NUMPY, "ascontiguousarray")
def contiguous(x: Array) -> Array:
    require(x.shape or not x.is_numpy)
    if x.layout is Layout.CONTIGUOUS:
        return x
    result = clone(x).may_share(x)
    result.layout = Layout.CONTIGUOUS
    return result


@rule(METHOD, "to")
def to(
    x: Array,
    *targets: object,
    dtype: object = None,
    non_blocking: object = False,
    copy: Any = False,
) -> Array:
    require(len(targets) <= 2)
    name = x.dtype
    for target in targets:
        if isinstance(target, Array):
            name = target.dtype
        elif target is UNKNOWN or isinstance(target, DataType):
            name = chosen_type(target, None)
        else:
            require(target is None or isinstance(target, str))
    if dtype is None and name == x.dtype and all(each is not UNKNOWN for each in targets):
        if x.dtype or not any(isinstance(each, Array) for each in targets):
            return clone(x) if copy else x
    result = convert(x, chosen_type(dtype, name))
    return clone(result) if copy else result


@rule(NDARRAY, "astype")
def astype(x: Array, dtype: object, *, copy: object = True) -> Array:
    result = convert(x, chosen_type(dtype, "float64"))
    return clone(result) if copy else result


@rule(METHOD, "type")
def with_type(x: Array, dtype: object) -> Array:
    require(dtype is UNKNOWN or isinstance(dtype, DataType))
    return convert(x, chosen_type(dtype, None))


@rule(METHOD, "type_as")
def type_as(x: Array, other: object) -> Array:
    return convert(x, other.dtype if isinstance(other, Array) else chosen_type(other, None))


for _name, _type in {**TORCH_ALIASES, "byte": "uint8", "char": "int8"}.items():
    rule(METHOD, _name)(partial(convert, dtype=_type))
rule(METHOD, "bool")(lambda x: convert(x, "bool"))
rule(METHOD, "bfloat16")(lambda x: convert(x, "bfloat16"))
rule(METHOD, "cpu requires_grad_ detach_ share_memory_")(lambda x, _=True: x)
rule(TORCH, "detach")(lambda x: shared(x, False))
rule(METHOD, "numpy")(lambda x: shared(x, True))


@rule(METHOD + NDARRAY, "item")
def item(x: Array) -> Any:
    require(x.size == 1)
    return x.numbers().item()


@rule(METHOD, "size")
def size(x: Array, dim: object = None) -> object:
    return x.shape if dim is None else x.shape[axis(dim, x.rank)]


def _as_number(kind: type, x: Array) -> object:
    require(not x.is_numpy or not x.shape)
    return kind(item(x))


rule(BUILTINS, "int")(partial(_as_number, int))
rule(BUILTINS, "float")(partial(_as_number, float))
rule(BUILTINS, "bool")(lambda x: bool(item(x)))
rule(OPERATOR, "truth")(lambda x: bool(item(x)))
rule(OPERATOR, "not_")(lambda x: not item(x))
rule(OPERATOR, "index")(lambda x: integer(x))
rule(BUILTINS, "len")(lambda x: x.shape[0])
rule(METHOD + NDARRAY, "tolist")(lambda x: x.numbers().tolist())
rule(TORCH, "numel")(lambda x: x.size)
rule(METHOD, "nelement")(lambda x: x.size)
rule(METHOD, "dim ndimension")(lambda x: x.rank)
rule(NUMPY, "ndim")(lambda x: x.rank)
rule(NUMPY, "shape")(lambda x: x.shape)
rule(NUMPY, "size")(lambda x: x.size)
rule(TORCH, "is_floating_point")(lambda x: KINDS[x.dtype] is Kind.FLOAT)
rule(TORCH, "is_complex")(lambda x: KINDS[x.dtype] is Kind.COMPLEX)
