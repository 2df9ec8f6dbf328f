"""Reviews: a pure function of two snapshots that says what each model's graph gained and lost."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from layerdiff.graph.changes import ChangedFile, ModelReview, ModelStatus, Review
from layerdiff.graph.diagram import Diagram, ModelDiff
from layerdiff.projection.targets import Target
from layerdiff.review.choice import suggestions
from layerdiff.review.diagram import draw
from layerdiff.review.reviewer import Outcome, Reviewer, waiting
from layerdiff.review.sides import Both, Revision
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.index import Indexing
from layerdiff.source.runtime import room_to_work

__all__ = ["diff_model", "draw", "review", "suggest_calls"]

Progress = Callable[[int, int, str], None]
"""Gets the number of models done, the number to do, and the target that is next."""
Drawn = Callable[[ModelReview, Callable[[], Diagram]], None]
"""Gets each model once it is compared, and a function that makes its picture."""


@room_to_work()
def review(
    base: Snapshot,
    head: Snapshot,
    targets: Sequence[str] = (),
    *,
    calls: Mapping[str, str] | None = None,
    others: int = 50,
    progress: Progress | None = None,
    indexing: Indexing | None = None,
    drawn: Drawn | None = None,
) -> Review:
    """Compares the given targets, or else every edited class and `others` that depend on edits.

    `calls` maps a target to the call, without its file, that builds it for its weights.
    """
    reviewer = Reviewer(base, head, indexing)
    typed = {str(Target.parse(target)): call for target, call in (calls or {}).items()}
    candidates = [] if targets else reviewer.affected.candidates()
    total = len(targets) or min(
        len(candidates), sum(item.is_edited_class for item in candidates) + others
    )
    models: list[ModelReview] = []
    holders: dict[str, Both[set[str]]] = {}

    def keep(outcome: Outcome) -> None:
        models.append(outcome.model)
        holders[outcome.model.target] = outcome.holds
        if drawn and outcome.model.status is not ModelStatus.AFFECTED:
            drawn(outcome.model, outcome.draw)

    for index in range(total):
        target = targets[index] if targets else candidates[index].target
        if progress:
            progress(index, total, target)
        call = typed.get(str(Target.parse(target)))
        outcome = (
            reviewer.named(target, call) if targets else reviewer.listed(candidates[index], call)
        )
        if outcome:
            keep(outcome)
    for model in [] if targets else list(models):
        if (witness := reviewer.witness(model)) and witness.model.target not in holders:
            keep(witness)
    models = [_with_holders(model, holders) for model in models]
    models += (waiting(item) for item in candidates[total:] if item.target not in holders)
    files = [
        ChangedFile(path, base.files.get(path), head.files.get(path))
        for path in sorted(reviewer.changed)
    ]
    said = {note for model in models for note in model.notes}
    reviewed = [model.target for model in models] + [
        f"{model.weights.file}:{model.weights.call}" for model in models if model.weights
    ]
    notes = [
        note for note in reviewer.affected.notes(None if targets else reviewed) if note not in said
    ]
    return Review(base=base.label, head=head.label, models=models, files=files, notes=notes)


@room_to_work()
def diff_model(base: Snapshot, head: Snapshot, target: str, call: str | None = None) -> ModelDiff:
    """One model's review with the picture of both its revisions."""
    outcome = Reviewer(base, head).named(target, call)
    return ModelDiff(model=outcome.model, diagram=outcome.draw())


@room_to_work()
def suggest_calls(snapshot: Snapshot, target: str) -> list[str]:
    """Configured targets that build a model, best first."""
    parsed = Target.parse(target)
    if parsed.is_configured:
        return [str(parsed)]
    return suggestions(Revision(snapshot, (), None), parsed)


def _with_holders(model: ModelReview, holders: Mapping[str, Both[set[str]]]) -> ModelReview:
    if model.weights:
        return model
    old = model.renamed_from or model.target
    found = [
        target
        for target, held in holders.items()
        if old in held.before or model.target in held.after
    ]
    return replace(model, built_in=found)
