"""Asking for jobs, and listing them."""

import hashlib

from sqlalchemy import and_, delete, select
from sqlalchemy.orm import Session

from layerdiff.portal.refusals import NotFound
from layerdiff.store.tables.jobs import JobKind, JobRow, JobState
from layerdiff.store.tables.projects import ProjectRow
from layerdiff.store.upserts import upsert

KEPT_JOBS = 100
"""Of each project's finished ones."""

IS_UNFINISHED = JobRow.state.in_([JobState.WAITING, JobState.RUNNING])
_NEWEST_FIRST = JobRow.created_at.desc(), JobRow.id


def submit(
    session: Session,
    project: ProjectRow,
    kind: JobKind,
    argument: str = "",
    *,
    is_routine: bool = False,
) -> JobRow:
    """The job that will do this: an equal one that has not started, or else a new one.

    Its row stays locked until the transaction ends, so the job sees all that was written with it.
    """
    # PostgreSQL cannot index a long text.
    digest = argument and hashlib.sha256(argument.encode()).hexdigest()
    statement = upsert(session, JobRow).values(
        project_id=project.id,
        kind=kind,
        argument=argument,
        is_routine=is_routine,
        request=f"{project.id} {kind} {digest}",
    )
    merged = statement.on_conflict_do_update(
        index_elements=[JobRow.request],
        set_={"is_routine": and_(JobRow.is_routine, statement.excluded.is_routine)},
    )
    return session.scalars(merged.returning(JobRow)).one()


def list_jobs(session: Session, project: ProjectRow) -> list[JobRow]:
    """Newest first."""
    jobs = select(JobRow).filter_by(project_id=project.id).order_by(*_NEWEST_FIRST)
    return list(session.scalars(jobs))


def find_job(session: Session, project: ProjectRow, job_id: str) -> JobRow:
    job = session.scalar(select(JobRow).filter_by(project_id=project.id, id=job_id))
    if job is None:
        raise NotFound(f"{project.name} has no job {job_id!r}; only recent ones are kept")
    return job


def prune(session: Session, ended: JobRow) -> None:
    """A routine job replaces those like it, so that polling does not fill the list."""
    finished = JobRow.project_id == ended.project_id, ~IS_UNFINISHED
    alike = delete(JobRow).filter_by(kind=ended.kind, argument=ended.argument, error=ended.error)
    session.execute(alike.where(*finished, JobRow.is_routine, JobRow.id != ended.id))
    old = select(JobRow.id).where(*finished).order_by(*_NEWEST_FIRST).offset(KEPT_JOBS)
    session.execute(delete(JobRow).where(JobRow.id.in_(old)))
