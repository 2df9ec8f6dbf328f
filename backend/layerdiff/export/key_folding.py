"""Folds keys that differ only in an index: `blocks.{0..11}.attn.weight`.

A folded row stands for exactly the keys that its braces spell, never for one that is absent.
"""

import itertools
import re
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from layerdiff.export.phrases import shape_text
from layerdiff.graph.records import Record
from layerdiff.graph.weights import Weights

_INDEX = re.compile(r"0|[1-9][0-9]{0,8}")


class KeyRow(Record, frozen=True):
    """One key, or all that differ from it only in an index."""

    key: str
    """With folded indices in braces, such as `blocks.{0..11}.bias` or `layers.{0,2}.bias`."""
    shape: str
    """Such as `[768, 3]`, or `[8] → [16]` where it changed. Empty if it is beside the point."""
    renamed_to: str | None = None
    """The new key, whose indices follow those of `key` in order."""
    count: int = 1
    """How many keys it stands for."""

    @property
    def label(self) -> str:
        return self.key if self.renamed_to is None else f"{self.key} → {self.renamed_to}"


class _Entry(NamedTuple):
    names: tuple[tuple[str, ...], ...]
    """The segments of the key, and of the new key if it was renamed."""
    shape: str
    keys: int


def state_rows(weights: Weights) -> list[KeyRow]:
    return fold_keys(KeyRow(key, shape_text(shape)) for key, shape in weights.state.items())


def fold_keys(rows: Iterable[KeyRow]) -> list[KeyRow]:
    """Each folded row takes the place of its first key."""
    entries = [
        _Entry(
            tuple(tuple(name.split(".")) for name in (row.key, row.renamed_to) if name is not None),
            row.shape,
            row.count,
        )
        for row in rows
    ]
    for axis in sorted({axis for entry in entries for axis in _axes(entry)}, reverse=True):
        entries = _fold_along(axis, entries)
    folded = []
    for entry in entries:
        key, *new = map(".".join, entry.names)
        folded.append(KeyRow(key, entry.shape, new[0] if new else None, entry.keys))
    return folded


def in_index_order(key: str) -> list[tuple[int, str]]:
    """Sorts `blocks.2` before `blocks.10`."""
    return [(int(part), "") if _INDEX.fullmatch(part) else (-1, part) for part in key.split(".")]


def _axes(entry: _Entry) -> Iterator[tuple[int, ...]]:
    """Each choice of one index in each name. A renamed key's two indices must move together."""
    return itertools.product(
        *([at for at, part in enumerate(name) if _INDEX.fullmatch(part)] for name in entry.names)
    )


def _fold_along(axis: tuple[int, ...], entries: list[_Entry]) -> list[_Entry]:
    groups: dict[Hashable, list[_Entry]] = {}
    for number, entry in enumerate(entries):
        indices = _indices(entry, axis)
        offsets = tuple(index - indices[0] for index in indices)
        rest = (_with(entry, axis, [""] * len(axis)), entry.shape, offsets) if indices else number
        groups.setdefault(rest, []).append(entry)
    return [_merge(group, axis) if len(group) > 1 else group[0] for group in groups.values()]


def _indices(entry: _Entry, axis: tuple[int, ...]) -> list[int]:
    """Empty unless each name has an index at its place on the axis."""
    if len(axis) != len(entry.names):
        return []
    parts = ["".join(name[at : at + 1]) for name, at in zip(entry.names, axis, strict=True)]
    return list(map(int, parts)) if all(map(_INDEX.fullmatch, parts)) else []


def _with(entry: _Entry, axis: tuple[int, ...], parts: list[str]) -> tuple[tuple[str, ...], ...]:
    return tuple(
        (*name[:at], part, *name[at + 1 :])
        for name, at, part in zip(entry.names, axis, parts, strict=True)
    )


def _merge(group: list[_Entry], axis: tuple[int, ...]) -> _Entry:
    columns = zip(*(_indices(entry, axis) for entry in group), strict=True)
    names = _with(group[0], axis, [_braces(sorted(column)) for column in columns])
    return _Entry(names, group[0].shape, sum(entry.keys for entry in group))


def _braces(indices: list[int]) -> str:
    parts = []
    for _, pairs in itertools.groupby(enumerate(indices), lambda pair: pair[1] - pair[0]):
        run = [str(index) for _, index in pairs]
        parts += [f"{run[0]}..{run[-1]}"] if len(run) > 2 else run
    return "{" + ",".join(parts) + "}"
