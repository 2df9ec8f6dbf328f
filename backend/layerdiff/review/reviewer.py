"""Gives one model its status, changes and picture."""

from collections.abc import Callable
from dataclasses import dataclass

from layerdiff.errors import UnknownTarget, UnreadableFile
from layerdiff.graph.changes import ModelReview, ModelStatus, Status
from layerdiff.graph.diagram import Diagram
from layerdiff.graph.records import Note
from layerdiff.projection.publish import publish
from layerdiff.projection.targets import Target
from layerdiff.review.affected import Affected, Candidate
from layerdiff.review.comparison import Comparison, compare, read_side
from layerdiff.review.diagram import draw, draw_lone, overlay
from layerdiff.review.sides import Both, Revision, Side
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.impact import changed_paths, definition_at
from layerdiff.source.index import Indexing


@dataclass
class Outcome:
    model: ModelReview
    draw: Callable[[], Diagram]
    """Most reviews need no picture, so it is made on request."""


class Reviewer:
    def __init__(self, base: Snapshot, head: Snapshot, indexing: Indexing | None = None) -> None:
        self.changed = frozenset(changed_paths(base.files, head.files))
        self.revisions = Both(*(Revision(side, self.changed, indexing) for side in (base, head)))
        self.affected = Affected(Both(*(revision.dependencies for revision in self.revisions)))

    def named(self, text: str) -> Outcome:
        """A model that the user asks for, by its name on either side."""
        target = Target.parse(text)
        key, is_edited = f"{target.path}:{target.name}", target.path in self.changed
        is_edited = is_edited and self.affected.is_edited(key)
        candidate = Candidate(str(target), is_edited=is_edited)
        if is_edited and not all(definition_at(side.index, key) for side in self.revisions):
            for new, old in self.affected.renames.items():
                if str(target) in (new, old):
                    candidate = Candidate(new, old, is_edited=True)
        return self.review(candidate)

    def review(self, candidate: Candidate) -> Outcome:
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

        def outcome(
            status: ModelStatus,
            picture: Callable[[], Diagram],
            comparison: Comparison | None = None,
        ) -> Outcome:
            notes = self._notes(sides, unreadable)
            model = ModelReview(
                target=candidate.target,
                status=status,
                renamed_from=candidate.renamed_from,
                edited=candidate.is_edited,
                complete=not notes,
                changes=comparison.changes if comparison else [],
                notes=notes,
            )
            return Outcome(model, picture)

        # What a broken file would have held looks removed, so nothing is compared across it.
        if errors or (len(sides) == 2 and any(note.file in self.changed for note in unreadable)):
            return outcome(
                ModelStatus.INCOMPLETE,
                lambda: draw(publish(sides[0].trace)) if sides else Diagram(tiles=[], links=[]),
            )
        if len(sides) == 1:
            status = Status.ADDED if sides[0] is read[1] else Status.REMOVED
            return outcome(ModelStatus(status), lambda: draw_lone(publish(sides[0].trace), status))
        comparison = compare(Both(*sides), targets)
        comparison.changes += [
            patch.as_change() for patch in self.affected.patches if patch.concerns(sides[1])
        ]
        return outcome(
            self._status(candidate, comparison), lambda: _picture(comparison), comparison
        )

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
        is_open = any(
            side.trace.coverage.is_dynamic or side.reach.unreadable for side in comparison.sides
        )
        if is_open:
            impact = self.affected.impact
            reached = comparison.sides.after.reach.definitions
            if impact.removed or impact.edited.keys() - reached.keys():
                return ModelStatus.INCOMPLETE
        return ModelStatus.UNCHANGED

    def _notes(self, sides: list[Side], unreadable: set[Note]) -> list[Note]:
        """Changed files first. A note that both sides make appears once, at its newer line."""
        notes = {*unreadable, *sides[-1].trace.notes} if sides else set(unreadable)
        said = {(note.file, note.message) for note in notes}
        notes.update(
            note
            for side in sides
            for note in side.trace.notes
            if (note.file, note.message) not in said
        )
        return sorted(notes, key=lambda note: (note.file not in self.changed, note))


def _picture(comparison: Comparison) -> Diagram:
    before, after = (publish(side.trace) for side in comparison.sides)
    return overlay(
        Both(before, after), comparison.node_pairs, comparison.statuses, comparison.changes
    )
