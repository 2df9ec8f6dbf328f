"""Brings a live graph to the tip of its branch. What it finds is saved at once, or not at all."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Update, select, update
from sqlalchemy.orm import Session

from layerdiff.export.phrases import inert
from layerdiff.live import computations
from layerdiff.live.branches import tip_of
from layerdiff.live.drawings import ENGINE, drawn_columns, read_drawing, write_drawing
from layerdiff.live.findings import Finding
from layerdiff.live.subjects import Drawing, Redrawn, Subject
from layerdiff.live.walking import Walker, record
from layerdiff.portal.portal import Portal
from layerdiff.snapshots.repository import Repository
from layerdiff.store.columns import now
from layerdiff.store.tables.live import EntryKind, LiveEntryRow, LiveGraphRow

PUSH_COMMITS = 50
"""The most new commits that are read before the graph is drawn, each for a revision of its own."""

Report = Callable[[int | None, int | None], None]
"""Gets how many commits are read, and of how many."""


def is_behind(live: LiveGraphRow, tip: str | None) -> bool:
    seen = live.tip if live.has_branch else None
    return tip != seen or (live.engine != ENGINE and live.problem is None)


def bring_up_to_date(
    portal: Portal, root: Path, live: LiveGraphRow, report: Report, retries: bool
) -> None:
    """With `retries`, a tip that could not be drawn is tried again."""
    tip = tip_of(Repository(root), live.branch)
    if not (is_behind(live, tip) or (retries and live.problem)):
        return
    with portal.store.begin() as session:
        if tip is None:
            gone = f"the branch {live.branch} no longer exists"
            session.execute(_unchanged(live).values(has_branch=False, problem=gone))
            return
        earlier = read_drawing(session, live.id)
    if earlier is None:
        return  # It is no longer followed.
    report(None, None)
    move = _Move(
        Walker(portal.pool, Subject(root, live.model, live.first_call), tip), live, earlier
    )
    if live.tip in move.line[-1 - PUSH_COMMITS :]:
        move.step_by_step(report)
    else:
        move.at_once(portal.settings.history_commits)
    with portal.store.begin() as session:
        move.save(session)


def _unchanged(live: LiveGraphRow) -> Update:
    return update(LiveGraphRow).filter_by(id=live.id, tip=live.tip, revision=live.revision)


class _Entry(NamedTuple):
    finding: Finding
    depth: int
    is_revision: bool


class _Move:
    """Of a branch, from where it was last seen to where it is."""

    def __init__(self, walker: Walker, live: LiveGraphRow, earlier: Drawing) -> None:
        self._walker = walker
        self._live = live
        self._earlier = earlier
        self.line = walker.line
        self._entries: list[_Entry] = []
        self._redrawn: Redrawn | None = None
        self._problem: str | None = None
        self._history: dict[str, object] = {}

    def step_by_step(self, report: Report) -> None:
        line, good = self.line, self._live.commit
        depths = range(line.index(self._live.tip) + 1, len(line))
        if not depths:
            finding = self._redraw(line[-1])
            if finding.is_different and not finding.problem:
                self._entries.append(
                    _Entry(replace(finding, kind=EntryKind.JUMP), depths.start - 1, True)
                )
            return
        for finding, depth, reached in self._walker.walk(depths):
            report(depth - depths.start, len(depths))
            # After a commit that could not be drawn, what counts is the last one that could.
            verdict = finding
            if good != line[depth - 1] and not finding.problem:
                verdict = self._compare(good, line[depth])
            self._problem = verdict.problem
            is_revision = verdict.is_different and not verdict.problem
            if finding.kind or is_revision:
                self._entries.append(
                    _Entry(finding if finding.kind else verdict, depth, is_revision)
                )
            good = good if verdict.problem else line[reached]
        if good != self._live.commit and self._redraw(good).problem:
            self._entries = [entry._replace(is_revision=False) for entry in self._entries]

    def at_once(self, limit: int) -> None:
        """Compares the two ends, and leaves the commits between them to the history's job."""
        live, line = self._live, self.line
        repository = Repository(self._walker.subject.root)
        old = repository.first_parents(live.tip)[::-1] if repository.find_commit(live.tip) else []
        shared = sum(one == other for one, other in zip(old, line, strict=False))
        if live.tip in line:
            cause = f"{len(line) - shared} commits arrived at once, which passes the limit of "
            cause += f"{PUSH_COMMITS} that get revisions of their own"
        elif old and repository.descends_from(line[-1], live.tip):
            cause = f"{live.branch} was moved to a merge that has it as a second parent"
        else:
            cause = f"{live.branch} was force-pushed"
        finding = self._redraw(line[-1])
        effect = finding.summary or finding.problem or "The model is the same"
        jump = replace(finding, kind=EntryKind.JUMP, summary=f"{cause}. {effect}")
        self._entries.append(_Entry(jump, len(line) - 1, jump.is_different and not jump.problem))
        was_read = live.unread_from <= live.unread_to
        wanted = max(0, min(shared - 1, len(line) if was_read else live.unread_to))
        floor = max(wanted, len(line) - 1 - limit)
        self._history = {
            "unread_from": len(line) - 1,
            "unread_to": floor,
            "is_history_cut": floor > wanted or (live.is_history_cut and floor > 0),
        }

    def _compare(self, good: str, commit: str) -> Finding:
        base = self._earlier if good == self._earlier.commit else good
        found = self._walker.ask(computations.compare, base, commit)
        return self._walker.failure(good, commit, found) if isinstance(found, str) else found

    def _redraw(self, commit: str) -> Finding:
        redrawn = self._walker.ask(computations.redraw, self._earlier, commit)
        if isinstance(redrawn, str):
            redrawn = Redrawn(self._walker.failure(self._earlier.commit, commit, redrawn), None)
        self._redrawn = redrawn
        self._problem = self._problem or redrawn.finding.problem
        return redrawn.finding

    def save(self, session: Session) -> None:
        live, redrawn = self._live, self._redrawn
        problem = self._problem and inert(self._problem)  # It may quote the repository's text.
        values = {"tip": self.line[-1], "has_branch": True, "problem": problem}
        saving = _unchanged(live).values(**values, **self._history)
        if redrawn and redrawn.drawing:
            saving = saving.values(**drawn_columns(redrawn, live.first_call))
        if advance := sum(entry.is_revision for entry in self._entries):
            saving = saving.values(revision=live.revision + advance, revised_at=now())
        if not session.scalar(saving.returning(LiveGraphRow.id)):
            return
        if redrawn and redrawn.drawing:
            write_drawing(session, live.id, redrawn.drawing)
        # After an amend or a rebase, the jump stands for the commit that began the revision.
        is_orphaned = live.revision in self._drop_rewritten(session)
        revision = live.revision
        for finding, depth, is_revision in self._entries:
            revision += is_revision
            begun = revision if is_revision or is_orphaned else None
            record(session, live.id, finding, depth, begun)

    def _drop_rewritten(self, session: Session) -> list[int | None]:
        """Entries for commits that have left the branch, and a jump that another replaces.

        Gives the revisions that they began.
        """
        jumps = [entry.depth for entry in self._entries if entry.finding.kind is EntryKind.JUMP]
        if not jumps:
            return []
        dropped = []
        own = select(LiveEntryRow).filter_by(live_graph_id=self._live.id)
        for entry in session.scalars(own).all():
            is_on_branch = self.line[entry.depth : entry.depth + 1] == [entry.head]
            if not is_on_branch or (entry.is_jump and entry.depth in jumps):
                session.delete(entry)
                dropped.append(entry.revision)
        session.flush()
        return dropped
