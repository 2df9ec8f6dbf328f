"""The changes of one model, with their old and new values."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from layerdiff.cli.text import line, spaced
from layerdiff.export.change_rows import (
    SIGNS,
    Row,
    change_rows,
    fits_a_line,
    lone_value,
    source_rows,
)
from layerdiff.export.weights_wording import NOT_REACHED
from layerdiff.graph.changes import Change, Field, Status

STYLES = {
    Status.ADDED: "green",
    Status.REMOVED: "red",
    Status.MODIFIED: "yellow",
    Status.INPUTS: "blue",
    Status.UNRESOLVED: "magenta",
}
_SOURCE_STYLES = {" ": "dim", "-": "red", "+": "green"}

_INDENT = " " * 6


def change_lines(changes: Sequence[Change]) -> Iterator[Text]:
    for row in change_rows(changes):
        yield _heading(row)
        for field in row.change.fields:
            yield from field_lines(field, row.change.status)


def _heading(row: Row) -> Text:
    change = row.change
    style = STYLES[change.status]
    return line(
        (f"  {SIGNS[change.status]} ", style),
        *spaced(
            (row.name, f"bold {style}"),
            row.within and f"in {row.within}",
            row.class_name,
            (change.message, style),
            (row.where, "dim"),
            (f"({NOT_REACHED})" if change.reached is False else "", "italic"),
        ),
    )


def field_lines(field: Field, status: Status) -> Iterator[Text]:
    if status == Status.UNRESOLVED:
        yield from _source_lines(field)
    elif (value := lone_value(field, status)) is not None:
        yield line(_INDENT, f"{field.name}: ", (value, STYLES[status]))
    elif fits_a_line(field):
        before = ("(none)", "dim") if field.before is None else (field.before, "red")
        after = ("(none)", "dim") if field.after is None else (field.after, "green")
        yield line(_INDENT, f"{field.name}: ", before, " → ", after)
    else:
        yield line(_INDENT, f"{field.name}:")
        yield from _source_lines(field)


def _source_lines(field: Field) -> Iterator[Text]:
    for sign, text in source_rows(field):
        yield line(_INDENT, (f"{sign} {text}", _SOURCE_STYLES[sign]))
