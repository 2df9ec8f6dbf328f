"""Reviews models on other cores before their turn. An edit in a library reaches dozens.

A model's review depends on the earlier ones only through their `History`. An answer is taken, in
order, only where that would have made no difference, so the result is the same with any number of
processes.
"""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from layerdiff.graph.changes import ModelReview
from layerdiff.graph.diagram import Diagram
from layerdiff.projection.targets import Target
from layerdiff.review.affected import Candidate
from layerdiff.review.both import Both
from layerdiff.review.helpers import Helpers
from layerdiff.review.history import History
from layerdiff.review.reviewer import Outcome, Reviewer

_FEWEST_FACTORIES = 4
_FEWEST_MODELS = 2
_WORTH_FORKING_SECONDS = 0.5
"""Of the work that is left, if each model takes as long as the last."""


class _Answer(NamedTuple):
    model: ModelReview
    holds: Both[set[str]]
    reached: frozenset[str]
    stands_alone: bool
    step: History

    @classmethod
    def of(cls, outcome: Outcome, step: History) -> "_Answer":
        return cls(outcome.model, outcome.holds, outcome.reached, outcome.stands_alone, step)


class Ahead:
    """Stands in for `Reviewer.listed`.

    This process has other work at first. When it would wait, it gives its core to one more helper.
    It takes no ticket itself: once the allowance is spent, it could not stop in the middle of one.
    """

    def __init__(self, reviewer: Reviewer, processes: int) -> None:
        self._reviewer, self._processes = reviewer, processes
        self.helpers = Helpers(self._answers)
        self._forks_left = 0
        """Bounded, as a helper that finds no ticket, or cannot start, ends at once."""
        self._was_spent = False
        self._last_seconds = 0.0

    def start(self, factories: Sequence[Candidate]) -> None:
        """These are known, and take long, while the search for the other models is still on."""
        if len(factories) >= _FEWEST_FACTORIES:
            self.helpers.offer(factories)
            self._forks_left = 1
            for _ in range(self._processes - 1):
                self.helpers.add()

    def listed(
        self, candidate: Candidate, call: str | None, later: Sequence[Candidate]
    ) -> Outcome | None:
        if self._reviewer.is_spent != self._was_spent:
            self._was_spent = True
            self.helpers.forget()  # They build what is no longer built.
        if self._processes > 1 and not call:
            self._share(candidate, later)
            if answer := self._wait_for(candidate):
                return self._taken(candidate, answer)
        # This includes what failed out of turn. Now it can be reported.
        start = time.perf_counter()
        outcome = self._reviewer.listed(candidate, call)
        self._last_seconds = time.perf_counter() - start
        return outcome

    def _share(self, candidate: Candidate, later: Sequence[Candidate]) -> None:
        """Not before the first is done here: helpers then start with the files that all need."""
        helpers = self.helpers
        if candidate in helpers.jobs or candidate in helpers.answers:
            return
        left = len({candidate, *later}.difference(helpers.jobs))
        if left >= _FEWEST_MODELS and left * self._last_seconds >= _WORTH_FORKING_SECONDS:
            helpers.offer([candidate, *later])
            self._forks_left = self._processes

    def _wait_for(self, candidate: Candidate) -> _Answer | None:
        helpers = self.helpers
        while candidate in helpers.jobs and candidate not in helpers.answers:
            if not helpers.receive(0):
                self._fill_cores(candidate)
                if not helpers.receive(None):
                    break
        answer = helpers.answers.pop(candidate, None)
        return answer if answer and self._reviewer.history.agrees_with(answer.step) else None

    def _fill_cores(self, candidate: Candidate) -> None:
        while self._forks_left and self.helpers.running < self._processes:
            # The helpers need this, and so do the closing notes. Now it is worked out once.
            for side in self._reviewer.revisions:
                side.dependencies.reach(side.named_by(Target.parse(candidate.target)))
            self._forks_left -= 1
            self.helpers.add()

    def _answers(self, jobs: Iterator[Candidate]) -> Iterator[tuple[Candidate, _Answer | None]]:
        """What a helper does."""
        reviewer = self._reviewer
        while reviewer.is_spent == self._was_spent and (candidate := next(jobs, None)):
            earlier = reviewer.history.copy()
            found = reviewer.listed(candidate, None)
            step = reviewer.history.since(earlier)
            yield candidate, _Answer.of(found, step) if found else None

    def _taken(self, candidate: Candidate, answer: _Answer) -> Outcome:
        chooser, earlier = self._reviewer.chooser, self._reviewer.history.copy()
        chooser.history.add(answer.step)

        def draw() -> Diagram:
            present, chooser.history = chooser.history, earlier.copy()
            outcome, chooser.history = self._reviewer.listed(candidate, None), present
            assert outcome
            return outcome.draw()

        return Outcome(answer.model, draw, answer.holds, answer.reached, answer.stands_alone)
