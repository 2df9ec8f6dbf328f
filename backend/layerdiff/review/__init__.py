"""Reviews: a pure function of two snapshots that says what each model's graph gained and lost."""

from collections.abc import Callable, Mapping, Sequence

from layerdiff.graph.changes import ChangedFile, ModelReview, ModelStatus, Review
from layerdiff.graph.diagram import ModelDiff
from layerdiff.review.diagram import draw
from layerdiff.review.reviewer import Reviewer
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.index import Indexing
from layerdiff.source.runtime import room_to_work

__all__ = ["diff_model", "draw", "review", "suggest_calls"]

Progress = Callable[[int, int, str], None]
"""Gets the number of models done, the number to do, and the target that is next."""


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
) -> Review:
    """Compares the given targets, or else every edited class and `others` that depend on edits.

    `calls` maps a target to the call, without its file, that builds it for its weights.
    """
    reviewer = Reviewer(base, head, indexing)
    candidates = [] if targets else reviewer.affected.candidates()
    total = len(targets) or min(
        len(candidates), sum(item.is_edited for item in candidates) + others
    )
    models: list[ModelReview] = []
    for index in range(total):
        if progress:
            progress(index, total, targets[index] if targets else candidates[index].target)
        outcome = reviewer.named(targets[index]) if targets else reviewer.review(candidates[index])
        models.append(outcome.model)
    models += [
        ModelReview(target=item.target, status=ModelStatus.AFFECTED, complete=False)
        for item in candidates[total:]
    ]
    files = [
        ChangedFile(path, base.files.get(path), head.files.get(path))
        for path in sorted(reviewer.changed)
    ]
    said = {note for model in models for note in model.notes}
    notes = [note for note in reviewer.affected.notes(everything=not targets) if note not in said]
    return Review(base=base.label, head=head.label, models=models, files=files, notes=notes)


@room_to_work()
def diff_model(base: Snapshot, head: Snapshot, target: str, call: str | None = None) -> ModelDiff:
    """One model's review with the picture of both its revisions."""
    outcome = Reviewer(base, head).named(target)
    return ModelDiff(model=outcome.model, diagram=outcome.draw())


@room_to_work()
def suggest_calls(snapshot: Snapshot, target: str) -> list[str]:
    """Configured targets that build a model, best first."""
    return []
