"""The weights of one model, and what a review does to them."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from layerdiff.cli.text import line, note_lines, spaced
from layerdiff.export.change_rows import Said
from layerdiff.export.key_folding import KeyRow, state_rows
from layerdiff.export.phrases import count, place
from layerdiff.export.weights_wording import (
    HEADLINES,
    OLD_SIDE_BROKEN,
    KeyGroup,
    Outcome,
    call_lead,
    summarise,
    total,
)
from layerdiff.graph.changes import ModelReview
from layerdiff.graph.records import Note
from layerdiff.graph.weights import Weights

_STYLES = {
    Outcome.BROKEN: "bold red",
    Outcome.FAILS: "bold red",
    Outcome.DIFFERS: "bold yellow",
    Outcome.UNKNOWN: "bold magenta",
    Outcome.LOADS: "bold green",
    Outcome.NEW: "bold",
}
_INCOMPLETE = ("Weights incomplete", "magenta")
_INDENT = " " * 4
_LISTED_ROWS = 8
_LISTED_NOTES = 3


def weights_change_lines(model: ModelReview, said: Said) -> Iterator[Text]:
    weights, summary = model.weights, summarise(model)
    if weights is None or summary is None:
        return
    yield line("  ", *spaced((summary.headline, _STYLES[summary.outcome]), summary.explanation))
    if weights.failure_after:
        yield _failure(weights.failure_after)
    if old := weights.failure_before:
        yield line(_INDENT, *spaced(OLD_SIDE_BROKEN, (f"{place(old)} (old)", "dim"), old.message))
    yield line(
        _INDENT, (f"{call_lead(weights)} ", "dim"), weights.call, (f"  {summary.origin}", "dim")
    )
    if summary.counts:
        yield line(_INDENT, summary.counts)
    for group in summary.keys:
        yield from _group_lines(group)
    # A reason that several models share is short, and each verdict needs its own.
    yield from note_lines(summary.notes[:_LISTED_NOTES], _INDENT)
    if rest := summary.notes[_LISTED_NOTES:]:
        yield line(_INDENT, (f"and {count(len(rest), 'more note')}, in --format json", "dim"))
    said.notes(filter(None, [weights.failure_after, *summary.notes[:_LISTED_NOTES]]))


def _failure(note: Note) -> Text:
    return line(_INDENT, (place(note), "bold"), "  ", note.message)


def _group_lines(group: KeyGroup) -> Iterator[Text]:
    yield line(_INDENT, f"{count(group.count, 'key')} {group.change}")
    yield from _row_lines(group.rows[:_LISTED_ROWS], _INDENT + "  ")
    if rest := sum(row.count for row in group.rows[_LISTED_ROWS:]):
        yield line(_INDENT, (f"  and {rest:,} more, in --format json", "dim"))


def _row_lines(rows: Sequence[KeyRow], indent: str) -> Iterator[Text]:
    for row in rows:
        yield line(indent, *spaced(row.label, (row.shape, "dim")))


def weights_lines(weights: Weights, lists_keys: bool) -> Iterator[Text]:
    yield line()
    if weights.failure:
        yield line((HEADLINES[Outcome.BROKEN], _STYLES[Outcome.BROKEN]))
        yield from note_lines([weights.failure])
    else:
        state = ("Weights complete", "green") if weights.complete else _INCOMPLETE
        keys = count(len(weights.state), "key" if weights.complete else "known key")
        hint = "--keys lists them" if weights.state and not lists_keys else ""
        yield line(*spaced(state, (total(weights), "bold"), keys, (hint, "dim")))
        yield from note_lines(weights.notes)
    yield from assumption_lines(weights.assumptions, "  ")
    if lists_keys and weights.state:
        yield line()
        yield line(("state_dict", "bold"))
        yield from _row_lines(state_rows(weights), "  ")
        for group in weights.tied:
            yield line("  ", ("Tied: ", "dim"), " = ".join(group))


def assumption_lines(assumptions: Sequence[str], indent: str = "") -> Iterator[Text]:
    for each in assumptions[:_LISTED_ROWS]:
        yield line(indent, (f"Assumed: {each}", "dim"))
    if rest := assumptions[_LISTED_ROWS:]:
        yield line(indent, (f"and {count(len(rest), 'more assumption')}, in --format json", "dim"))
