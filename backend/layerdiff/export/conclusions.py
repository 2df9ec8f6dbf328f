"""What a whole review comes to, and whether it can be waved through."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from layerdiff.export.phrases import place
from layerdiff.export.weights_wording import HEADLINES, Outcome, outcome_of
from layerdiff.graph.changes import ModelReview, ModelStatus, Review
from layerdiff.graph.records import Note
from layerdiff.review.settings import SETTINGS_FILE

NO_CHANGES = "No model changes"
NONE_RULED_OUT = "No model changes found, but none ruled out"


def may_have_changed(review: Review) -> bool:
    return any(model.status != ModelStatus.UNCHANGED for model in review.models) or bool(
        _uncompared_edits(review)
    )


def tally(review: Review) -> str:
    """Such as `2 changed, 1 unchanged`. Empty if every model is unchanged."""
    statuses = Counter(model.status for model in review.models)
    if set(statuses) <= {ModelStatus.UNCHANGED}:
        return ""
    return ", ".join(f"{statuses[each]:,} {each}" for each in ModelStatus if statuses[each])


def assumptions(review: Review) -> list[str]:
    listed = (
        model.weights.assumptions
        for model in review.models
        if model.weights and model.status != ModelStatus.UNCHANGED
    )
    return list(dict.fromkeys(each for some in listed for each in some))


def lacking_a_call(review: Review) -> list[ModelReview]:
    """The models whose checkpoints may be affected, and that no call was found to build."""
    known = {
        model.target for model in review.models if outcome_of(model) not in (None, Outcome.UNKNOWN)
    }
    return [
        model
        for model in review.models
        if model.weights is None
        and (model.status == ModelStatus.REMOVED or model.changes)
        and known.isdisjoint(model.built_in)
    ]


def checkpoint_doubts(review: Review) -> Iterator[str]:
    """Each reason why an old checkpoint may not load as it was saved."""
    lacking = {model.target for model in lacking_a_call(review)}
    for model in review.models:
        if doubt := _doubt(model, model.target in lacking):
            yield f"{model.target}: {doubt}"
    for note in _uncompared_edits(review):
        yield f"{place(note)}: {note.message}"


def _doubt(model: ModelReview, lacks_a_call: bool) -> str | None:
    outcome = outcome_of(model)
    if model.status == ModelStatus.UNCHANGED:
        return None
    if outcome is not None and outcome not in (Outcome.LOADS, Outcome.NEW):
        return HEADLINES[outcome].lower()
    if model.status == ModelStatus.AFFECTED:
        return "affected, but not compared"
    if model.status == ModelStatus.INCOMPLETE:
        return "the comparison is incomplete"
    return f"{model.status}, and no call that builds it was found" if lacks_a_call else None


def _uncompared_edits(review: Review) -> list[Note]:
    """A note on an edited Python file says that the edit was not compared.

    One on the settings says that a listed target was not.
    """
    edited = {SETTINGS_FILE, *(file.path for file in review.files if file.path.endswith(".py"))}
    return [note for note in review.notes if note.file in edited]


def without_repeats(review: Review) -> Review:
    """A listed call that also built its class has often nothing to add to that class's report."""
    built = {
        f"{model.weights.file}:{model.weights.call}": model
        for model in review.models
        if model.weights and not model.target.endswith(")")
    }
    kept = [
        model
        for model in review.models
        if model.target not in built or not _repeats(model, built[model.target])
    ]
    return replace(review, models=kept)


def _repeats(call: ModelReview, model: ModelReview) -> bool:
    if (call.status, call.weights) != (model.status, model.weights):
        return False
    own, known = (
        {(change.status, change.before, change.after) for change in side.changes}
        for side in (call, model)
    )
    return own <= known and set(call.notes) <= set(model.notes)
