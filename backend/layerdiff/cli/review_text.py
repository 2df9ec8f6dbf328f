"""A review for people: each model with its changes, then what was not compared."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from layerdiff.cli.change_text import change_lines
from layerdiff.cli.text import line, note_lines, note_section, spaced
from layerdiff.cli.weights_text import assumption_lines, weights_change_lines
from layerdiff.export import conclusions
from layerdiff.export.change_rows import Said
from layerdiff.export.phrases import count, side_name
from layerdiff.graph.changes import ModelReview, ModelStatus, Review

_MODEL_STYLES = {
    ModelStatus.CHANGED: "yellow",
    ModelStatus.ADDED: "green",
    ModelStatus.REMOVED: "red",
    ModelStatus.RENAMED: "blue",
    ModelStatus.INCOMPLETE: "magenta",
}

_LISTED_TARGETS = 10


def review_lines(review: Review) -> Iterator[Text]:
    review = conclusions.without_repeats(review)
    yield line((f"{side_name(review.base)} → {side_name(review.head)}", "dim"))
    said = Said()
    for model in review.models:
        if model.status in _MODEL_STYLES:
            yield line()
            yield from _model_lines(model, said)
    yield from _not_compared(review.models)
    yield from note_section("Notes", review.notes)
    yield line()
    yield from _call_hint(conclusions.lacking_a_call(review))
    yield from assumption_lines(conclusions.assumptions(review))
    yield _conclusion(review)


def _model_lines(model: ModelReview, said: Said) -> Iterator[Text]:
    status = f"renamed from {model.renamed_from}" if model.renamed_from else model.status.value
    yield line((model.target, "bold"), "  ", (status, _MODEL_STYLES[model.status]))
    yield from weights_change_lines(model, said)
    shown, repeated = said.changes(model)
    yield from change_lines(shown)
    for target, number in repeated.items():
        yield line((f"  {count(number, 'change')} shown under {target}", "dim"))

    notes = said.notes(model.notes)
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


def _call_hint(models: Sequence[ModelReview]) -> Iterator[Text]:
    if models:
        target = models[0].target
        others = f" and {count(len(models) - 1, 'other model')}" if models[1:] else ""
        hint = (
            f"No call was found for {target}{others}. To compare weights, give one with "
            f"--model '{target.partition('(')[0]}(...)' or in [tool.layerdiff] targets."
        )
        yield line((hint, "dim"))


def _conclusion(review: Review) -> Text:
    if tally := conclusions.tally(review):
        return line((f"{count(len(review.models), 'model')}: ", "bold"), tally)
    if conclusions.may_have_changed(review):
        return line((f"{conclusions.NONE_RULED_OUT}: see the notes.", "magenta"))
    return line((f"{conclusions.NO_CHANGES}.", "green"))
