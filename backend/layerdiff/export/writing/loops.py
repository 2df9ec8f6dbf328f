"""Rolls up what the evaluator unrolled: calls of a container's entries, and equal entries."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from layerdiff.export import program
from layerdiff.export.program import Action, Entry, Form, Routine, Step, Term, all_steps, outline
from layerdiff.export.writing.naming import unused_name

_LONGEST_BODY = 16
_FEWEST_COPIES = 3


def roll_loops(routine: Routine, reserved: set[str]) -> None:
    taken = reserved | {slot.variable.name for slot in routine.slots}
    taken |= {name for step in all_steps(routine.body) for name in step.assigned}
    _roll(routine.body, taken)


def _roll(body: list[Step], taken: set[str]) -> None:
    position = 0
    while position < len(body):
        for period in range(1, _LONGEST_BODY + 1):
            if found := _loop_at(body, position, period, taken):
                loop, rounds = found
                body[position : position + period * rounds] = [loop]
                break
        step = body[position]
        for inner in step.bodies:
            _roll(inner, taken | set(step.assigned))
        position += 1


def _entries(steps: list[Step]) -> Iterator[Term]:
    for step in all_steps(steps):
        yield from (term for term in step.value.walk() if isinstance(term.value, Entry))


def _loop_at(body: list[Step], start: int, period: int, taken: set[str]) -> tuple[Step, int] | None:
    """The loop whose rounds are exactly the steps from here on, and their number."""
    first, second = body[start : start + period], body[start + period : start + 2 * period]
    following = {(term.parts[0], term.value.position) for term in _entries(second)}
    moving: dict[Term, Entry] = {
        term.parts[0]: term.value
        for term in _entries(first)
        if (term.parts[0], term.value.position + 1) in following
    }
    if not moving:
        return None
    variables: dict[Term, Term] = {}
    for container in moving:
        name = unused_name(_singular(container), taken | {each.name for each in variables.values()})
        variables[container] = Term(Form.VARIABLE, name)

    def rule(number: int) -> Callable[[Term], Term | None]:
        def for_round(term: Term) -> Term | None:
            if isinstance(term.value, Entry) and (entry := moving.get(term.parts[0])):
                if term.value.position == entry.position + number:
                    return variables[term.parts[0]]
            return None

        return for_round

    pattern, rounds = outline(first, rule(0)), 1
    while outline(body[start + period * rounds :][:period], rule(rounds)) == pattern:
        rounds += 1
    sources = [_source(container, entry, rounds) for container, entry in moving.items()]
    listed = [source for source in sources if source]
    if rounds < 2 or len(listed) < len(sources):
        return None
    program.rewrite(first, rule(0))
    if len(listed) == 1:
        return Step(Action.FOR, listed[0], next(iter(variables.values())), first), rounds
    together = program.call(program.dotted("builtins.zip"), *listed)
    return Step(Action.FOR, together, program.tuple_of(variables.values()), first), rounds


def _source(container: Term, entry: Entry, rounds: int) -> Term | None:
    if rounds == entry.length:
        return program.call(program.attribute(container, "values")) if entry.is_named else container
    if entry.is_named or not entry.can_be_sliced or rounds < _FEWEST_COPIES:
        return None
    end = entry.position + rounds
    bounds = entry.position or None, None if end == entry.length else end, None
    return program.index(container, Term(Form.SLICE, parts=tuple(map(program.constant, bounds))))


def _singular(container: Term) -> str:
    name = container.name if container.form is Form.ATTRIBUTE else ""
    if name.endswith(("ches", "shes", "sses")):
        return name[:-2]
    return name[:-1] if name.endswith("s") and len(name) > 3 else "layer"


def roll_copies(term: Term) -> Term:
    """Equal entries of a container as a comprehension, which builds each of them anew."""
    if term.form is not Form.CALL:
        return term
    callee, *arguments = term.parts
    if callee.name.endswith("container.Sequential"):
        return replace(term, parts=(callee, *_rolled(arguments)))
    if callee.name.endswith("List") and arguments and arguments[0].form is Form.LIST:
        entries = _rolled(list(arguments[0].parts))
        is_one_run = len(entries) == 1 and entries[0].form is Form.STARRED
        listed = entries[0].parts[0] if is_one_run else Term(Form.LIST, parts=tuple(entries))
        return replace(term, parts=(callee, listed))
    return term


def _rolled(entries: list[Term]) -> list[Term]:
    rolled: list[Term] = []
    for entry, run in groupby(entries):
        copies = len(list(run))
        repeated = Term(Form.REPEAT, parts=(entry, program.constant(copies)))
        is_long = copies >= _FEWEST_COPIES
        rolled += [Term(Form.STARRED, parts=(repeated,))] if is_long else [entry] * copies
    return rolled
