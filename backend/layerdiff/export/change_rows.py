"""Arranges a model's changes for reading, whatever they are then written in."""

import difflib
import itertools
import textwrap
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from layerdiff.export.key_folding import KeyRow, fold_keys, in_index_order
from layerdiff.export.phrases import place
from layerdiff.graph.changes import Change, Field, ModelReview, Reason, Status
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Note

# Each status has a sign as well as a colour, for logs and for readers who see no colour.
SIGNS = {
    Status.ADDED: "+",
    Status.REMOVED: "-",
    Status.MODIFIED: "~",
    Status.INPUTS: ">",
    Status.UNRESOLVED: "?",
}

_LEAD = 30
"""The most characters that stay before the difference in a long line."""
_LONGEST_INLINE_PAIR = 80


class Row(NamedTuple):
    change: Change
    """The first of the changes that share the row."""
    name: str
    within: str
    """The module that it runs in, unless a registered path already says so."""
    class_name: str
    where: str
    size: int


class Said:
    """An edit to a block shows up in every model that is built from it. Once is enough."""

    def __init__(self) -> None:
        self._changes: dict[Hashable, str] = {}
        """The target under which each change was first shown."""
        self._notes: set[Note] = set()

    def changes(self, model: ModelReview) -> tuple[list[Change], Counter[str]]:
        """The changes to show, and how many others are under each earlier target."""
        shown = []
        repeated: Counter[str] = Counter()
        for change in model.changes:
            first = self._changes.setdefault(_identity(change), model.target)
            if model.edited or first == model.target:
                shown.append(change)
            else:
                repeated[first] += 1
        return shown, repeated

    def notes(self, notes: Iterable[Note]) -> list[Note]:
        """Those that are new."""
        fresh = [note for note in notes if note not in self._notes]
        self._notes.update(fresh)
        return fresh


def _identity(change: Change) -> Hashable:
    # The same line can take other values in another model, or be reached there, and that is news.
    return (
        change.status,
        change.before,
        change.after,
        tuple(change.fields),
        change.reached is False,
    )


def change_rows(changes: Sequence[Change]) -> Iterator[Row]:
    for _, group in itertools.groupby(changes, lambda each: (_row(each), each.reached is False)):
        members = list(group)
        first = members[0]
        name = ", ".join(_places(each) if each.path else each.title for each in members)
        is_module = first.kind in (Kind.LAYER, Kind.MODULE)
        class_name = first.type.rpartition(".")[2] if is_module else ""
        yield Row(
            first,
            name,
            "" if first.path else _places(first),
            "" if class_name == name else class_name,
            _where(first),
            len(members),
        )


def _places(change: Change) -> str:
    """Such as `blocks.{0..11}.attn`: one copy's path alone would understate the change."""
    places = sorted(change.places, key=in_index_order) or [change.path or change.within or ""]
    first, *others = fold_keys(KeyRow(place, "") for place in places)
    more = sum(row.count for row in others)
    return f"{first.key} and {more} more" if more else first.key


def _row(change: Change) -> Hashable:
    """The operations of one formula share a row, and so does all that one test guards."""
    if change.kind == Kind.OPERATION and not change.fields:
        return change.status, change.message, _places(change), _where(change)
    if change.reasons == [Reason.CONDITION]:
        return (
            change.message,
            change.within,
            tuple(change.fields),
            change.after and change.after.file,
        )
    return id(change)


def _where(change: Change) -> str:
    if change.after:
        return place(change.after)
    return f"{place(change.before)} (old)" if change.before else ""


def lone_value(field: Field, status: Status) -> str | None:
    """The one-line value of something that only one side has."""
    value = (field.before or "") + (field.after or "")
    is_one_sided = status in (Status.ADDED, Status.REMOVED) and None in (field.before, field.after)
    return value if is_one_sided and "\n" not in value else None


def fits_a_line(field: Field) -> bool:
    both = (field.before or "") + (field.after or "")
    return len(both) <= _LONGEST_INLINE_PAIR and "\n" not in both


def source_rows(field: Field, room: int | None = None) -> Iterator[tuple[str, str]]:
    """Both sources, each line after `-`, `+`, or a space if they share it.

    Lines that will be cut to `room` lose the start that they share, so that their difference shows.
    """
    before, after = (
        textwrap.dedent(source.expandtabs(4)).split("\n") if source else []
        for source in (field.before, field.after)
    )
    matcher = difflib.SequenceMatcher(None, before, after)
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        old, new = before[old_start:old_end], after[new_start:new_end]
        if operation == "equal":
            yield from ((" ", row) for row in old)
            continue
        for index, pair in enumerate(zip(old, new, strict=False)):
            if room and max(map(len, pair)) > room:
                old[index], new[index] = _from_difference(*pair)
        yield from (("-", row) for row in old)
        yield from (("+", row) for row in new)


def _from_difference(old: str, new: str) -> tuple[str, str]:
    shared = sum(itertools.takewhile(bool, map(str.__eq__, old, new)))
    if (start := shared - _LEAD) <= _LEAD:
        return old, new
    start = max(start, old.find(" ", start, shared) + 1)
    return f"…{old[start:]}", f"…{new[start:]}"
