"""The same elements in another shape or order."""

import math
from functools import partial
from typing import Any

from layerdiff.arrays.array import Array, Layout, derive, make, require
from layerdiff.arrays.contents import Shape, np
from layerdiff.arrays.conversions import clone, contiguous
from layerdiff.arrays.data_types import COMPLEX_OF, REAL_OF
from layerdiff.arrays.rules import (
    EVERYWHERE,
    FUNCTION,
    METHOD,
    NDARRAY,
    NUMPY,
    TORCH,
    axes,
    axis,
    broadcast,
    integer,
    integers,
    replaced,
    rule,
)


def _fitted(lengths: Shape, size: int) -> Shape:
    require(lengths.count(-1) <= 1 and len(lengths) <= 64)
    if -1 in lengths:
        lengths = replaced(lengths, lengths.index(-1), size // -math.prod(lengths))
    require(math.prod(lengths) == size)
    return lengths


def _is_view(x: Array, shape: Shape) -> bool:
    """Whether the strides certainly allow the new shape."""
    old, new = ([length for length in each if length != 1] for each in (x.shape, shape))
    return x.layout is Layout.CONTIGUOUS or old == new or len(old) == 1


@rule(EVERYWHERE, "reshape")
def reshape(x: Array, *lengths: object, shape: object = None) -> Array:
    require(bool(lengths) == (shape is None))
    target = _fitted(integers(*(lengths or (shape,))), x.size)
    if _is_view(x, target):
        return x.view(target, lambda numbers: numbers.reshape(target), x.layout)
    result = derive(x, target, lambda numbers: numbers.reshape(target)).may_share(x)
    result.layout = x.layout if len(target) > 1 else Layout.ORDERED
    return result


@rule(METHOD, "view")
def view(x: Array, *lengths: object, size: object = None) -> Array:
    result = reshape(x, *lengths, shape=size)
    require(_is_view(x, result.shape))
    return result


rule(METHOD, "view_as")(lambda x, other: view(x, other.shape))
rule(METHOD, "reshape_as")(lambda x, other: reshape(x, other.shape))
rule(EVERYWHERE, "ravel")(lambda x: reshape(contiguous(x) if x.shape else x, x.size))
rule(NDARRAY, "flatten")(lambda x: clone(reshape(x, x.size)))


@rule(TORCH, "flatten")
def flatten(x: Array, start_dim: object = 0, end_dim: object = -1) -> Array:
    shape = x.shape or (1,)
    start, end = axis(start_dim, len(shape)), axis(end_dim, len(shape)) + 1
    require(start < end)
    if x.shape and end - start == 1:
        return x
    return reshape(x, (*shape[:start], math.prod(shape[start:end]), *shape[end:]))


@rule(TORCH, "unflatten")
def unflatten(x: Array, dim: object, sizes: object) -> Array:
    place = axis(dim, x.rank)
    require(isinstance(sizes, tuple | list) and sizes)
    shape = replaced(x.shape, place, *_fitted(integers(sizes), x.shape[place]))
    return x.view(shape, lambda numbers: numbers.reshape(shape), x.layout)


@rule(EVERYWHERE, "squeeze")
def squeeze(x: Array, dim: object = None) -> Array:
    chosen = range(x.rank) if dim is None else axes(dim, x.rank or int(not x.is_numpy))
    require(dim is None or not x.is_numpy or all(x.shape[each] == 1 for each in chosen))
    return view(x, [n for place, n in enumerate(x.shape) if n != 1 or place not in chosen])


@rule(TORCH, "unsqueeze")
@rule(NUMPY, "expand_dims")
def unsqueeze(x: Array, dim: object) -> Array:
    place = axis(dim, x.rank + 1)
    return view(x, (*x.shape[:place], 1, *x.shape[place:]))


@rule(TORCH, "permute")
def permute(x: Array, *order: object, dims: object = None) -> Array:
    require(bool(order) == (dims is None))
    places = axes(integers(*(order or (dims,))), x.rank)
    require(len(places) == x.rank)
    moved = [place for place in places if x.shape[place] != 1]
    layout = x.layout if moved == sorted(moved) else Layout.ANY
    shape = tuple(x.shape[place] for place in places)
    return x.view(shape, lambda numbers: numbers.transpose(places), layout)


@rule(NUMPY + NDARRAY, "transpose")
def reverse_axes(x: Array, *order: object, axes: object = None) -> Array:
    if order or axes is not None:
        return permute(x, *order, dims=axes)
    return permute(x, list(reversed(range(x.rank))))


@rule(TORCH, "transpose swapdims")
@rule(EVERYWHERE, "swapaxes")
def transpose(x: Array, dim0: object, dim1: object) -> Array:
    first, second = axis(dim0, x.rank), axis(dim1, x.rank)
    return permute(x, [{first: second, second: first}.get(dim, dim) for dim in range(x.rank)])


@rule(TORCH, "t")
def transpose_matrix(x: Array) -> Array:
    require(x.rank <= 2)
    return reverse_axes(x)


@rule(TORCH, "movedim")
@rule(TORCH + NUMPY, "moveaxis")
def move_axis(x: Array, source: object, destination: object) -> Array:
    moves = dict(zip(axes(destination, x.rank), axes(source, x.rank), strict=True))
    others = (dim for dim in range(x.rank) if dim not in moves.values())
    return permute(x, [moves[dim] if dim in moves else next(others) for dim in range(x.rank)])


@rule(METHOD, "expand")
@rule(TORCH + NUMPY, "broadcast_to")
def expand(x: Array, *lengths: object, size: object = None) -> Array:
    require(bool(lengths) == (size is None))
    wanted = integers(*(lengths or (size,)))
    own = (*[-1] * (len(wanted) - x.rank), *x.shape)
    require(not x.is_numpy or -1 not in wanted)
    shape = tuple(old if new == -1 else new for old, new in zip(own, wanted, strict=True))
    require(broadcast(shape, x.shape) == shape)
    layout = x.layout if math.prod(shape) == x.size else max(x.layout, Layout.ORDERED)
    return x.view(shape, lambda numbers: np.broadcast_to(numbers, shape), layout)


rule(METHOD, "expand_as")(lambda x, other: expand(x, other.shape))


@rule(TORCH + NUMPY, "tile")
def tile(x: Array, *counts: object) -> Array:
    repeats = integers(*counts)
    require(counts and all(count >= 0 for count in repeats))
    rank = max(x.rank, len(repeats))
    own, times = ((1,) * (rank - len(each)) + each for each in (x.shape, repeats))
    shape = tuple(length * count for length, count in zip(own, times, strict=True))
    result = derive(x, shape, lambda numbers: np.tile(numbers, repeats))
    if not x.is_numpy:
        result.layout = Layout.CONTIGUOUS
    return result


@rule(METHOD, "repeat")
def repeat(x: Array, *counts: object) -> Array:
    require(len(integers(*counts)) >= x.rank)
    return tile(x, *counts)


@rule(TORCH, "repeat_interleave")
@rule(NUMPY + NDARRAY, "repeat")
def repeat_interleave(x: Array, repeats: Any, dim: object = None) -> Array:
    if dim is None:
        x, dim = reshape(x, x.size), 0
    place = axis(dim, x.rank)
    require(x.is_numpy or not isinstance(repeats, list | tuple))
    counts = integers(repeats.numbers().tolist() if isinstance(repeats, Array) else repeats)
    require(min(counts) >= 0 and len(counts) in (1, x.shape[place]))
    length = counts[0] * x.shape[place] if len(counts) == 1 else sum(counts)
    result = derive(x, replaced(x.shape, place, length), lambda n: np.repeat(n, counts, place))
    result.layout = Layout.CONTIGUOUS
    return result


@rule(TORCH + NUMPY, "flip")
def flip(x: Array, *order: object, dims: object = None, dim: object = None) -> Array:
    given = order or [each for each in (dims, dim) if each is not None]
    require(given or x.is_numpy)
    places = axes(integers(*given), x.rank) if given else None
    result = x.view(x.shape, lambda numbers: np.flip(numbers, places), Layout.ANY)
    return result if x.is_numpy else derive(x, x.shape, lambda numbers: np.flip(numbers, places))


rule(TORCH + NUMPY, "flipud")(lambda x: flip(x, 0))
rule(TORCH + NUMPY, "fliplr")(lambda x: flip(x, 1))


@rule(TORCH + NUMPY, "roll")
def roll(x: Array, shifts: object, dims: object = None, *, dim: object = None) -> Array:
    chosen = dim if dims is None else dims
    steps, places = integers(shifts), None if chosen is None else axes(chosen, x.rank)
    require(len(steps) == (1 if places is None else len(places)) > 0)
    return derive(x, x.shape, lambda numbers: np.roll(numbers, steps, places))


def _triangle(upper: bool, x: Array, diagonal: object = 0, *, k: object = None) -> Array:
    offset = integer(diagonal if k is None else k)
    require(x.rank >= 2)
    return derive(x, x.shape, lambda numbers: (np.triu if upper else np.tril)(numbers, offset))


rule(TORCH + NUMPY, "tril")(partial(_triangle, False))
rule(TORCH + NUMPY, "triu")(partial(_triangle, True))


@rule(TORCH + NUMPY, "diag")
def diag(x: Array, diagonal: object = 0) -> Array:
    offset = integer(diagonal)
    if x.rank == 1:
        return derive(x, (x.size + abs(offset),) * 2, lambda numbers: np.diag(numbers, offset))
    rows, columns = x.shape
    length = max(0, min(rows + min(offset, 0), columns - max(offset, 0)))
    result = x.view((length,), lambda numbers: np.diag(numbers, offset), Layout.ORDERED)
    return result if x.is_numpy else clone(result)


@rule(FUNCTION, "view_as_real")
def view_as_real(x: Array) -> Array:
    return make((*x.shape, 2), x.dtype and REAL_OF[x.dtype], False, None, x).may_share(x)


@rule(FUNCTION, "view_as_complex")
def view_as_complex(x: Array) -> Array:
    require(x.shape[-1] == 2 and x.layout is Layout.CONTIGUOUS)
    return make(x.shape[:-1], x.dtype and COMPLEX_OF[x.dtype], False).may_share(x)
