"""Has DBOS share the jobs out among workers, and take them back from those that die.

The rows of the store are what counts. DBOS's queue is made to match them again and again, so a
crash between a write to one and a write to the other loses nothing.
"""

import logging
import threading
from datetime import UTC, datetime, timedelta

from dbos import (
    DBOS,
    DBOSPortableJSONSerializer,
    SetEnqueueOptions,
    SetWorkflowID,
    WorkflowStatus,
)
from sqlalchemy import Update, select, update

from layerdiff.jobs.queue import IS_UNFINISHED
from layerdiff.jobs.running import run_job
from layerdiff.portal.portal import Portal
from layerdiff.store.columns import new_id, now
from layerdiff.store.tables.jobs import JobKind, JobRow, JobState

JOBS_AT_ONCE = 8
"""In one worker, each for another project."""

CAPTURES_AT_ONCE = 2
"""Likewise. They take minutes, so they have a queue of their own, and hold up no other job."""

_QUEUE_SECONDS = 0.25
_HELD = "ENQUEUED", "PENDING"

_log = logging.getLogger(__name__)


class Dispatcher:
    """At most one in a process, as DBOS is global."""

    def __init__(self, portal: Portal) -> None:
        self._portal = portal
        self._id = new_id()
        self._is_closed = False
        self._running: set[str] = set()
        DBOS(
            config={
                "name": "layerdiff",
                "system_database_url": portal.store.url.render_as_string(hide_password=False),
                # By default it is a digest of the code, and an upgrade would strand what is queued.
                "application_version": "1",
                "executor_id": self._id,
                "serializer": DBOSPortableJSONSerializer(),
                "use_listen_notify": False,
                "sys_db_pool_size": 4,
                "log_level": "ERROR",
            }
        )

        # The job's row counts attempts, as DBOS would count an orderly stop among them.
        @DBOS.workflow(name="job", max_recovery_attempts=None)
        def workflow(job_id: str) -> None:
            self._run(job_id)

        self._workflow = workflow
        try:
            DBOS.launch()
            self._queue, self._captures = (
                DBOS.register_queue(
                    name,
                    worker_concurrency=at_once,
                    partition_concurrency=1,
                    polling_interval_sec=_QUEUE_SECONDS,
                )
                for name, at_once in (("jobs", JOBS_AT_ONCE), ("captures", CAPTURES_AT_ONCE))
            )
        except Exception:
            # DBOS takes a failed launch for done, and would skip that of the next dispatcher.
            DBOS.destroy(destroy_registry=True)
            self._is_closed = True
            raise

    def reconcile(self) -> None:
        """To be called often: it is also this worker's sign of life."""
        workflows = DBOS.list_workflows(load_input=False, load_output=False)
        held = {each.workflow_id: each for each in workflows if each.status in _HELD}
        if ended := [each.workflow_id for each in workflows if each.workflow_id not in held]:
            DBOS.delete_workflows(ended)
        with self._portal.store.begin() as session:
            jobs = session.scalars(select(JobRow).where(IS_UNFINISHED).order_by(JobRow.created_at))
            unfinished = {job.id: job for job in jobs}
            if any(job.worker == self._id for job in unfinished.values()):
                session.execute(self._update_own(seen_at=now()))
        for job in unfinished.values():
            if job.id not in held:
                queue = self._captures if job.kind is JobKind.CAPTURE else self._queue
                with SetWorkflowID(job.id), SetEnqueueOptions(queue_partition_key=job.project_id):
                    queue.enqueue(self._workflow, job.id)
        self._recover([each for each in held.values() if each.status == "PENDING"])

    def close(self, seconds: int) -> None:
        """Takes no more jobs, and hands back those that do not end in that time."""
        wait = seconds if self._running else 0
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=wait)
        self._is_closed = True
        back = self._update_own(state=JobState.WAITING, attempts=JobRow.attempts - 1, seen_at=None)
        with self._portal.store.begin() as session:
            handed = session.scalars(back.returning(JobRow.id)).all()
        for job_id in handed:
            _log.info("job handed back", extra={"job_id": job_id})

    def _update_own(self, **values: object) -> Update:
        return update(JobRow).filter_by(worker=self._id, state=JobState.RUNNING).values(**values)

    def _recover(self, taken: list[WorkflowStatus]) -> None:
        cutoff = now() - timedelta(seconds=self._portal.settings.takeover_seconds)
        alive = {self._id}
        with self._portal.store.begin() as session:
            for workflow in taken:
                seen_at = _last_seen(workflow, session.get(JobRow, workflow.workflow_id))
                if seen_at and seen_at > cutoff:
                    alive.add(str(workflow.executor_id))
        if dead := {str(workflow.executor_id) for workflow in taken} - alive:
            _log.info("freeing the jobs of stopped workers", extra={"workers": len(dead)})
            DBOS.recover_workflows(sorted(dead))

    def _run(self, job_id: str) -> None:
        # Python's exit waits for DBOS's threads, and a stalled fetch cannot be interrupted.
        job = threading.Thread(target=run_job, args=[self._portal, job_id, self._id], daemon=True)
        self._running.add(job_id)
        job.start()
        while job.is_alive() and not self._is_closed:
            job.join(0.1)
        self._running.discard(job_id)
        if self._is_closed:
            raise SystemExit  # DBOS records no outcome for it, so another worker takes the job.


def _last_seen(workflow: WorkflowStatus, job: JobRow | None) -> datetime | None:
    if job and job.worker == workflow.executor_id:
        return job.seen_at
    return datetime.fromtimestamp((workflow.dequeued_at or 0) / 1000, UTC)
