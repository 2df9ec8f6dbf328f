"""Several arrays into one, one into several, and padding."""

from functools import partial
from itertools import accumulate, pairwise
from typing import Any

from layerdiff.arrays.array import UNKNOWN, Array, Layout, derive, make, require
from layerdiff.arrays.contents import np
from layerdiff.arrays.conversions import clone, convert
from layerdiff.arrays.data_types import common_type
from layerdiff.arrays.indexing import along
from layerdiff.arrays.reshaping import expand, reshape, unsqueeze
from layerdiff.arrays.rules import (
    FUNCTION,
    FUNCTIONAL,
    MAX_PIECES,
    NUMPY,
    TORCH,
    as_array,
    axis,
    integer,
    integers,
    number,
    replaced,
    rule,
)


def _arrays(values: Any, is_numpy: bool) -> list[Array]:
    require(isinstance(values, list | tuple) and 0 < len(values) <= MAX_PIECES)
    return [as_array(each, is_numpy) for each in values]


@rule(FUNCTION, "cat concat", free=True)
@rule(FUNCTION + NUMPY, "concatenate", free=True)
def concatenate(is_numpy: bool, tensors: object, dim: object = 0) -> Array:
    given = _arrays(tensors, is_numpy)
    dtype = common_type((each.dtype for each in given), is_numpy)
    # Torch lets an empty vector join anything.
    parts = [each for each in given if is_numpy or each.shape != (0,)] or given
    place = axis(dim, parts[0].rank)
    (shape,) = {replaced(each.shape, axis(place, each.rank), 0) for each in parts}
    shape = replaced(shape, place, sum(each.shape[place] for each in parts))
    parts = [convert(each, dtype) for each in parts]
    result = make(shape, dtype, is_numpy, lambda *numbers: np.concatenate(numbers, place), *parts)
    if not is_numpy:
        # Only images and volumes have another format that torch would keep.
        doubtful = result.rank in (4, 5) and all(each.layout for each in parts) and result.layout
        result.layout = Layout.ANY if doubtful else Layout.CONTIGUOUS
    return result


@rule(FUNCTION + NUMPY, "stack", free=True)
def stack(is_numpy: bool, tensors: object, dim: object = 0) -> Array:
    parts = _arrays(tensors, is_numpy)
    require(len({each.shape for each in parts}) == 1)
    return concatenate(is_numpy, [unsqueeze(each, dim) for each in parts], dim)


def _at_least(rank: int, x: Array) -> Array:
    return x if x.rank >= rank else reshape(x, (1,) * (rank - x.rank) + x.shape)


rule(FUNCTION + NUMPY, "atleast_1d")(partial(_at_least, 1))
rule(FUNCTION + NUMPY, "atleast_2d")(partial(_at_least, 2))


@rule(FUNCTION + NUMPY, "vstack", free=True)
def vstack(is_numpy: bool, tensors: object) -> Array:
    return concatenate(is_numpy, [_at_least(2, each) for each in _arrays(tensors, is_numpy)])


@rule(FUNCTION + NUMPY, "hstack", free=True)
def hstack(is_numpy: bool, tensors: object) -> Array:
    parts = [_at_least(1, each) for each in _arrays(tensors, is_numpy)]
    return concatenate(is_numpy, parts, int(parts[0].rank > 1))


@rule(NUMPY, "append")
def append(x: Array, values: object, dim: object = None) -> Array:
    parts = _arrays([x, values], True)
    return concatenate(
        True, [reshape(each, -1) for each in parts] if dim is None else parts, dim or 0
    )


@rule(FUNCTION + NUMPY, "meshgrid", free=True)
def meshgrid(is_numpy: bool, *tensors: object, indexing: str | None = None) -> tuple[Array, ...]:
    listed = not is_numpy and isinstance(tensors[0], list | tuple) and len(tensors) == 1
    vectors = _arrays(tensors[0] if listed else tensors, is_numpy)
    require(all(each.rank <= 1 for each in vectors) and len(vectors) <= 32)
    require(is_numpy or len({each.dtype for each in vectors} - {None}) <= 1)
    places = list(range(len(vectors)))
    if {None: is_numpy, "xy": True, "ij": False}[indexing]:
        places[:2] = reversed(places[:2])
    shape = tuple(vectors[place].size for place in places)
    grids = (
        expand(reshape(each, replaced((1,) * len(shape), place, each.size)), shape)
        for each, place in zip(vectors, places, strict=True)
    )
    return tuple(map(clone, grids) if is_numpy else grids)


@rule(FUNCTION, "cartesian_prod")
def cartesian_product(*vectors: Array) -> Array:
    require(len(vectors) > 1 and all(each.rank == 1 for each in vectors))
    return stack(False, [reshape(each, each.size) for each in meshgrid(False, *vectors)], 1)


def _pieces(x: Array, dim: object, bounds: list[Any]) -> object:
    pieces = [along(x, dim, slice(*pair)) for pair in pairwise(bounds)]
    return pieces if x.is_numpy else tuple(pieces)


@rule(TORCH, "split")
def split(x: Array, split_size: object, dim: object = 0) -> object:
    total = x.shape[axis(dim, x.rank)]
    if isinstance(split_size, list | tuple):
        lengths = integers(split_size)
        require(sum(lengths) == total and min(lengths) >= 0)
        return _pieces(x, dim, [0, *accumulate(lengths)])
    step = integer(split_size)
    require(step > 0 and 0 < total <= step * MAX_PIECES)
    return _pieces(x, dim, [*range(0, total, step), total])


@rule(TORCH, "chunk")
def chunk(x: Array, chunks: object, dim: object = 0) -> object:
    return split(x, -(-x.shape[axis(dim, x.rank)] // integer(chunks)), dim)


@rule(TORCH, "tensor_split")
@rule(NUMPY, "array_split")
def tensor_split(x: Array, sections: object, dim: object = 0) -> object:
    sections = _listed(sections)
    if isinstance(sections, list | tuple):
        return _pieces(x, dim, [0, *integers(sections), None])
    count = integer(sections)
    require(0 < count <= MAX_PIECES)
    length, longer = divmod(x.shape[axis(dim, x.rank)], count)
    return _pieces(x, dim, [index * length + min(index, longer) for index in range(count + 1)])


@rule(NUMPY, "split")
def split_evenly(x: Array, sections: object, dim: object = 0) -> object:
    if not isinstance(_listed(sections), list | tuple):
        require(x.shape[axis(dim, x.rank)] % integer(sections) == 0)
    return tensor_split(x, sections, dim)


def _listed(sections: object) -> object:
    """The places to cut at may be given as an array."""
    if isinstance(sections, Array) and sections.rank == 1:
        require(sections.size <= MAX_PIECES)
        return sections.numbers().tolist()
    return sections


def _padded(x: Array, widths: list[Any], mode: str, value: object) -> Array:
    shape = tuple(length + sum(pair) for length, pair in zip(x.shape, widths, strict=True))
    if value is UNKNOWN:
        return derive(x, shape, None)
    named: dict[str, Any] = {"mode": mode}
    if mode == "constant":
        named["constant_values"] = number(value)
    return derive(x, shape, lambda numbers: np.pad(numbers, widths, **named))


@rule(FUNCTIONAL, "pad")
def pad(x: Array, pad: object, mode: str = "constant", value: object = None) -> Array:
    amounts = integers(pad)
    pairs = list(zip(amounts[::2], amounts[1::2], strict=True))[::-1]
    spare = x.rank - len(pairs)
    require(spare >= 0 and pairs)
    if mode != "constant":
        require(spare in (1, 2) and len(pairs) <= 3 and min(amounts) >= 0 and x.size)
        require(not value and x.dtype != "bool")
    for dim, (before, after) in enumerate(pairs, spare):
        length = x.shape[dim]
        longest = {"reflect": length - 1, "circular": length}.get(mode)
        require(longest is None or max(before, after) <= longest)
        start, stop = max(-before, 0), length + min(after, 0)
        require(start <= stop)
        if stop - start < length:
            x = along(x, dim, slice(start, stop))
    widths = [(0, 0)] * spare + [(max(before, 0), max(after, 0)) for before, after in pairs]
    modes = {"constant": "constant", "reflect": "reflect", "replicate": "edge", "circular": "wrap"}
    return _padded(x, widths, modes[mode], 0 if value is None else value)


@rule(NUMPY, "pad")
def numpy_pad(
    x: Array, pad_width: object, mode: str = "constant", *, constant_values: object = 0
) -> Array:
    widths = expand(as_array(pad_width, True), (x.rank, 2)).numbers()
    require(mode == "constant" or (mode in ("edge", "reflect", "symmetric", "wrap") and x.size))
    require(widths.min() >= 0)
    return _padded(x, widths.tolist(), mode, constant_values)
