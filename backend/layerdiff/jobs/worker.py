"""A worker: the threads that find jobs and run them, until it is stopped."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from sqlalchemy.exc import OperationalError

from layerdiff.jobs.polling import FolderWatch, poll_remotes
from layerdiff.portal.computations import prepare_worker
from layerdiff.portal.pool import Pool
from layerdiff.portal.portal import Portal
from layerdiff.portal.settings import Settings
from layerdiff.shares.catalogue import discard_ended
from layerdiff.store.database import StoreUnavailable

_ROUND_SECONDS = 0.3
_FOLDER_SECONDS = 1
_STOP_SECONDS = 15

_log = logging.getLogger(__name__)


@contextmanager
def working(settings: Settings) -> Iterator[threading.Event]:
    """Works in the background, with a pool of its own so that no page waits behind a job.

    The event is set when it has ended, which is early only if the worker cannot start.
    """
    # Not `Thread.join`: once a signal has interrupted that, Python 3.11 takes the thread for ended.
    stopping, ended = threading.Event(), threading.Event()

    def work() -> None:
        try:
            _work(portal, stopping)
        finally:
            ended.set()

    with closing(Pool(prepare=prepare_worker, is_lazy=True)) as pool:
        portal = Portal(settings, pool)
        threading.Thread(target=work, daemon=True).start()
        try:
            yield ended
        finally:
            stopping.set()
            ended.wait(_STOP_SECONDS)
            portal.store.close()


def _work(portal: Portal, stopping: threading.Event) -> None:
    # DBOS takes half a second to load, which the server's start need not wait for.
    from layerdiff.jobs.dispatch import Dispatcher

    def attend() -> None:
        dispatcher.reconcile()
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
    if not stopping.is_set():
        with closing(Dispatcher(portal)) as dispatcher:
            _repeat(attend, _ROUND_SECONDS, stopping)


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
