"""A process's orderly stop: SIGTERM gives its work a grace, and Ctrl-C does not."""

import logging
import os
import signal
import sys
import threading

_HURRIED_SECONDS = 2
"""Work in progress is not worth waiting for once the user has pressed Ctrl-C."""
_CLEAN_UP_SECONDS = 5
"""After the grace, to hand jobs back and to end the pools."""

_log = logging.getLogger(__name__)


class Stop:
    """Shared by the server and the worker of one process, so that both wind down together."""

    def __init__(self, grace_seconds: int = _HURRIED_SECONDS, drain_seconds: int = 0) -> None:
        self.begun = threading.Event()
        self.is_orderly = False
        """Whether SIGTERM asked for it."""
        self._grace_seconds = grace_seconds
        self._drain_seconds = drain_seconds

    @property
    def grace_seconds(self) -> int:
        """For running requests."""
        return self._grace_seconds if self.is_orderly else _HURRIED_SECONDS

    @property
    def drain_seconds(self) -> int:
        """Before that, while a load balancer learns that this process is not ready."""
        return self._drain_seconds if self.is_orderly else 0

    def exit_on_sigterm(self) -> None:
        """Uvicorn raises the signal again once it has stopped. An exit still closes the pool."""

        def leave(*_: object) -> None:
            # A second one must not cut short the clean-up that the first began.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            self.is_orderly = True
            sys.exit(0)

        signal.signal(signal.SIGTERM, leave)

    def begin(self) -> None:
        if self.begun.is_set():
            return
        self.begun.set()
        _log.info("stopping")
        if self.is_orderly:
            # Python's exit waits for threads, and one may be stuck on a forge or on the store.
            most = self.drain_seconds + self.grace_seconds + _CLEAN_UP_SECONDS
            timer = threading.Timer(most, _give_up, [most])
            timer.daemon = True
            timer.start()


def _give_up(seconds: int) -> None:
    _log.warning("some work has not ended %d seconds after SIGTERM, and is left behind", seconds)
    os._exit(0)
