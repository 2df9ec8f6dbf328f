"""A review for people: each model with its changes, then what was not compared."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from rich.text import Text

from layerdiff.cli.change_text import change_lines
from layerdiff.cli.text import count, line, note_lines, note_section, spaced
from layerdiff.cli.verdict import may_have_changed
from layerdiff.graph.changes import Change, ModelReview, ModelStatus, Review
from layerdiff.graph.records import Note

_MODEL_STYLES = {
    ModelStatus.CHANGED: "yellow",
    ModelStatus.ADDED: "green",
    ModelStatus.REMOVED: "red",
    ModelStatus.RENAMED: "blue",
    ModelStatus.INCOMPLETE: "magenta",
}
_SIDES = {"WORKTREE": "working tree", "INDEX": "index", "EMPTY": "no commit"}

_LISTED_TARGETS = 10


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
    shown = []
    for change in model.changes:
        first = printed.changes.setdefault(_identity(change), model.target)
        if model.edited or first == model.target:
            shown.append(change)
        else:
            repeated[first] += 1
    yield from change_lines(shown)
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
