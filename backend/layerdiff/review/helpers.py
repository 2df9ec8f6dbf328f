"""Forked processes that take jobs in order, whichever is free, and start with this one's memory.

A pool cannot grow, and its processes know only what there was when it was made. So each job is a
ticket in a pipe, and a helper can be added at any time.
"""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Generic, TypeVar

from layerdiff.processes import end_with_parent

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Job = TypeVar("Job")
Answer = TypeVar("Answer")

_MOST_JOBS = 256
"""A ticket is one byte."""


class Helpers(ExitStack, Generic[Job, Answer]):
    """Leaving it ends the processes, finished or not."""

    def __init__(self, work: Callable[[Iterator[Job]], Iterator[tuple[Job, Answer]]]) -> None:
        super().__init__()
        self._work = work
        self.jobs: Sequence[Job] = ()
        self._connections: list[Connection] = []
        self.answers: dict[Job, Answer] = {}

    @property
    def running(self) -> int:
        return len(self._connections)

    def offer(self, jobs: Sequence[Job]) -> None:
        """In place of any earlier ones, whose helpers end. What they have answered is kept."""
        while self.receive(0):
            pass
        self.close()
        self._connections = []
        self.jobs = [job for job in jobs if job not in self.answers][:_MOST_JOBS]
        self._tickets, issuing = os.pipe()
        self.callback(os.close, self._tickets)
        with open(issuing, "wb") as pipe:
            pipe.write(bytes(range(len(self.jobs))))

    def add(self) -> None:
        import multiprocessing

        context = multiprocessing.get_context("fork")
        here, there = context.Pipe()
        process = context.Process(target=self._help, args=[there])
        with there, suppress(OSError):  # A limit on processes or memory costs only time.
            process.start()
            self.callback(process.join)
            self.callback(process.kill)
        self._connections.append(self.enter_context(here))

    def receive(self, seconds: float | None) -> bool:
        """Whether an answer came, or a helper ended."""
        if not self._connections:
            return False
        from multiprocessing.connection import wait

        ready = wait(self._connections, seconds)
        for connection in [item for item in self._connections if item in ready]:
            try:
                job, answer = connection.recv()
                self.answers[job] = answer
            except (EOFError, OSError):
                self._connections.remove(connection)
        return bool(ready)

    def forget(self) -> None:
        self.close()
        self.jobs, self._connections, self.answers = (), [], {}

    def _help(self, parent: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer.
        end_with_parent()
        with suppress(Exception):
            for answered in self._work(self._taken()):
                parent.send(answered)

    def _taken(self) -> Iterator[Job]:
        while ticket := os.read(self._tickets, 1):
            yield self.jobs[ticket[0]]
