"""Gives one model its status, changes and picture."""

from collections.abc import Callable, Sequence

import msgspec

from layerdiff.errors import UnknownTarget, UnreadableFile
from layerdiff.graph.changes import Change, ModelReview, ModelStatus, Status
from layerdiff.graph.diagram import Diagram
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Note
from layerdiff.graph.weights import CallOrigin, Verdict, WeightsChange
from layerdiff.projection.publish import publish
from layerdiff.projection.targets import Target
from layerdiff.review.affected import Affected, Candidate
from layerdiff.review.both import Both
from layerdiff.review.builds import Build, classes_within
from layerdiff.review.call_changes import add_call_changes, is_call_edited, unexplained_change
from layerdiff.review.calls import Call, typed_call
from layerdiff.review.checkpoints import in_doubt, not_built, weights_change
from layerdiff.review.choice import Built, Chooser
from layerdiff.review.comparison import Comparison, compare, read_side
from layerdiff.review.diagram import draw_lone, draw_side, overlay
from layerdiff.review.history import History
from layerdiff.review.reached import mark_reached
from layerdiff.review.sides import Revision, Side, merged_notes
from layerdiff.review.wiring import export_notes, files_in_scope
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.impact import changed_paths, definition_at
from layerdiff.source.index import Indexing

_ALLOWANCE = 5_000
"""The modules that a review builds unasked. Edited classes and listed targets are always built."""


class Outcome(msgspec.Struct):
    model: ModelReview
    draw: Callable[[], Diagram]
    """Most reviews need no picture, so it is made on request."""
    holds: Both[set[str]]
    """The keys of the classes that complete weights hold an instance of."""
    reached: frozenset[str] = frozenset()
    """The keys of the definitions in changed files that it was found to depend on."""
    stands_alone: bool = False
    """Whether asking for the model by name, with no call, is known to give the same."""


class Reviewer:
    def __init__(self, base: Snapshot, head: Snapshot, indexing: Indexing | None = None) -> None:
        self.changed = frozenset(changed_paths(base.files, head.files))
        self.revisions = Both(*(Revision(side, self.changed, indexing) for side in (base, head)))
        self.affected = Affected(self.revisions)
        self.chooser = Chooser(self.revisions, self.affected)

    @property
    def history(self) -> History:
        return self.chooser.history

    @property
    def is_spent(self) -> bool:
        return self.history.spent > _ALLOWANCE

    def named(self, text: str, call: str | None = None) -> Outcome:
        """A model that the user asks for, by its name on either side."""
        outcome = self.review(self._candidate(text), call)
        weights = outcome.model.weights
        if weights and weights.origin is CallOrigin.GIVEN and weights.failure_after:
            typed = Target.parse(f"{weights.file}:{weights.call}")
            is_mistyped = not any(side.defines(typed) for side in self.revisions)
            if is_mistyped and "NameError" in weights.failure_after.message:
                cause = weights.failure_after.message.rpartition(": ")[2]
                raise UnknownTarget(f"{typed} cannot be read: {cause} in {typed.path}")
        return outcome

    def _candidate(self, text: str) -> Candidate:
        target = Target.parse(text)
        key = f"{target.path}:{target.name}"
        is_edited = self.affected.is_edited(key)
        candidate = Candidate(str(target), is_edited=is_edited)
        is_new = is_edited and not all(definition_at(side.index, key) for side in self.revisions)
        if is_new or (target.is_configured and self.affected.replaced):
            for new, old in self.affected.renames.items():
                if str(target) in (new, old):
                    candidate = Candidate(new, old, is_edited=is_edited)
        return candidate

    def listed(
        self, candidate: Candidate, call: str | None, is_due: bool = False
    ) -> Outcome | None:
        """A model that the review found itself. None for a call that turns out to build none."""
        is_spent = self.is_spent and not is_due
        if is_spent and candidate.origin is CallOrigin.FACTORY and not self._is_removed(candidate):
            return Outcome(waiting(candidate), _no_picture, Both(set(), set()))
        is_spent, ruled = is_spent and not (candidate.is_edited or call), len(self.history.rulings)
        try:
            outcome = self.review(candidate, call, is_spent)
        except (UnknownTarget, UnreadableFile):
            if candidate.origin is CallOrigin.GIVEN:
                raise
            return None
        has_skipped = any(ruling.is_ruled_out for ruling in self.history.rulings[ruled:])
        is_plain = not (call or is_spent or has_skipped)
        outcome.stands_alone = is_plain and candidate == self._candidate(candidate.target)
        return outcome

    def _is_removed(self, factory: Candidate) -> bool:
        """That breaks its checkpoints for certain, which no allowance may hide."""
        return factory.target.removesuffix("()") in self.affected.impact.removed

    def witness(self, model: ModelReview) -> Outcome | None:
        """A factory whose checkpoints an edit breaks, though those of the class's own call load."""
        for call in self.witness_calls(model):
            if self.is_spent:
                break
            other = weights_change(self.chooser.alone(call))
            is_broken = other.failure_after and not other.failure_before
            if is_broken or other.verdict in (Verdict.FAILS, Verdict.DIFFERS):
                return self.listed(Candidate(str(call.target), origin=call.origin), None, True)
        return None

    def witness_calls(self, model: ModelReview) -> list[Call]:
        weights, target = model.weights, Target.parse(model.target)
        if weights is None or weights.verdict is not Verdict.LOADS or target.is_configured:
            return []
        calls = (
            self.chooser.factories_of(target) if any(map(_may_touch_weights, model.changes)) else ()
        )
        return [call for call in calls if str(call.target) != f"{weights.file}:{weights.call}"]

    def review(
        self, candidate: Candidate, call: str | None = None, is_spent: bool = False
    ) -> Outcome:
        targets = Both(
            *map(Target.parse, (candidate.renamed_from or candidate.target, candidate.target))
        )
        read = [self._read(*pair) for pair in zip(self.revisions, targets, strict=True)]
        sides = [side for side in read if isinstance(side, Side)]
        errors = [side for side in read if isinstance(side, UnreadableFile)]
        if (
            isinstance(read[1], Exception)
            and not sides
            and (not errors or targets.after.path not in self.changed)
        ):
            raise errors[0] if errors else read[1]
        unreadable = {Note(error.file, error.line, error.reason) for error in errors}
        unreadable.update(*(side.reach.unreadable for side in sides))
        built: Built | None = None
        weights: WeightsChange | None = None

        def outcome(
            status: ModelStatus,
            picture: Callable[[], Diagram],
            changes: Sequence[Change] = (),
        ) -> Outcome:
            failure = weights.failure_after if weights else None
            notes = self._notes(sides, unreadable)
            if status is ModelStatus.UNCHANGED and (doubts := self._export_doubts(sides[-1])):
                status, notes = ModelStatus.INCOMPLETE, [*doubts, *notes]
            if failure and status is ModelStatus.UNCHANGED:
                status, notes = ModelStatus.INCOMPLETE, notes or [failure]
            model = ModelReview(
                target=candidate.target,
                status=status,
                renamed_from=candidate.renamed_from,
                edited=candidate.is_edited,
                complete=not notes,
                changes=list(changes),
                weights=weights,
                notes=notes,
            )
            reached = (key for side in sides for key in side.reach.definitions)
            edited = frozenset(key for key in reached if key.rpartition(":")[0] in self.changed)
            return Outcome(model, picture, _held_classes(built), edited)

        # What a broken file would have held looks removed, so nothing is compared across it.
        if errors or (len(sides) == 2 and any(note.file in self.changed for note in unreadable)):
            return outcome(
                ModelStatus.INCOMPLETE,
                lambda: (
                    draw_side(publish(sides[0].trace), sides[0] is read[1])
                    if sides
                    else _no_picture()
                ),
            )
        present = Both(*(side if isinstance(side, Side) else None for side in read))
        first = (
            self.chooser.first(present) if is_spent and not targets.after.is_configured else None
        )
        if first and not is_call_edited(first.target, present, self.affected):
            weights = not_built(first)
        elif built := self._built(candidate, present, call):
            weights = weights_change(built)
            if len(sides) == 2:
                doubts = [*self._export_doubts(sides[1]), *self._import_doubts(built)]
                weights = in_doubt(weights, doubts)
        if len(sides) == 1:
            fate = Status.ADDED if present.after else Status.REMOVED
            return outcome(ModelStatus(fate), lambda: draw_lone(publish(sides[0].trace), fate))
        comparison = compare(Both(*sides))
        comparison.changes += [
            patch.as_change() for patch in self.affected.patches if patch.concerns(sides[1])
        ]
        if built and weights:
            self._complete(comparison, built, weights, candidate)
        status = self._status(candidate, comparison)
        return outcome(status, lambda: _picture(comparison), comparison.changes)

    def _built(
        self, candidate: Candidate, sides: Both[Side | None], call: str | None
    ) -> Built | None:
        target = Target.parse(candidate.target)
        if target.is_configured:
            builds = (Build.of(side) if side else None for side in sides)
            built = Built(candidate.origin, Both(*builds))
            self.history.spent += 2 * sum(item.cost for item in built.present)  # With `forward`.
            return built
        if call and call.strip():
            return self.chooser.given(sides, typed_call(target, call.strip()))
        return self.chooser.found(sides)

    def _complete(
        self, comparison: Comparison, built: Built, weights: WeightsChange, candidate: Candidate
    ) -> None:
        """Adds what the model's call shows to its changes."""
        sides = comparison.sides
        if not sides.after.target.is_configured:
            add_call_changes(comparison, built, weights, self.affected)
        changes = comparison.changes or list(unexplained_change(weights, sides))
        comparison.changes = mark_reached(changes, sides, built, candidate.is_edited)

    def _read(self, revision: Revision, target: Target) -> Side | UnknownTarget | UnreadableFile:
        try:
            return read_side(revision, target)
        except (UnknownTarget, UnreadableFile) as error:
            return error

    def _status(self, candidate: Candidate, comparison: Comparison) -> ModelStatus:
        if candidate.renamed_from:
            return ModelStatus.RENAMED
        if comparison.changes:
            return ModelStatus.CHANGED
        if any(side.may_reach_more for side in comparison.sides):
            impact = self.affected.impact
            reached = comparison.sides.after.reach.definitions
            is_refilled = any(item.registry.key in reached for item in self.affected.refills)
            if is_refilled or impact.removed or impact.edited.keys() - reached.keys():
                return ModelStatus.INCOMPLETE
        return ModelStatus.UNCHANGED

    def _export_doubts(self, side: Side) -> list[Note]:
        paths = sorted(self.changed & files_in_scope(side))
        return list(export_notes(self.affected.base, self.affected.head, paths))

    def _import_doubts(self, built: Built) -> list[Note]:
        """A build takes every file that fills a registry as imported, which an edit may undo."""
        sides = (item.side for item in built.present if item.side)
        names = {name for side in sides for name in side.trace.coverage.registries}
        moved = self.affected.moved_imports if names else ()
        return [item.note for item in moved if item.note and item.registry.name in names]

    def _notes(self, sides: list[Side], unreadable: set[Note]) -> list[Note]:
        """Changed files first."""
        old, new = (
            [note for side in sides if side.revision is revision for note in side.trace.notes]
            for revision in self.revisions
        )
        notes = merged_notes(old, {*unreadable, *new})
        return sorted(notes, key=lambda note: (note.file not in self.changed, note))


def waiting(candidate: Candidate) -> ModelReview:
    """A model that is listed and not compared."""
    return ModelReview(
        target=candidate.target,
        status=ModelStatus.AFFECTED,
        renamed_from=candidate.renamed_from,
        edited=candidate.is_edited,
        complete=False,
    )


def _may_touch_weights(change: Change) -> bool:
    is_in_forward = change.kind in (Kind.OPERATION, Kind.INPUT, Kind.OUTPUT)
    return not is_in_forward and change.status is not Status.INPUTS


def _no_picture() -> Diagram:
    return Diagram(tiles=[], links=[])


def _held_classes(built: Built | None) -> Both[set[str]]:
    builds = built.builds if built and built.is_complete else (None, None)
    sides = (item.side if item else None for item in builds)
    return Both(*(classes_within(side.trace) if side else set() for side in sides))


def _picture(comparison: Comparison) -> Diagram:
    before, after = (publish(side.trace) for side in comparison.sides)
    return overlay(
        Both(before, after), comparison.node_pairs, comparison.statuses, comparison.changes
    )
