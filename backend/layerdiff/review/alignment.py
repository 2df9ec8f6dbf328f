"""Proves which items of two sequences correspond, where names cannot.

Pairs that are already known, and that kept their order, are anchors. They cut both sequences
into gaps, and each gap is settled on its own:

    before   A  x  y  B  z        after   A  x  n  y  B  w
                 \\--/    |                    \\-----/    |
         x y embeds in x n y one way only, so n is added. z and w prove nothing.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)
Key = Callable[[Item], Hashable]


@dataclass
class Alignment(Generic[Item]):
    pairs: dict[Item, Item] = field(default_factory=dict)
    by_place: set[Item] = field(default_factory=set)
    """The before items that were paired only because they stand in the same place."""
    removed: list[Item] = field(default_factory=list)
    added: list[Item] = field(default_factory=list)
    unresolved: list[tuple[list[Item], list[Item]]] = field(default_factory=list)


def align(
    before: Sequence[Item],
    after: Sequence[Item],
    known: dict[Item, Item],
    signature: Key[Item],
    type_of: Key[Item],
    deepest: float = math.inf,
) -> Alignment[Item]:
    """A gap that `deepest` rounds of cutting have not settled is left unresolved."""
    alignment: Alignment[Item] = Alignment(dict(known))
    pending = [(gap, 0) for gap in _gaps(before, after, known)]
    while pending:
        (old, new), depth = pending.pop()
        if not old or not new:
            alignment.removed += old
            alignment.added += new
        elif depth >= deepest:
            alignment.unresolved.append((old, new))
        elif pairs := _embedding(old, new, signature) or unique_pairs(old, new, signature):
            alignment.pairs |= pairs
            pending += [(gap, depth + 1) for gap in _gaps(old, new, pairs)]
        elif list(map(type_of, old)) == list(map(type_of, new)):
            alignment.pairs.update(zip(old, new, strict=True))
            alignment.by_place.update(old)
        else:
            alignment.unresolved.append((old, new))
    return alignment


def unique_pairs(before: Iterable[Item], after: Iterable[Item], key: Key[Item]) -> dict[Item, Item]:
    """Pairs the items whose key occurs once on each side. A key of None is no evidence."""
    old, new = (grouped(side, key) for side in (before, after))
    return {
        items[0]: new[name][0]
        for name, items in old.items()
        if name is not None and len(items) == 1 and len(new.get(name, ())) == 1
    }


def grouped(items: Iterable[Item], key: Key[Item]) -> dict[Hashable, list[Item]]:
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _embedding(old: list[Item], new: list[Item], signature: Key[Item]) -> dict[Item, Item]:
    """The shorter side inside the longer, if it fits in exactly one way."""
    short, long = ([signature(item) for item in side] for side in sorted((old, new), key=len))
    earliest = _earliest_fit(short, long)
    latest = [len(long) - 1 - index for index in _earliest_fit(short[::-1], long[::-1])][::-1]
    if len(earliest) < len(short) or earliest != latest:
        return {}
    if len(old) <= len(new):
        return {item: new[index] for item, index in zip(old, earliest, strict=True)}
    return {old[index]: item for item, index in zip(new, earliest, strict=True)}


def _earliest_fit(short: list[Hashable], long: list[Hashable]) -> list[int]:
    found: list[int] = []
    for index, signature in enumerate(long):
        if len(found) < len(short) and signature == short[len(found)]:
            found.append(index)
    return found


def _gaps(
    before: Sequence[Item], after: Sequence[Item], pairs: dict[Item, Item]
) -> list[tuple[list[Item], list[Item]]]:
    position = {item: index for index, item in enumerate(after)}
    paired = [item for item in before if item in pairs]
    anchors = {paired[index] for index in _kept_order([position[pairs[item]] for item in paired])}
    old = _cut(before, anchors, set(pairs))
    new = _cut(after, {pairs[item] for item in anchors}, set(pairs.values()))
    return [gap for gap in zip(old, new, strict=True) if any(gap)]


def _cut(items: Sequence[Item], anchors: set[Item], taken: set[Item]) -> list[list[Item]]:
    gaps: list[list[Item]] = [[]]
    for item in items:
        if item in anchors:
            gaps.append([])
        elif item not in taken:
            gaps[-1].append(item)
    return gaps


def _kept_order(positions: list[int]) -> list[int]:
    """The indices that are in every longest increasing run. Two that swapped are both left out."""
    ending = _run_lengths(positions)
    starting = _run_lengths([-position for position in reversed(positions)])[::-1]
    longest = max(ending, default=0)
    members = [i for i in range(len(positions)) if ending[i] + starting[i] - 1 == longest]
    rivals = Counter(ending[index] for index in members)
    return [index for index in members if rivals[ending[index]] == 1]


def _run_lengths(values: list[int]) -> list[int]:
    tails: list[int] = []
    lengths = []
    for value in values:
        place = bisect_left(tails, value)
        tails[place : place + 1] = [value]
        lengths.append(place + 1)
    return lengths
