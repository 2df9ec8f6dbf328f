"""Asks for the jobs that nobody else would."""

from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from layerdiff.jobs.kinds import KINDS
from layerdiff.jobs.queue import submit
from layerdiff.store.columns import now
from layerdiff.store.tables.jobs import PollRow
from layerdiff.store.tables.projects import ProjectRow
from layerdiff.store.upserts import upsert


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
