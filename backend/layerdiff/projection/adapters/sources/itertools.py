"""`itertools`. An endless iterator is as long as the longest list, which nothing can outlast."""

from typing import Any

_ENDLESS = 10_000


def count(start: int = 0, step: int = 1) -> Any:
    return iter(range(start, start + step * _ENDLESS, step))


def cycle(iterable: Any) -> Any:
    items = list(iterable)
    return iter(items * (_ENDLESS // len(items)) if items else ())


def repeat(object: Any, times: int = _ENDLESS) -> Any:
    return iter((object,) * times)


def islice(iterable: Any, *bounds: Any) -> Any:
    return iter(list(iterable)[slice(*bounds)])


def from_iterable(iterables: Any) -> Any:
    return (item for iterable in iterables for item in iterable)


def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Any:
    totals = [] if initial is None else [initial]
    for item in iterable:
        if totals:
            item = totals[-1] + item if func is None else func(totals[-1], item)
        totals.append(item)
    return iter(totals)


def product(*iterables: Any, repeat: int = 1) -> Any:
    rows: list[Any] = [()]
    for column in [list(iterable) for iterable in iterables] * repeat:
        rows = [(*row, item) for row in rows for item in column]
    return iter(rows)


def combinations(iterable: Any, r: int) -> Any:
    items = list(iterable)
    if r == 0:
        return iter([()])
    return (
        (item, *rest)
        for place, item in enumerate(items)
        for rest in combinations(items[place + 1 :], r - 1)
    )


def pairwise(iterable: Any) -> Any:
    items = list(iterable)
    return ((items[place], item) for place, item in enumerate(items[1:]))


def starmap(function: Any, rows: Any) -> Any:
    return (function(*row) for row in rows)


def zip_longest(*iterables: Any, fillvalue: Any = None) -> Any:
    columns = [list(iterable) for iterable in iterables]
    length = max(map(len, columns), default=0)
    return zip(*(items + [fillvalue] * (length - len(items)) for items in columns), strict=True)


def groupby(iterable: Any, key: Any = None) -> Any:
    groups: list[Any] = []
    for item in iterable:
        label = item if key is None else key(item)
        if not groups or groups[-1][0] != label:
            groups.append((label, []))
        groups[-1][1].append(item)
    return ((label, iter(items)) for label, items in groups)
