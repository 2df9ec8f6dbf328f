"""Reviews: a pure function of two snapshots that says what each model's graph gained and lost.

Each function imports the comparison when it is called, so that drawing one graph does not.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from layerdiff.graph.changes import ModelReview, ModelStatus, Review
from layerdiff.graph.diagram import Diagram, ModelDiff
from layerdiff.review.diagram import draw
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.runtime import room_to_work

if TYPE_CHECKING:
    from layerdiff.review.survey import Progress
    from layerdiff.source.index import Indexing

__all__ = ["diff_model", "draw", "preview", "review", "suggest_calls"]

_PICTURES = 6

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
    processes: int = 1,
) -> Review:
    """Compares the given targets, or else every edited class and `others` that depend on edits.

    `calls` maps a target to the call, without its file, that builds it for its weights. More
    than one of `processes` gives the same review sooner. They are forked, so the caller must have
    no other thread.
    """
    from layerdiff.review.ahead import Ahead
    from layerdiff.review.reviewer import Reviewer
    from layerdiff.review.survey import Survey

    reviewer = Reviewer(base, head, indexing)
    ahead = Ahead(reviewer, processes)
    with ahead.helpers:
        if processes > 1 and not targets:
            ahead.start([*chain(*reviewer.affected.factories())][:others])
        survey = Survey(reviewer, targets, calls or {}, others, ahead)
        for outcome in chain(survey.outcomes(progress), survey.witnesses()):
            if drawn and outcome.model.status is not ModelStatus.AFFECTED:
                drawn(outcome.model, outcome.draw)
    return survey.review()


class Preview(NamedTuple):
    review: Review
    is_provisional: bool
    """Whether `review` with the same arguments may say more."""
    differences: list[ModelDiff]
    """What `diff_model` gives for the first models with news, which cost little more here."""


@room_to_work()
def preview(
    base: Snapshot,
    head: Snapshot,
    targets: Sequence[str] = (),
    *,
    calls: Mapping[str, str] | None = None,
    others: int = 50,
) -> Preview:
    """The start of a review: the edited classes, and others only until one has news."""
    from layerdiff.review.reviewer import Reviewer
    from layerdiff.review.survey import Survey, has_news

    survey = Survey(Reviewer(base, head), targets, calls or {}, others)
    differences: list[ModelDiff] = []
    for outcome in survey.outcomes(stops_at_news=True):
        if outcome.stands_alone and has_news(outcome.model) and len(differences) < _PICTURES:
            differences.append(ModelDiff(model=outcome.model, diagram=outcome.draw()))
    return Preview(survey.review(), not survey.is_finished, differences)


@room_to_work()
def diff_model(base: Snapshot, head: Snapshot, target: str, call: str | None = None) -> ModelDiff:
    """One model's review with the picture of both its revisions."""
    from layerdiff.review.reviewer import Reviewer

    outcome = Reviewer(base, head).named(target, call)
    return ModelDiff(model=outcome.model, diagram=outcome.draw())


@room_to_work()
def suggest_calls(snapshot: Snapshot, target: str) -> list[str]:
    """Configured targets that build a model, best first."""
    from layerdiff.projection.targets import Target
    from layerdiff.review.choice import suggestions
    from layerdiff.review.sides import Revision

    parsed = Target.parse(target)
    if parsed.is_configured:
        return [str(parsed)]
    return suggestions(Revision(snapshot, (), None), parsed)
