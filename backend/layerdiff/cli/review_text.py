"""A review for people: each model with its changes, then what was not compared."""

import textwrap
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from rich.text import Text

from layerdiff.cli.text import count, line, note_lines, note_section, place, spaced
from layerdiff.cli.verdict import may_have_changed
from layerdiff.graph.changes import Change, Field, ModelReview, ModelStatus, Review, Status
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Note

# Each status has a sign as well as a colour, for logs and for readers who see no colour.
_MARKS = {
    Status.ADDED: ("+", "green"),
    Status.REMOVED: ("-", "red"),
    Status.MODIFIED: ("~", "yellow"),
    Status.INPUTS: (">", "blue"),
    Status.UNRESOLVED: ("?", "magenta"),
}
_MODEL_STYLES = {
    ModelStatus.CHANGED: "yellow",
    ModelStatus.ADDED: "green",
    ModelStatus.REMOVED: "red",
    ModelStatus.RENAMED: "blue",
    ModelStatus.INCOMPLETE: "magenta",
}
_SIDES = {"WORKTREE": "working tree", "INDEX": "index", "EMPTY": "no commit"}

_LISTED_TARGETS = 10
_LONGEST_INLINE_PAIR = 80


def review_lines(review: Review) -> Iterator[Text]:
    base, head = (_SIDES.get(label, label[:10]) for label in (review.base, review.head))
    yield line((f"{base} → {head}", "dim"))
    printed = _Printed()
    for model in review.models:
        if model.status in _MODEL_STYLES:
            yield line()
            yield from _model_lines(model, printed)
    yield from _not_compared(review.models)
    yield from note_section("Notes", review.notes)
    yield line()
    yield _conclusion(review)


class _Printed:
    """An edit to a block shows up in every model that is built from it. Once is enough."""

    def __init__(self) -> None:
        self.changes: dict[Hashable, str] = {}
        """The target under which each change was first printed."""
        self.notes: set[Note] = set()


def _identity(change: Change) -> Hashable:
    # The same line can take other values in another model, and those are news.
    return change.status, change.before, change.after, tuple(change.fields)


def _model_lines(model: ModelReview, printed: _Printed) -> Iterator[Text]:
    status = f"renamed from {model.renamed_from}" if model.renamed_from else model.status.value
    yield line((model.target, "bold"), "  ", (status, _MODEL_STYLES[model.status]))
    repeated: Counter[str] = Counter()
    for change in model.changes:
        first = printed.changes.setdefault(_identity(change), model.target)
        if model.edited or first == model.target:
            yield from _change_lines(change)
        else:
            repeated[first] += 1
    for target, number in repeated.items():
        yield line((f"  {count(number, 'change')} shown under {target}", "dim"))

    notes = [note for note in model.notes if note not in printed.notes]
    printed.notes.update(notes)
    if model.notes or not model.complete:
        earlier = len(model.notes) - len(notes)
        title = ("Notes", "dim") if model.complete else ("Comparison incomplete", "magenta")
        reference = f"{count(earlier, 'note')} shown above" if earlier else ""
        yield line("  ", *spaced(title, (reference, "dim")))
        yield from note_lines(notes, "    ")


def _change_lines(change: Change) -> Iterator[Text]:
    sign, style = _MARKS[change.status]
    name = change.path or change.title
    class_name = change.type.rpartition(".")[2] if change.kind in (Kind.LAYER, Kind.MODULE) else ""
    span = change.after or change.before
    where = f"{place(span)}{'' if change.after else ' (old)'}" if span else ""
    yield line(
        (f"  {sign} ", style),
        *spaced(
            (name, f"bold {style}"),
            "" if class_name == name else class_name,
            (change.message, style),
            (where, "dim"),
        ),
    )
    for field in change.fields:
        yield from _field_lines(field, as_source=change.status == Status.UNRESOLVED)


def _field_lines(field: Field, *, as_source: bool) -> Iterator[Text]:
    indent = " " * 6
    both = (field.before or "") + (field.after or "")
    if not as_source and "\n" not in both and len(both) <= _LONGEST_INLINE_PAIR:
        before = ("(none)", "dim") if field.before is None else (field.before, "red")
        after = ("(none)", "dim") if field.after is None else (field.after, "green")
        yield line(indent, f"{field.name}: ", before, " → ", after)
        return
    if not as_source:
        yield line(indent, f"{field.name}:")
    for sign, source, style in (("-", field.before, "red"), ("+", field.after, "green")):
        for row in textwrap.dedent(source.expandtabs(4)).split("\n") if source else ():
            yield line(indent, (f"{sign} {row}", style))


def _not_compared(models: Sequence[ModelReview]) -> Iterator[Text]:
    targets = [model.target for model in models if model.status == ModelStatus.AFFECTED]
    if not targets:
        return
    yield line()
    yield line(("Affected, not compared", "bold"), ("  name one with --model to compare it", "dim"))
    for target in targets[:_LISTED_TARGETS]:
        yield line(f"  {target}")
    if len(targets) > _LISTED_TARGETS:
        yield line((f"  and {len(targets) - _LISTED_TARGETS:,} more, in --format json", "dim"))


def _conclusion(review: Review) -> Text:
    statuses = Counter(model.status for model in review.models)
    if set(statuses) - {ModelStatus.UNCHANGED}:
        tally = ", ".join(f"{statuses[each]:,} {each}" for each in ModelStatus if statuses[each])
        return line((f"{count(len(review.models), 'model')}: ", "bold"), tally)
    if may_have_changed(review):
        return line(("No model changes found, but none ruled out: see the notes.", "magenta"))
    return line(("No model changes.", "green"))
