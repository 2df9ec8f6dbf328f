"""What a server or a worker tells those who watch it."""

import asyncio
import threading
from concurrent.futures import Future
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select

from layerdiff.operations import metrics
from layerdiff.portal.portal import Portal
from layerdiff.store.columns import now
from layerdiff.store.database import StoreUnavailable
from layerdiff.store.tables.jobs import JobKind, JobRow, JobState

_PATIENCE_SECONDS = 2


class _Jobs(NamedTuple):
    number: int
    oldest: datetime


_Census = dict[tuple[JobKind, JobState], _Jobs]


class Health:
    def __init__(self, portal: Portal, worker: "Health | None" = None) -> None:
        """`worker` is the one that runs in a server's own process."""
        self.portal = portal
        self._worker = worker
        self._look: Future[_Census | None] | None = None

    def fatal_problem(self) -> str | None:
        """What only a restart puts right."""
        if self.portal.stop.begun.is_set():
            return None
        if not self.portal.pool.is_open:
            return "the pool has failed"
        return self._worker.fatal_problem() if self._worker else None

    async def problem(self) -> str | None:
        """Why it should be given no work now. Anyone may read this, so it names nothing."""
        if self.portal.stop.begun.is_set():
            return "stopping"
        if problem := self.fatal_problem():
            return problem
        return "the store does not answer" if await self._ask_store() is None else None

    async def measure(self) -> None:
        """Sets the metrics that come from the store."""
        census = await self._ask_store()
        metrics.STORE_UP.set(census is not None)
        if census is None:
            return
        for kind in JobKind:
            for state in JobState:
                jobs = census.get((kind, state))
                metrics.JOBS.labels(kind, state).set(jobs.number if jobs else 0)
        waiting = (jobs.oldest for (_, state), jobs in census.items() if state is JobState.WAITING)
        moment = now()
        metrics.JOB_WAIT.set((moment - min(waiting, default=moment)).total_seconds())

    async def _ask_store(self) -> _Census | None:
        """Probes have no rate limit, so all that come together share one question.

        It has a thread of its own: a probe must not wait behind requests, nor they behind it.
        """
        if self._look is None or self._look.done():
            self._look = Future()
            self._look.set_running_or_notify_cancel()
            threading.Thread(target=self._count_jobs, args=[self._look], daemon=True).start()
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self._look), _PATIENCE_SECONDS)
        except TimeoutError:
            return None

    def _count_jobs(self, look: Future[_Census | None]) -> None:
        groups = JobRow.kind, JobRow.state
        counts = select(*groups, func.count(), func.min(JobRow.created_at)).group_by(*groups)
        try:
            with self.portal.store.begin() as session:
                rows = session.execute(counts).all()
        except StoreUnavailable:
            look.set_result(None)
        except Exception as error:
            look.set_exception(error)
        else:
            look.set_result(
                {(kind, state): _Jobs(many, since) for kind, state, many, since in rows}
            )
