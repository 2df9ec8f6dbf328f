"""Drops the steps whose results nothing reads."""

from layerdiff.export.program import Action, Step, all_steps

_CHECKS = (Action.ASSERT, Action.RAISE, Action.IF)


def prune(body: list[Step], read: set[str] | None = None) -> None:
    read = set() if read is None else read
    kept: list[Step] = []
    for step in reversed(body):
        prune(step.body, read)
        prune(step.otherwise, read)
        if not _is_idle(step, read):
            kept.append(step)
            read.update(step.read)
    body[:] = reversed(kept)


def _is_idle(step: Step, read: set[str]) -> bool:
    if step.action in (Action.IF, Action.WITH):
        inside = list(all_steps([*step.body, *step.otherwise]))
        # A check that cannot be reproduced changes no result.
        is_lost = step.value.obstacle and all(item.action in _CHECKS for item in inside)
        return not inside or bool(is_lost)
    return step.is_pure and read.isdisjoint(step.assigned)
