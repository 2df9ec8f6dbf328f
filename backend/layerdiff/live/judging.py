"""Asks the review engine what became of a followed model between two snapshots."""

from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from layerdiff.errors import UnknownTarget, UnreadableFile
from layerdiff.graph.changes import ModelReview, ModelStatus, Status
from layerdiff.live.findings import Finding, call_of, summary_of, with_review
from layerdiff.live.subjects import Subject
from layerdiff.projection import project
from layerdiff.projection.targets import Target
from layerdiff.review.comparison import read_side
from layerdiff.review.patches import edited_patches
from layerdiff.review.reviewer import Outcome, Reviewer
from layerdiff.review.sides import Revision
from layerdiff.review.wiring import is_rewired
from layerdiff.snapshots.history import Commit
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.codebase import Codebase
from layerdiff.store.tables.live import EntryKind


class Judgement:
    def __init__(self, subject: Subject, base: Snapshot, head: Snapshot, commit: Commit) -> None:
        self._subject = subject
        self._sides = base, head
        self._blank = Finding(base=base.label, commit=commit)
        self._target = Target.parse(subject.model)
        self._reviewer = Reviewer(base, head)
        # Sought apart, as that opens every edited file, and `consulted` would hold them all.
        apart = Codebase(base), Codebase(head)
        self._reviewer.affected.patches = list(edited_patches(*apart))
        self._reviewer.affected.is_rewired = is_rewired(*apart)
        self.outcome: Outcome | None = None
        """None if neither side has the model."""
        self._absence = ""
        try:
            self.outcome = self._reviewer.named(subject.model)
        except (UnknownTarget, UnreadableFile) as refusal:
            self._absence = str(refusal)
        self._keep_to_the_call()

    def _keep_to_the_call(self) -> None:
        """Counts compare only if one call gives them. The review's own serves where that fails."""
        call = self._subject.call
        if not (call and self.outcome) or self._target.is_configured:
            return
        weights = self.outcome.model.weights
        if weights is None or call_of(weights) != call:
            with suppress(UnknownTarget):
                outcome = self._reviewer.named(self._subject.model, call)
                if outcome.model.weights and outcome.model.weights.complete:
                    self.outcome, self._blank = outcome, replace(self._blank, is_call_given=True)

    @property
    def consulted(self) -> set[str]:
        """The files whose content had a part in it."""
        codebases = (
            each for side in self._reviewer.revisions for each in (side.source, side.index)
        )
        return {path for codebase in codebases for path in codebase.consulted}

    def contents(self, shown: set[str]) -> dict[str, bytes]:
        """Of those files of the new side, and of all that were parsed there."""
        after = self._reviewer.revisions.after
        return {
            path: after.source.content(path)
            for path in after.source.snapshot.files
            if path in shown or after.source.is_loaded(path) or after.index.is_loaded(path)
        }

    @cached_property
    def faults(self) -> tuple[str | None, str | None]:
        """For each side, the file that does not parse and so keeps them from being compared."""
        if self.outcome and self.outcome.model.status is not ModelStatus.INCOMPLETE:
            return None, None
        before, after = map(self._fault, self._reviewer.revisions)
        return before, after

    def _fault(self, revision: Revision) -> str | None:
        try:
            notes = read_side(revision, self._target, forward=False).reach.unreadable
        except UnreadableFile as error:
            return str(error)
        except UnknownTarget:
            return None
        edited = sorted(note for note in notes if note.file in self._reviewer.changed)
        return next((f"{note.file}:{note.line}: {note.message}" for note in edited), None)

    def finding(self) -> Finding:
        before, after = self.faults
        if after:
            # Only the commit that broke it is news.
            kind = None if before else EntryKind.UNREADABLE
            return replace(self._blank, kind=kind, summary=after, problem=after)
        if self.outcome is None:
            return replace(self._blank, problem=self._absence)
        model = self.outcome.model
        if before:
            summary = f"Not compared, as the commit before cannot be read: {before}"
            return replace(self._blank, kind=EntryKind.UNREADABLE, summary=summary)
        finding = with_review(self._verdict(model), model)
        if model.weights and (failure := model.weights.failure_after):
            said = f"{model.weights.call} does not construct: {failure.file}:{failure.line}: "
            said += failure.message
            finding = replace(finding, summary="; ".join(filter(None, [finding.summary, said])))
            if self._target.is_configured:
                finding = replace(finding, problem=finding.problem or said)
        return finding

    def _verdict(self, model: ModelReview) -> Finding:
        def found(kind: EntryKind, summary: str, is_different: bool = True) -> Finding:
            return replace(self._blank, kind=kind, summary=summary, is_different=is_different)

        name = self._target.name
        if model.target != self._subject.model or model.status is ModelStatus.REMOVED:
            fate = f"renamed to {model.target}" if model.renamed_from else "removed or renamed"
            gone = found(EntryKind.REMOVED, f"{name} was {fate}", False)
            return replace(gone, problem=gone.summary)
        if model.status in (ModelStatus.ADDED, ModelStatus.RENAMED):
            fate = f"renamed from {model.renamed_from}" if model.renamed_from else "added"
            return found(EntryKind.ADDED, f"{name} was {fate}")
        if any(change.status is not Status.UNRESOLVED for change in model.changes):
            return found(EntryKind.CHANGED, summary_of(model.changes))
        if model.changes:
            return found(EntryKind.UNRESOLVED, summary_of(model.changes), self._differs(model))
        is_failing = model.weights and model.weights.failure_after
        if model.status is ModelStatus.INCOMPLETE and not is_failing:
            summary = "No change confirmed, and none ruled out"
            return found(EntryKind.UNRESOLVED, summary, self._differs(model))
        return self._blank

    def _differs(self, model: ModelReview) -> bool:
        weights = model.weights
        if weights and (weights.keys_added or weights.keys_removed or weights.keys_reshaped):
            return True
        old, new = (project(side, self._subject.model) for side in self._sides)
        nowhere = {"span": None, "call_span": None}
        before, after = ([replace(node, **nowhere) for node in each.nodes] for each in (old, new))
        return (before, old.edges) != (after, new.edges)
