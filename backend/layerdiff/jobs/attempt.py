"""What a job's code is given."""

import time

from sqlalchemy import Update, update

from layerdiff.portal.portal import Portal
from layerdiff.store.tables.jobs import JobRow, JobState
from layerdiff.store.tables.projects import ProjectRow

_REPORT_SECONDS = 0.25


class Superseded(Exception):
    """The job is no longer this worker's: it was handed on, or its project was removed."""


class Attempt:
    """One run of a job. A job whose worker dies runs again from its start."""

    def __init__(self, portal: Portal, job: JobRow, project: ProjectRow) -> None:
        self.portal = portal
        self.job = job
        self.project = project
        """As it was when the attempt began."""
        self._step = ""
        self._reported_at = 0.0

    def report(self, step: str, done: int | None = None, total: int | None = None) -> None:
        """Shows progress. Cheap enough to call for each item, but not inside a transaction."""
        if step == self._step and time.monotonic() < self._reported_at + _REPORT_SECONDS:
            return
        self._step, self._reported_at = step, time.monotonic()
        with self.portal.store.begin() as session:
            if not session.scalar(self.update(step=step, done=done, total=total)):
                raise Superseded

    def update(self, **values: object) -> Update:
        """Changes the job's row and returns it, unless the attempt is superseded."""
        job = self.job
        own = update(JobRow).filter_by(id=job.id, worker=job.worker, attempts=job.attempts)
        return own.filter_by(state=JobState.RUNNING).values(**values).returning(JobRow)
