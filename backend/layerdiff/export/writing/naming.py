"""Gives variables their names. Two share one where the first is no longer needed."""

import keyword
import unicodedata
from collections import defaultdict
from collections.abc import Container
from itertools import count

from layerdiff.export.program import (
    SELF,
    Action,
    Form,
    Routine,
    Step,
    Term,
    all_steps,
    negated,
    rewrite,
)

MODULE_NAMES = frozenset(
    {"self", "super", "torch", "nn", "F", "math", "range", "zip", "getattr", "setattr", "slice"}
) | {"OrderedDict", "NamedTuple", "Any", "dataclass"}
"""What exported code needs for itself."""


def is_plain_name(name: str) -> bool:
    """Whether Python reads it as just that name, also inside a class."""
    is_identifier = (
        name.isidentifier()
        and unicodedata.is_normalized("NFKC", name)
        and not keyword.iskeyword(name)
    )
    return is_identifier and (not name.startswith("__") or name.endswith("__"))


def unused_name(wish: str, taken: Container[str], separator: str = "_") -> str:
    stem = wish if is_plain_name(wish) else "item"
    candidates = (f"{stem}{separator}{number}" if number > 1 else stem for number in count(1))
    return next(name for name in candidates if name not in taken and name not in MODULE_NAMES)


def name_variables(routine: Routine, reserved: set[str]) -> None:
    clashes: dict[str, set[str]] = defaultdict(set)
    slots = [slot.variable.name for slot in routine.slots]
    _clash(slots, _live_before(routine.body, set(), clashes), clashes)
    steps = list(all_steps(routine.body))
    read = {name for step in steps for name in step.read}
    terms = (term for step in steps for term in step.value.walk())
    reserved = reserved | {
        term.name.removeprefix("builtins.") for term in terms if term.name.startswith("builtins.")
    }
    chosen: dict[str, str] = {}
    for variable in dict.fromkeys([*slots, *(name for step in steps for name in step.assigned)]):
        taken = reserved | {chosen[other] for other in clashes[variable] if other in chosen}
        wish = routine.names.get(variable) or routine.hints.get(variable, "values")
        chosen[variable] = (
            wish if wish == "_" and variable not in read else unused_name(wish, taken)
        )

    def rule(term: Term) -> Term | None:
        is_local = term.form is Form.VARIABLE and term != SELF
        return Term(Form.VARIABLE, chosen.get(term.name, term.name)) if is_local else None

    for step in steps:
        if step.target and step.target.form is Form.VARIABLE and step.target.name not in read:
            step.target = None if step.action is Action.ASSIGN else step.target
    rewrite(routine.body, rule)
    for slot in routine.slots:
        slot.variable = slot.variable.rewritten(rule)
    _drop_idle(routine.body)


def _live_before(body: list[Step], after: set[str], clashes: dict[str, set[str]]) -> set[str]:
    live = set(after)
    for step in reversed(body):
        if any(step.bodies):
            arms = step.bodies if step.action is Action.IF else (step.body,)
            live = set().union(*(_live_before(arm, live, clashes) for arm in arms))
        _clash(step.assigned, live, clashes)
        live = live.difference(step.assigned).union(step.read)
    return live


def _clash(assigned: list[str], live: set[str], clashes: dict[str, set[str]]) -> None:
    for name in assigned:
        for other in live.union(assigned) - {name}:
            clashes[name].add(other)
            clashes[other].add(name)


def _leaves(body: list[Step]) -> bool:
    return bool(body) and body[-1].action in (Action.RETURN, Action.RAISE)


def _without_else(step: Step) -> list[Step]:
    if step.action is Action.IF and _leaves(step.body):
        rest, step.otherwise = step.otherwise, []
        return [step, *rest]
    return [step]


def _drop_idle(body: list[Step]) -> None:
    """Without `x = x`, an arm or a whole branch may have nothing left to do."""
    for step in body:
        for inner in step.bodies:
            _drop_idle(inner)
        if step.action is Action.IF and not step.body:
            step.value, step.body, step.otherwise = negated(step.value), step.otherwise, []
        if step.action is Action.IF and _leaves(step.otherwise):
            if not _leaves(step.body) or len(step.otherwise) < len(step.body) - 1:
                step.value = negated(step.value)
                step.body, step.otherwise = step.otherwise, step.body
    body[:] = [item for step in body for item in _without_else(step)]
    body[:] = [
        step
        for step in body
        if not (step.action is Action.ASSIGN and step.target == step.value)
        if step.body or step.action not in (Action.IF, Action.WITH)
    ]
