"""Reads a stretch of a branch's first parents, a commit at a time."""

import logging
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import msgspec
from sqlalchemy.orm import Session

from layerdiff.errors import Refusal
from layerdiff.live import computations
from layerdiff.live.findings import Finding
from layerdiff.live.subjects import Subject
from layerdiff.operations.faults import Fault
from layerdiff.portal.pool import Pool
from layerdiff.snapshots.repository import Repository
from layerdiff.store.tables.live import EntryKind, LiveEntryRow
from layerdiff.store.upserts import upsert

_SKIPPED_AT_ONCE = 50
"""Keeps each piece of work short, so that other projects get their turn in the pool."""

_log = logging.getLogger(__name__)

Result = TypeVar("Result")


class Step(NamedTuple):
    finding: Finding
    depth: int
    reached: int
    """The last depth of those after it in which the model is known not to change."""


class Walker:
    def __init__(self, pool: Pool, subject: Subject, tip: str) -> None:
        self._pool = pool
        self.subject = subject
        self.line = Repository(subject.root).first_parents(tip)[::-1]
        """Oldest first, so that a commit's index is its depth."""

    def walk(self, depths: range) -> Iterator[Step]:
        line = self.line
        while depths:
            depth, later = depths[0], depths[1 : 1 + _SKIPPED_AT_ONCE]
            ancestry = line[max(0, depth - computations.BRIDGED_COMMITS) : depth + 1][::-1]
            steps = [(line[each - 1], line[each]) for each in later]
            examined = self.ask(computations.examine, ancestry, steps)
            if isinstance(examined, str):
                failure = self.failure(line[depth - 1], line[depth], examined)
                examined = computations.Examined(failure, 0)
            yield Step(examined.finding, depth, depths[examined.skipped])
            depths = depths[1 + examined.skipped :]

    def ask(self, computation: Callable[..., Result], *arguments: object) -> Result | str:
        """Its answer, or why there is none: one commit must not hold up all after it."""
        try:
            return self._pool.call(computation, self.subject, *arguments)
        except Refusal as refusal:
            return str(refusal)
        except Exception:
            if not self._pool.is_open:
                raise
            _log.exception("cannot read %s", self.subject.model)
            return str(Fault.masked())

    def failure(self, base: str, head: str, reason: str) -> Finding:
        (commit,) = Repository(self.subject.root).commits(head, 1)
        summary = f"Not compared: {reason}"
        kind = EntryKind.UNREADABLE
        return Finding(base=base, commit=commit, kind=kind, summary=summary, problem=reason)


def record(
    session: Session, live_id: str, finding: Finding, depth: int, revision: int | None = None
) -> None:
    """A commit that is read again keeps its entry, and with it its revision."""
    entry = upsert(session, LiveEntryRow).values(
        live_graph_id=live_id,
        head=finding.commit.id,
        is_jump=finding.kind is EntryKind.JUMP,
        depth=depth,
        kind=finding.kind,
        revision=revision,
        finding=msgspec.json.encode(finding),
    )
    session.execute(entry.on_conflict_do_nothing())
