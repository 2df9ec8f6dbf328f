"""Asks for the jobs that nobody else would."""

from collections.abc import Hashable
from datetime import timedelta
from pathlib import Path

from cachetools import TTLCache
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from layerdiff.errors import Refusal
from layerdiff.jobs.kinds import KINDS
from layerdiff.jobs.queue import submit
from layerdiff.live.branches import tip_of
from layerdiff.live.updating import is_behind
from layerdiff.snapshots.repository import Repository
from layerdiff.store.columns import now
from layerdiff.store.database import Store
from layerdiff.store.tables.jobs import JobKind, PollRow
from layerdiff.store.tables.live import LiveGraphRow
from layerdiff.store.tables.projects import ProjectRow
from layerdiff.store.upserts import upsert


class FolderWatch:
    """Asks for a refresh when a followed branch of a local folder has moved."""

    def __init__(self, store: Store, retry_seconds: int) -> None:
        self._store = store
        self._asked: TTLCache[Hashable, bool] = TTLCache(10_000, retry_seconds)
        """So that a refresh that is slow, or fails, is not asked for at every look."""

    def look(self) -> None:
        followed = select(ProjectRow, LiveGraphRow).join(LiveGraphRow)
        with self._store.begin() as session:
            pairs = session.execute(followed.where(ProjectRow.folder.is_not(None))).all()
        for project, live in pairs:
            try:
                tip = tip_of(Repository(Path(str(project.folder))), live.branch)
            except Refusal:
                tip, is_due = "", project.problem is None
            else:
                is_due = is_behind(live, tip) or project.problem is not None
            state = live.id, live.drawn_at, live.tip, live.has_branch, project.problem, tip
            if is_due and state not in self._asked:
                self._asked[state] = True
                with self._store.begin() as session:
                    submit(session, project, JobKind.REFRESH, is_routine=True)


def poll_remotes(session: Session, seconds: int) -> None:
    """Each remote project is polled once in that time, however many workers call this."""
    cutoff = now() - timedelta(seconds=seconds)
    is_due = func.coalesce(PollRow.polled_at, ProjectRow.created_at) <= cutoff
    due = select(ProjectRow).outerjoin(PollRow).where(ProjectRow.folder.is_(None), is_due)
    # The lock keeps a project from being removed in between.
    locked = due.order_by(ProjectRow.id).with_for_update(of=ProjectRow, read=True, key_share=True)
    for project in session.scalars(locked).all():
        claim = upsert(session, PollRow).values(project_id=project.id, polled_at=now())
        claim = claim.on_conflict_do_update(
            index_elements=[PollRow.project_id],
            set_={"polled_at": now()},
            where=PollRow.polled_at <= cutoff,
        )
        if session.scalar(claim.returning(PollRow.project_id)):
            for name, kind in KINDS.items():
                if kind.is_polled(session, project):
                    submit(session, project, name, is_routine=True)
