"""Goes through the models of a review in order, and sums up those that it has come to."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from layerdiff.errors import UnknownTarget, UnreadableFile
from layerdiff.graph.changes import ChangedFile, ModelReview, ModelStatus, Review
from layerdiff.projection.targets import Target
from layerdiff.review.ahead import Ahead
from layerdiff.review.both import Both
from layerdiff.review.reviewer import Outcome, Reviewer, waiting
from layerdiff.review.sides import Revision

Progress = Callable[[int, int, str], None]
"""Gets the number of models done, the number to do, and the target that is next."""


def has_news(model: ModelReview) -> bool:
    return model.status not in (ModelStatus.UNCHANGED, ModelStatus.AFFECTED)


class Survey:
    def __init__(
        self,
        reviewer: Reviewer,
        targets: Sequence[str],
        calls: Mapping[str, str],
        others: int,
        ahead: Ahead | None = None,
    ) -> None:
        self._ahead = ahead or Ahead(reviewer, processes=1)
        self._reviewer, self._targets = reviewer, targets
        self._calls = {str(Target.parse(target)): call for target, call in calls.items()}
        for target in map(Target.parse, calls):
            if all(_lacks(revision, target) for revision in reviewer.revisions):
                raise UnknownTarget(f"a call is given for {target}, which neither revision has")
        self._candidates = [] if targets else reviewer.affected.candidates()
        self._edited = len(targets) or sum(item.is_edited_class for item in self._candidates)
        self._total = len(targets) or min(len(self._candidates), self._edited + others)
        self._done = 0
        self._models: list[ModelReview] = []
        self._holders: dict[str, Both[set[str]]] = {}
        self._reached: set[str] = set()

    @property
    def is_finished(self) -> bool:
        """Whether no outcome is left, and there is no witness to look for."""
        models = () if self._targets else self._models
        return self._done == self._total and not any(map(self._reviewer.witness_calls, models))

    def outcomes(
        self, progress: Progress | None = None, stops_at_news: bool = False
    ) -> Iterator[Outcome]:
        for index in range(self._total):
            if stops_at_news and index >= self._edited and any(map(has_news, self._models)):
                return
            target = self._targets[index] if self._targets else self._candidates[index].target
            if progress:
                progress(index, self._total, target)
            call = self._calls.get(str(Target.parse(target)))
            outcome = (
                self._reviewer.named(target, call)
                if self._targets
                else self._ahead.listed(
                    self._candidates[index], call, self._candidates[index + 1 : self._total]
                )
            )
            self._done += 1
            if outcome:
                yield self._kept(outcome)

    def witnesses(self) -> Iterator[Outcome]:
        for model in [] if self._targets else list(self._models):
            witness = self._reviewer.witness(model)
            if witness and witness.model.target not in self._holders:
                yield self._kept(witness)

    def review(self) -> Review:
        base, head = (revision.source.snapshot for revision in self._reviewer.revisions)
        models = [_with_holders(model, self._holders) for model in self._models]
        left = self._candidates[self._done :]
        models += (waiting(item) for item in left if item.target not in self._holders)
        files = [
            ChangedFile(path, base.files.get(path), head.files.get(path))
            for path in sorted(self._reviewer.changed)
        ]
        said = {note for model in models for note in model.notes}
        reviewed = [model.target for model in models] + [
            f"{model.weights.file}:{model.weights.call}" for model in models if model.weights
        ]
        remarks = self._reviewer.affected.notes(None if self._targets else reviewed, self._reached)
        notes = [note for note in remarks if note not in said]
        return Review(base=base.label, head=head.label, models=models, files=files, notes=notes)

    def _kept(self, outcome: Outcome) -> Outcome:
        self._models.append(outcome.model)
        self._holders[outcome.model.target] = outcome.holds
        self._reached |= outcome.reached
        return outcome


def _lacks(revision: Revision, target: Target) -> bool:
    try:
        target.definition(revision.index)
    except (UnknownTarget, UnreadableFile) as error:
        return isinstance(error, UnknownTarget)
    return False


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
