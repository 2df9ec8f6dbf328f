"""Runs one job, and records how it ended."""

import logging
import time

from sqlalchemy import update

from layerdiff.errors import Refusal
from layerdiff.export.phrases import inert
from layerdiff.jobs.attempt import Attempt, Superseded
from layerdiff.jobs.kinds import KINDS
from layerdiff.jobs.queue import IS_UNFINISHED, prune
from layerdiff.operations import metrics
from layerdiff.operations.context import labelled
from layerdiff.operations.faults import Fault
from layerdiff.portal.portal import Portal
from layerdiff.portal.refusals import WorkerCrashed
from layerdiff.store.columns import now
from layerdiff.store.tables.jobs import JobRow, JobState
from layerdiff.store.tables.projects import ProjectRow

MAX_ATTEMPTS = 3

_log = logging.getLogger(__name__)


def run_job(portal: Portal, job_id: str, worker: str) -> None:
    """Does nothing for a job that has ended or is gone."""
    attempt = _start(portal, job_id, worker)
    if attempt is None:
        return
    kind, started = attempt.job.kind, time.monotonic()
    with labelled(job_id=job_id, kind=kind, project=attempt.project.name):
        _log.info("job started", extra={"attempt": attempt.job.attempts})
        outcome, refusal = _run(attempt)
        seconds = time.monotonic() - started
        metrics.JOB_SECONDS.labels(kind, outcome).observe(seconds)
        cause = {"error": refusal.code} if refusal else {}
        _log.info("job %s", outcome, extra={"seconds": round(seconds, 3), **cause})


def _run(attempt: Attempt) -> tuple[str, Refusal | None]:
    try:
        if attempt.job.attempts > MAX_ATTEMPTS:
            raise WorkerCrashed(f"given up, as {MAX_ATTEMPTS} workers died while they ran this job")
        KINDS[attempt.job.kind].run(attempt)
    except Superseded:
        pass
    except Refusal as refusal:
        if _finish(attempt, refusal):
            return JobState.FAILED, refusal
    except Exception:
        # A write for a project that was removed meanwhile fails too, and is no fault.
        if _finish(attempt, fault := Fault.masked()):
            _log.exception("a fault ended the job")
            return JobState.FAILED, fault
    else:
        if _finish(attempt, None):
            return JobState.SUCCEEDED, None
    return "superseded", None


def _start(portal: Portal, job_id: str, worker: str) -> Attempt | None:
    claim = (
        update(JobRow)
        .where(JobRow.id == job_id, IS_UNFINISHED)
        .values(state=JobState.RUNNING, request=None, attempts=JobRow.attempts + 1)
        .values(worker=worker, started_at=now(), seen_at=now(), step=None, done=None, total=None)
    )
    with portal.store.begin() as session:
        job = session.scalar(claim.returning(JobRow))
        return job and Attempt(portal, job, session.get_one(ProjectRow, job.project_id))


def _finish(attempt: Attempt, refusal: Refusal | None) -> bool:
    """False if the attempt is superseded."""
    ending = attempt.update(
        state=JobState.FAILED if refusal else JobState.SUCCEEDED,
        error=refusal and inert(str(refusal)),
        error_code=refusal and refusal.code,
        finished_at=now(),
    )
    with attempt.portal.store.begin() as session:
        job = session.scalar(ending.values(step=None, done=None, total=None))
        if job:
            prune(session, job)
    return job is not None
