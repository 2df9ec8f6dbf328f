"""The changes of one model, with their old and new values."""

import difflib
import itertools
import textwrap
from collections.abc import Hashable, Iterator, Sequence

from rich.text import Text

from layerdiff.cli.text import line, place, spaced
from layerdiff.graph.changes import Change, Field, Reason, Status
from layerdiff.graph.nodes import Kind

# Each status has a sign as well as a colour, for logs and for readers who see no colour.
_MARKS = {
    Status.ADDED: ("+", "green"),
    Status.REMOVED: ("-", "red"),
    Status.MODIFIED: ("~", "yellow"),
    Status.INPUTS: (">", "blue"),
    Status.UNRESOLVED: ("?", "magenta"),
}

_INDENT = " " * 6
_LONGEST_INLINE_PAIR = 80


def change_lines(changes: Sequence[Change]) -> Iterator[Text]:
    for _, group in itertools.groupby(changes, _row):
        first, *others = group
        yield _heading(first, ", ".join(each.path or each.title for each in (first, *others)))
        for field in first.fields:
            yield from _field_lines(field, first.status)


def _row(change: Change) -> Hashable:
    """The operations of one formula share a row, and so does all that one test guards."""
    if change.kind == Kind.OPERATION and not change.fields:
        return change.status, change.message, change.within, _where(change)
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


def _heading(change: Change, name: str) -> Text:
    sign, style = _MARKS[change.status]
    class_name = change.type.rpartition(".")[2] if change.kind in (Kind.LAYER, Kind.MODULE) else ""
    return line(
        (f"  {sign} ", style),
        *spaced(
            (name, f"bold {style}"),
            # A registered path already says where it is.
            f"in {change.within}" if change.within and not change.path else "",
            "" if class_name == name else class_name,
            (change.message, style),
            (_where(change), "dim"),
        ),
    )


def _field_lines(field: Field, status: Status) -> Iterator[Text]:
    both = (field.before or "") + (field.after or "")
    is_one_sided = status in (Status.ADDED, Status.REMOVED) and None in (field.before, field.after)
    if status == Status.UNRESOLVED:
        yield from _source_lines(field)
    elif is_one_sided and "\n" not in both:
        yield line(_INDENT, f"{field.name}: ", (both, _MARKS[status][1]))
    elif len(both) <= _LONGEST_INLINE_PAIR and "\n" not in both:
        before = ("(none)", "dim") if field.before is None else (field.before, "red")
        after = ("(none)", "dim") if field.after is None else (field.after, "green")
        yield line(_INDENT, f"{field.name}: ", before, " → ", after)
    else:
        yield line(_INDENT, f"{field.name}:")
        yield from _source_lines(field)


def _source_lines(field: Field) -> Iterator[Text]:
    """Both sources whole, with the lines that they share printed once."""
    before, after = (
        textwrap.dedent(source.expandtabs(4)).split("\n") if source else []
        for source in (field.before, field.after)
    )
    matcher = difflib.SequenceMatcher(None, before, after)
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        old, new = before[old_start:old_end], after[new_start:new_end]
        if operation == "equal":
            yield from (line(_INDENT, (f"  {row}", "dim")) for row in old)
        else:
            yield from (line(_INDENT, (f"- {row}", "red")) for row in old)
            yield from (line(_INDENT, (f"+ {row}", "green")) for row in new)
