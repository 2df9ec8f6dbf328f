"""Subscripts, for reading and for writing."""

from typing import Any

from layerdiff.arrays.array import MAX_RANK, Array, Layout, derive, require
from layerdiff.arrays.contents import Shape, np
from layerdiff.arrays.rules import (
    BUILTINS,
    FUNCTIONAL,
    MAX_PIECES,
    METHOD,
    OPERATOR,
    TORCH,
    axis,
    broadcast,
    fits,
    from_data,
    integer,
    operand,
    replaced,
    rule,
)


def _items(x: Array, key: object) -> list[Any]:
    """The parts of a subscript, with arrays for lists, and slices for what is left out."""
    if isinstance(key, list) and not x.is_numpy:
        # Torch reads some nested lists as tuples.
        require(all(type(each) in (int, bool) for each in key))
    parts = key if isinstance(key, tuple) else (key,)
    require(len(parts) <= MAX_RANK)
    items: list[Any] = []
    for part in parts:
        if isinstance(part, list | tuple | range):
            part = from_data(part, True, None if len(part) else "int64")
            part.numbers()
        if isinstance(part, Array) and part.shape:
            require(part.dtype in ("bool", "int32", "int64"))
        elif isinstance(part, slice):
            bounds = (part.start, part.stop, part.step)
            part = slice(*(None if each is None else integer(each) for each in bounds))
            require(x.is_numpy or part.step is None or part.step > 0)
        elif part is not None and part is not ...:
            require(not (x.is_numpy and isinstance(part, Array)))
            part = integer(part)
        items.append(part)
    require(items.count(...) <= 1 and sum(map(_width, items)) <= x.rank)
    return items if ... in items else [*items, ...]


def _width(item: object) -> int:
    """How many dimensions a part of a subscript uses up."""
    if isinstance(item, Array) and item.dtype == "bool":
        return item.rank
    return 0 if item is None or item is ... else 1


def _basic(x: Array, items: list[Any]) -> tuple[Array, list[Any]]:
    """The view that all parts but the arrays select, and what is left to select of it."""
    shape: list[int] = []
    first: list[Any] = []
    rest: list[Any] = []
    dim, spare = 0, x.rank - sum(map(_width, items))
    # Among arrays, numpy treats an integer as one more array.
    keep_integers = x.is_numpy and any(isinstance(each, Array) for each in items)
    for item in items:
        width = spare if item is ... else _width(item)
        lengths = x.shape[dim : dim + width]
        dim += width
        if isinstance(item, int):
            item = axis(item, lengths[0])
            if not keep_integers:
                first.append(item)
                continue
            item = operand(item, True)
        if isinstance(item, Array):
            first += [slice(None)] * width
            rest.append(item)
        else:
            require(item is not ... or width or not keep_integers or item is items[-1] or not rest)
            if isinstance(item, slice):
                lengths = (len(range(*item.indices(lengths[0]))),)
            elif item is None:
                lengths = (1,)
            first.append(item)
            rest += [slice(None)] * len(lengths)
        shape += lengths
    return x.view(tuple(shape), lambda numbers: numbers[tuple(first)], _layout(x, first)), rest


def _layout(x: Array, key: list[Any]) -> Layout:
    parts = [each for each in key if each is not None]
    while parts and isinstance(parts[0], int):
        parts.pop(0)
    if parts and isinstance(parts[0], slice) and parts[0].step in (None, 1):
        parts.pop(0)
    if all(each is ... or each == slice(None) for each in parts):
        return x.layout
    return max(x.layout, Layout.ORDERED)


def _picked(view: Array, key: list[Any]) -> Shape:
    """The shape that arrays in a subscript select."""
    kept: list[int] = []
    shapes: list[Shape] = []
    places: set[int] = set()
    dim = 0
    for item in key:
        lengths = view.shape[dim : dim + _width(item)]
        dim += len(lengths)
        if isinstance(item, slice):
            kept += lengths
            continue
        places.add(len(kept))
        if item.dtype == "bool":
            require(item.shape == lengths)
            shapes.append((int(item.numbers().sum()),))
        else:
            require(lengths[0] or not item.size)
            if item.is_numpy and item.size and item.contents():
                require(-lengths[0] <= item.numbers().min() and item.numbers().max() < lengths[0])
            shapes.append(item.shape)
    place = places.pop() if len(places) == 1 else 0
    return (*kept[:place], *broadcast(*shapes), *kept[place:])


def _pick(key: list[Any]) -> Any:
    def compute(numbers: Any, *indices: Any) -> Any:
        supply = iter(indices)
        return numbers[tuple(each if isinstance(each, slice) else next(supply) for each in key)]

    return compute


@rule(OPERATOR, "getitem")
def getitem(x: Array, key: object) -> Array:
    view, rest = _basic(x, _items(x, key))
    indices = [each for each in rest if isinstance(each, Array)]
    if not indices:
        return view
    result = derive(view, _picked(view, rest), _pick(rest), *indices)
    if x.is_numpy and result.rank > 1:
        result.layout = Layout.ANY
    return result


@rule(OPERATOR, "setitem")
def setitem(x: Array, key: object, value: object) -> Array:
    view, rest = _basic(x, _items(x, key))
    if indices := [each for each in rest if isinstance(each, Array)]:
        if isinstance(value, Array) and not x.is_numpy:
            require(value.dtype == x.dtype or None in (value.dtype, x.dtype))
        mask, *others = indices
        if mask.dtype == "bool" and not others and not mask.contents():
            # One value fits however many places there are.
            require(view.shape[rest.index(mask) :][: mask.rank] == mask.shape)
            require(not operand(value, x.is_numpy).shape)
            x.forget()
            return x
        view = view.view(_picked(view, rest), _pick(rest), Layout.ANY, *indices)
    require(fits(value, x.dtype))
    source = operand(value, x.is_numpy)
    require(view.shape or not source.shape or not x.is_numpy)
    while source.rank > view.rank and source.shape[0] == 1:
        source = getitem(source, 0)
    copy_into(view, source)
    return x


@rule(METHOD, "copy_")
def copy_into(x: Array, source: object, non_blocking: object = False) -> Array:
    values = operand(source, x.is_numpy)
    require(broadcast(x.shape, values.shape) == x.shape)
    require(fits(source, x.dtype))
    x.write(values)
    return x


def along(x: Array, dim: object, item: object) -> Array:
    return getitem(x, (*[slice(None)] * axis(dim, x.rank), item))


rule(TORCH, "select")(lambda x, dim, index: along(x, dim, integer(index)))


@rule(TORCH, "narrow")
def narrow(x: Array, dim: object, start: object, length: object) -> Array:
    total, count = x.shape[axis(dim, x.rank)], integer(length)
    first = integer(start) + (total if integer(start) < 0 else 0)
    require(0 <= first <= first + count <= total)
    return along(x, dim, slice(first, first + count))


@rule(TORCH, "unbind")
def unbind(x: Array, dim: object = 0) -> tuple[Array, ...]:
    count = x.shape[axis(dim, x.rank)]
    require(count <= MAX_PIECES)
    return tuple(along(x, dim, index) for index in range(count))


@rule(BUILTINS, "list")
def rows(x: Array) -> object:
    return x.numbers().tolist() if x.is_numpy and x.rank == 1 else list(unbind(x))


@rule(TORCH, "index_select")
def index_select(x: Array, dim: object, index: Array) -> Array:
    require(index.rank == 1 and index.dtype in ("int32", "int64"))
    return along(x, dim, index)


@rule(TORCH, "gather")
def gather(x: Array, dim: object, index: Array) -> Array:
    place, shape = axis(dim, x.rank), index.shape
    require(index.dtype == "int64" and replaced(x.shape, place) == replaced(shape, place))
    require(index.rank == x.rank)
    return derive(x, shape, lambda numbers, at: np.take_along_axis(numbers, at, place), index)


@rule(FUNCTIONAL, "one_hot")
def one_hot(x: Array, num_classes: object = -1) -> Array:
    require(x.dtype == "int64")
    count = int(x.numbers().max()) + 1 if num_classes == -1 else integer(num_classes)
    require(count > 0)

    def compute(numbers: Any) -> Any:
        require(((numbers >= 0) & (numbers < count)).all())
        return numbers[..., None] == np.arange(count)

    return derive(x, (*x.shape, count), compute)
