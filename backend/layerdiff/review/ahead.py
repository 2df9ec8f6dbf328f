"""Reviews factories on other cores before their turn. An edit in a model zoo reaches dozens.

A factory's review depends on no earlier one. Only whether its turn comes at all does, and that is
still decided in order, so the result is the same with any number of processes.
"""

from __future__ import annotations

import os
import signal
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, NamedTuple

from layerdiff.graph.changes import ModelReview
from layerdiff.graph.diagram import Diagram
from layerdiff.processes import end_with_parent
from layerdiff.projection.targets import Target
from layerdiff.review.affected import Candidate
from layerdiff.review.both import Both
from layerdiff.review.reviewer import Outcome, Reviewer

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_WORTH_FORKING = 4
_MOST_FACTORIES = 256
"""A ticket is one byte."""


class _Answer(NamedTuple):
    model: ModelReview
    holds: Both[set[str]]
    reached: frozenset[str]
    stands_alone: bool
    cost: int


class Ahead(ExitStack):
    """Stands in for `Reviewer.listed`. Leaving it ends the other processes, finished or not.

    This process has other work at first. When it would wait, it gives its core to one more helper.
    It takes no factory itself: once the allowance is spent, it could not stop in the middle of one.
    A pool cannot grow, so each factory is a ticket in a pipe, for whichever helper is free to take.
    """

    def __init__(self, reviewer: Reviewer) -> None:
        super().__init__()
        self._reviewer = reviewer
        self._factories: Sequence[Candidate] = ()
        self._answers: dict[Candidate, _Answer | None] = {}
        self._helpers: list[Connection] = []
        self._has_waited = False

    def start(self, factories: Sequence[Candidate], helpers: int) -> None:
        if len(factories) < _WORTH_FORKING:
            return
        self._factories = factories[:_MOST_FACTORIES]
        self._tickets, issuing = os.pipe()
        self.callback(os.close, self._tickets)
        with open(issuing, "wb") as tickets:
            tickets.write(bytes(range(len(self._factories))))
        for _ in range(helpers):
            self._fork()

    def listed(self, candidate: Candidate, call: str | None) -> Outcome | None:
        if self._reviewer.is_spent:
            self.close()
        elif candidate in self._factories and not call:
            while candidate not in self._answers and (self._receive(0) or self._wait(candidate)):
                pass
            if candidate in self._answers:
                return self._taken(candidate, self._answers.pop(candidate))
        # This includes what failed out of turn. Now it can be reported.
        return self._reviewer.listed(candidate, call)

    def _fork(self) -> None:
        import multiprocessing

        context = multiprocessing.get_context("fork")
        here, there = context.Pipe()
        process = context.Process(target=self._help, args=[there])
        with there, suppress(OSError):  # A limit on processes or memory costs only time.
            process.start()
            self.callback(process.join)
            self.callback(process.kill)
        self._helpers.append(self.enter_context(here))

    def _help(self, parent: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer.
        end_with_parent()
        with suppress(Exception):
            while not self._reviewer.is_spent and (ticket := os.read(self._tickets, 1)):
                parent.send((ticket[0], self._answer(self._factories[ticket[0]])))

    def _answer(self, factory: Candidate) -> _Answer | None:
        allowance = self._reviewer.allowance
        if (outcome := self._reviewer.listed(factory, None)) is None:
            return None
        cost = allowance - self._reviewer.allowance
        return _Answer(outcome.model, outcome.holds, outcome.reached, outcome.stands_alone, cost)

    def _wait(self, factory: Candidate) -> bool:
        """False if there is no process to wait for."""
        if not self._has_waited:
            self._has_waited = True
            # The helper needs this, and so do the closing notes. Now it is worked out once.
            head = self._reviewer.revisions.after
            head.dependencies.reach(head.named_by(Target.parse(factory.target)))
            self._fork()
        return self._receive(None)

    def _receive(self, seconds: float | None) -> bool:
        from multiprocessing.connection import wait

        ready = wait(self._helpers, seconds) if self._helpers else []
        for helper in [item for item in self._helpers if item in ready]:
            try:
                number, answer = helper.recv()
                self._answers[self._factories[number]] = answer
            except (EOFError, OSError):
                self._helpers.remove(helper)
        return bool(ready)

    def _taken(self, factory: Candidate, answer: _Answer | None) -> Outcome | None:
        if answer is None:
            return None
        chooser = self._reviewer.chooser
        chooser.spent += answer.cost

        def draw() -> Diagram:
            spent = chooser.spent
            outcome, chooser.spent = self._reviewer.review(factory), spent
            return outcome.draw()

        return Outcome(answer.model, draw, answer.holds, answer.reached, answer.stands_alone)
