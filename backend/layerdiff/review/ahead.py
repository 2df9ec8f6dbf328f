"""Reviews factories on other cores before their turn. An edit in a model zoo reaches dozens.

A factory's review depends on no earlier one. Only whether its turn comes at all does, and that is
still decided in order, so the result is the same with any number of processes.
"""

from __future__ import annotations

import signal
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple

from layerdiff.graph.changes import ModelReview
from layerdiff.graph.diagram import Diagram
from layerdiff.graph.weights import CallOrigin
from layerdiff.processes import end_with_parent
from layerdiff.review.affected import Candidate
from layerdiff.review.both import Both
from layerdiff.review.reviewer import Outcome, Reviewer

if TYPE_CHECKING:
    from concurrent.futures import Future

_WORTH_FORKING = 4
"""Factories."""

_inherited: Reviewer
"""Set in each forked process."""


class _Answer(NamedTuple):
    model: ModelReview
    holds: Both[set[str]]
    stands_alone: bool
    cost: int


class Ahead(ExitStack):
    """Stands in for `Reviewer.listed`. Leaving it ends the processes, finished or not."""

    def __init__(self, reviewer: Reviewer, candidates: Sequence[Candidate], processes: int) -> None:
        super().__init__()
        self._reviewer, self._processes = reviewer, processes
        factories = [item for item in candidates if item.origin is CallOrigin.FACTORY]
        self._factories = factories if processes > 1 and len(factories) >= _WORTH_FORKING else []
        self._answers: dict[Candidate, Future[_Answer | None]] = {}

    def listed(self, candidate: Candidate, call: str | None) -> Outcome | None:
        reviewer = self._reviewer
        if reviewer.is_spent:
            self.close()
        elif candidate in self._factories and not call:
            self._answers = self._answers or self._start()
            # What failed in another process is done again here, where it can be reported.
            if not self._answers[candidate].exception():
                return self._taken(candidate, self._answers[candidate].result())
        return reviewer.listed(candidate, call)

    def _start(self) -> dict[Candidate, Future[_Answer | None]]:
        """Not before the first factory's turn, so that they inherit what the classes had read."""
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        others = set(multiprocessing.active_children())
        pool = ProcessPoolExecutor(
            min(self._processes, len(self._factories)),
            multiprocessing.get_context("fork"),
            _inherit,
            (self._reviewer,),
        )
        self.callback(pool.shutdown)
        answers = {item: pool.submit(_answer, item) for item in self._factories}
        for process in set(multiprocessing.active_children()) - others:
            self.callback(process.kill)
        return answers

    def _taken(self, candidate: Candidate, answer: _Answer | None) -> Outcome | None:
        if answer is None:
            return None
        chooser = self._reviewer.chooser
        chooser.spent += answer.cost

        def draw() -> Diagram:
            spent = chooser.spent
            outcome, chooser.spent = self._reviewer.review(candidate), spent
            return outcome.draw()

        return Outcome(answer.model, draw, answer.holds, answer.stands_alone)


def _inherit(reviewer: Reviewer) -> None:
    global _inherited
    _inherited = reviewer
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer.
    end_with_parent()


def _answer(candidate: Candidate) -> _Answer | None:
    _inherited.chooser.spent = 0
    outcome = _inherited.listed(candidate, None)
    if outcome is None:
        return None
    return _Answer(outcome.model, outcome.holds, outcome.stands_alone, _inherited.chooser.spent)
