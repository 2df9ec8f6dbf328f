"""A worker: the threads that find jobs and run them, until it is stopped."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

from sqlalchemy.exc import OperationalError

from layerdiff.jobs.polling import FolderWatch, poll_remotes
from layerdiff.operations.stopping import Stop
from layerdiff.portal.computations import prepare_worker
from layerdiff.portal.health import Health
from layerdiff.portal.pool import Pool
from layerdiff.portal.portal import Portal
from layerdiff.portal.settings import Settings
from layerdiff.shares.catalogue import discard_ended
from layerdiff.store.database import StoreUnavailable

if TYPE_CHECKING:
    from layerdiff.jobs.dispatch import Dispatcher

_ROUND_SECONDS = 0.3
_RETRY_SECONDS = 1
_FOLDER_SECONDS = 1
_STOP_SECONDS = 15
_JOB_GRACE_SECONDS = 5
"""Most jobs end within it. A longer one is safe to repeat, and is better begun again soon."""

_log = logging.getLogger(__name__)


class Worker(Health):
    def __init__(self, portal: Portal) -> None:
        super().__init__(portal)
        # Not `Thread.join`: once a signal has interrupted that, Python 3.11 takes it for ended.
        self.ended = threading.Event()
        """Set early only by a failure that waiting would not put right."""
        self.attended_at: float | None = None

    def fatal_problem(self) -> str | None:
        if self.ended.is_set() and not self.portal.stop.begun.is_set():
            return "the worker has ended"
        return super().fatal_problem()

    async def problem(self) -> str | None:
        if problem := await super().problem():
            return problem
        if self.attended_at is None:
            return "starting"
        is_silent = time.monotonic() - self.attended_at > self.portal.settings.takeover_seconds
        return "the queue does not answer" if is_silent else None


@contextmanager
def working(settings: Settings, stop: Stop) -> Iterator[Worker]:
    """Works in the background, with a pool of its own so that no page waits behind a job."""

    def work() -> None:
        try:
            _work(worker)
        finally:
            worker.ended.set()

    pool = Pool(
        settings.pool_size,
        settings.deadline_seconds,
        prepare=prepare_worker,
        is_lazy=True,
        name="jobs",
    )
    with closing(pool):
        worker = Worker(Portal(settings, pool, stop))
        threading.Thread(target=work, daemon=True).start()
        try:
            yield worker
        finally:
            stop.begin()
            worker.ended.wait(_STOP_SECONDS)
            worker.portal.store.close()


def keep_sweeping(portal: Portal) -> None:
    """For a server with no worker, whose disk would keep the mirror of every removed project."""
    chore = portal.mirrors.sweep, portal.settings.poll_seconds, portal.stop.begun
    threading.Thread(target=_repeat, args=chore, daemon=True).start()


def _start(portal: Portal) -> "Dispatcher | None":
    """Keeps trying while the store is away. None if the process is stopped first."""
    # DBOS takes half a second to load, which the server's start need not wait for.
    from layerdiff.jobs.dispatch import Dispatcher

    while not portal.stop.begun.is_set():
        # Asked first, as DBOS logs a traceback for each launch that fails.
        if portal.store.answers():
            try:
                return Dispatcher(portal)
            except Exception as error:
                if not _is_outage(error) and portal.store.answers():
                    raise
        portal.stop.begun.wait(_RETRY_SECONDS)
    return None


def _is_outage(error: BaseException | None) -> bool:
    """DBOS wraps some of the driver's errors in its own."""
    while error and not isinstance(error, OperationalError):
        error = error.__cause__ or error.__context__
    return error is not None


def _work(worker: Worker) -> None:
    portal, stopping = worker.portal, worker.portal.stop.begun

    def attend(dispatcher: "Dispatcher") -> None:
        dispatcher.reconcile()
        worker.attended_at = time.monotonic()
        with portal.store.begin() as session:
            poll_remotes(session, portal.settings.poll_seconds)

    def tidy() -> None:
        portal.mirrors.sweep()
        with portal.store.begin() as session:
            discard_ended(session)

    # In threads of their own, so that a slow disk does not make the worker seem dead.
    poll_seconds = portal.settings.poll_seconds
    folders = FolderWatch(portal.store, poll_seconds)
    for chore in (folders.look, _FOLDER_SECONDS), (tidy, poll_seconds):
        threading.Thread(target=_repeat, args=[*chore, stopping], daemon=True).start()
    if dispatcher := _start(portal):
        _repeat(partial(attend, dispatcher), _ROUND_SECONDS, stopping)
        # It gives no sign of life meanwhile, and must not be taken for dead.
        most = min(_JOB_GRACE_SECONDS, portal.settings.takeover_seconds // 2)
        with suppress(StoreUnavailable):  # Its jobs are then taken over, like a killed worker's.
            dispatcher.close(min(most, portal.stop.grace_seconds) if portal.stop.is_orderly else 0)


def _repeat(work: Callable[[], None], seconds: float, stopping: threading.Event) -> None:
    """Outlasts a store that is away. Any other failure that lasts is logged once."""
    is_failing = False
    while not stopping.is_set():
        try:
            work()
        except (StoreUnavailable, OperationalError):
            pass  # The store has said so.
        except Exception:
            if not is_failing:
                _log.exception("the worker cannot do its rounds, and keeps trying")
            is_failing = True
        else:
            is_failing = False
        stopping.wait(seconds)
