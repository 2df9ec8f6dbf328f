"""Walks both arms of an undecided branch, or a loop of unknown length once, and merges."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from layerdiff.projection import checkpointing, limits
from layerdiff.projection.choices import choose, holds_tensor, leaves, map_leaves, parts
from layerdiff.projection.control import Flow, Guard, Raised
from layerdiff.projection.heap import Writes, merge
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import combine, condition_for, conjunction, describe, negation
from layerdiff.projection.trace import Card
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    Cell,
    Choice,
    Condition,
    Module,
    Parameter,
    Role,
    Scope,
    Sometimes,
    Symbol,
    Tensor,
    Value,
    amended,
    is_definite,
)

Body = Callable[[], Flow]


@dataclass
class _Arm:
    condition: Condition
    flow: Flow
    writes: Writes
    exits: list[Guard]
    raised: Raised | None
    cards: list[Card]
    returns: range


def _walk(machine: Machine, condition: Condition, body: Body) -> _Arm:
    depth = len(machine.guards)
    machine.guards.append(Guard(condition, since=machine.heap.tick()))
    machine.heap.begin()
    flow, raised = Flow.NEXT, None
    drawn = machine.frame.children if machine.frame else []
    first_card, first_return = len(drawn), len(machine.activation.returns)
    try:
        flow = body()
    except Raised as error:
        raised = error
    finally:
        writes = machine.heap.undo()
        exits = machine.guards[depth + 1 :]
        del machine.guards[depth:]
    returns = range(first_return, len(machine.activation.returns))
    return _Arm(condition, flow, writes, exits, raised, drawn[first_card:], returns)


def fork(machine: Machine, condition: Condition, then: Body, otherwise: Body) -> Flow:
    holds = machine.holds(condition)
    if holds is not None:
        return then() if holds else otherwise()
    yes, no = _walk(machine, condition, then), _walk(machine, condition.opposite(), otherwise)
    if (yes.raised or no.raised) and machine.attempts:
        machine.doubt("whether this raises is not known, and the error would be handled")
    if yes.raised and no.raised:
        raise no.raised
    if raised := yes.raised or no.raised:
        machine.assume_passed(raised.site)
    if alive := _sole_arm(machine, yes, no):
        for (cell, key), value in alive.writes.items():
            machine.heap.write(cell, key, value)
        machine.guards += alive.exits
        return alive.flow
    scope = machine.scope
    for cell, key in yes.writes | no.writes:
        old = cell.slots.get(key, key if cell is machine.overwritten else MISSING)
        values = [arm.writes.get((cell, key), old) for arm in (yes, no)]
        if cell is scope and (yes.flow is Flow.RETURN) != (no.flow is Flow.RETURN):
            machine.heap.write(cell, key, values[yes.flow is Flow.RETURN])
        else:
            machine.heap.write(cell, key, merge(condition, key, *values))
    flow = min(yes.flow, no.flow)
    for arm, other in ((yes, no), (no, yes)):
        if other.flow > flow:
            _leave(machine, arm.condition, other.flow)
            machine.guards += arm.exits
        elif arm.flow == flow:
            _carry_exits(machine, arm)
    return flow


def _sole_arm(machine: Machine, yes: _Arm, no: _Arm) -> _Arm | None:
    """The arm that goes on alone and without a guard, if the other raises or only saves memory."""
    if yes.raised or no.raised:
        return no if yes.raised else yes
    if isinstance(machine.statement, ast.If) and yes.flow == no.flow and machine.frame:
        for arm, other in ((yes, no), (no, yes)):
            if checkpointing.repeats(arm.cards, other.cards):
                checkpointing.keep_one(machine.frame, arm.cards, other.cards, other.condition)
                del machine.activation.returns[arm.returns.start : arm.returns.stop]
                return other
    return None


def _leave(machine: Machine, condition: Condition, exit: Flow) -> None:
    machine.guards.append(Guard(condition, exit, machine.heap.tick(), machine.scope))


def _carry_exits(machine: Machine, arm: _Arm) -> None:
    """After a branch, its early exits guard the rest only together with its own condition."""
    for guard in arm.exits:
        left = conjunction([_as_test(arm.condition), negation(_as_test(guard.condition))])
        wording = f"{arm.condition.text} and {guard.condition.opposite_text}"
        stayed = replace(condition_for(negation(left)), text=f"not ({wording})")
        _leave(machine, replace(stayed, opposite_text=wording), guard.exit)


def _as_test(condition: Condition) -> Symbol:
    return condition.test if condition.holds else negation(condition.test)


def either(
    machine: Machine,
    condition: Condition,
    then: Callable[[], Value],
    otherwise: Callable[[], Value],
) -> Value:
    """The value of one of two computations."""
    results: list[Value] = []

    def arm(compute: Callable[[], Value]) -> Body:
        def body() -> Flow:
            results.append(compute())
            return Flow.NEXT

        return body

    fork(machine, condition, arm(then), arm(otherwise))
    return choose(condition, results[0], results[1]) if len(results) == 2 else results[0]


def distribute(
    machine: Machine,
    choice: Choice,
    action: Callable[[Value], Value],
    is_whole: Callable[[Choice], bool] = lambda choice: False,
) -> Value:
    """Does something with each arm of a choice. Arms that are all unknown count as one."""
    if _paths(choice, {}) > limits.ALTERNATIVES:
        return action(as_unknown(machine, choice))

    def visit(value: Value) -> Value:
        value = machine.narrow(value)
        if not isinstance(value, Choice) or is_whole(value):
            return action(value)
        if _is_unknown(value):
            return action(as_unknown(machine, value))
        if value.yes is value.no:
            # The last item that an unknown index can select. The condition only keeps the index.
            with machine.assuming(value.condition):
                return visit(value.yes)
        arms = value.yes, value.no
        return either(machine, value.condition, lambda: visit(arms[0]), lambda: visit(arms[1]))

    return visit(choice)


def as_unknown(machine: Machine, value: Value) -> Symbol:
    return amended(describe(value), hides=machine.escape(value))


def _is_unknown(choice: Choice) -> bool:
    return all(
        leaf is None or (isinstance(leaf, Symbol) and leaf.declaration is None)
        for leaf in leaves(choice)
    )


def _paths(value: Value, counted: dict[int, int]) -> int:
    if not isinstance(value, Choice):
        return 1
    if id(value) not in counted:
        is_one = _is_unknown(value)
        counted[id(value)] = 1 if is_one else _paths(value.yes, counted) + _paths(value.no, counted)
    return counted[id(value)]


def for_each(
    machine: Machine,
    items: Iterable[Value],
    body: Callable[[Value], Flow],
    variables: Iterable[str] = (),
    holder: Cell | None = None,
    wording: tuple[str, str] | None = None,
) -> Flow:
    """Runs a loop body for each item. `variables` are the slots of `holder` that it assigns."""
    depth = len(machine.guards)

    def visit(conditions: tuple[Condition, ...], item: Value) -> Flow:
        if not conditions:
            flow = body(machine.narrow(item))
            end_exits(machine, depth, Flow.CONTINUE)
            return Flow.NEXT if flow is Flow.CONTINUE else flow
        first, rest = conditions[0], conditions[1:]
        if first.role is not Role.LOOP:
            return fork(machine, first, lambda: visit(rest, item), lambda: Flow.NEXT)
        text, rounds = wording or (first.text, first.rounds)
        loop = replace(first, text=text, rounds=rounds, statement=machine.statement)
        repeat(machine, lambda: loop, lambda: visit(rest, item), variables, holder)
        return Flow.NEXT

    flow = Flow.NEXT
    for item in items:
        machine.step()
        flow = (
            visit(item.conditions, item.value) if isinstance(item, Sometimes) else visit((), item)
        )
        if flow:
            break
    end_exits(machine, depth, Flow.BREAK)
    return flow


def end_exits(machine: Machine, depth: int, reach: Flow) -> None:
    """Drops the guards left by exits that go no further than `reach`."""
    if len(machine.guards) > depth:
        machine.guards[depth:] = [
            guard for guard in machine.guards[depth:] if not guard.exit or guard.exit > reach
        ]


def repeat(
    machine: Machine,
    loop: Callable[[], Condition],
    body: Body,
    variables: Iterable[str],
    holder: Cell | None = None,
) -> None:
    """Walks a body once for any number of rounds.

    What one round hands to the next is unknown from the start, or the first round would pass for
    all of them. Tensors keep their producer, and are marked as carried.
    """
    machine.doubt("how often this loop runs is not known")
    holder = holder or machine.scope
    statement = machine.statement
    initial = {name: holder.slots[name] for name in variables if name in holder.slots}
    starts: list[Symbol] = []
    for name, value in initial.items():
        if holds_tensor(value):
            machine.heap.write(holder, name, map_leaves(value, _carried))
        elif not any(isinstance(part, Cell) for part in parts(value)):
            starts.append(describe(value))
            varying = combine("varying({}, {})", value, starts.count(starts[-1]), atomic=True)
            machine.heap.write(holder, name, amended(varying, text=name))
    condition = loop()
    arm = _walk(machine, condition, body)
    machine.statement = statement
    for name, value in initial.items():
        machine.heap.write(holder, name, value)
    if arm.raised:
        return
    stops = [guard.condition.test for guard in arm.exits if guard.exit >= Flow.BREAK]
    if stops or arm.flow >= Flow.BREAK:
        machine.effect(f"stops at {arm.flow.name}", *stops)  # One round cannot show this.
    for (cell, key), new in arm.writes.items():
        old = cell.slots.get(key, MISSING)
        if key is not ITEMS and old is not MISSING and cell is not machine.overwritten:
            # Only later rounds would read this, so no card shows it.
            if not isinstance(new, Tensor) or condition not in new.card.within:
                machine.effect("carries", new)
        machine.heap.write(cell, key, _after_loop(condition, cell, key, new, old))
    _carry_exits(machine, replace(arm, exits=[g for g in arm.exits if g.exit is Flow.RETURN]))


def _carried(value: Value) -> Value:
    return Tensor(value.card, value.port, carried=True) if isinstance(value, Tensor) else value


def _after_loop(loop: Condition, cell: Cell, key: object, new: Value, old: Value) -> Value:
    if key is ITEMS:
        if (
            isinstance(new, tuple)
            and isinstance(old, tuple)
            and old
            and new
            and new[0] is not old[0]
        ):
            if not any(is_definite((item,)) for item in new):
                return new  # It was blurred, and so already stands for what it was before.
        return merge(loop, ITEMS, new, old)
    if holds_tensor(new):
        return new
    is_scope = isinstance(cell, Scope)
    if any(isinstance(part, Cell | Module | Parameter) for part in parts(new)):
        return new if is_scope else Choice(loop, new, old)
    if old is MISSING and not is_scope:
        return Choice(loop, new, old)
    last = combine("last({!s}, {!s}, {!s})", new, old, loop.test, atomic=True)
    return amended(last, text=str(key)) if is_scope else last
