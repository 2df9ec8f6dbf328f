"""Python's statements."""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from layerdiff.projection import contexts, definitions, exceptions, limits, names, operators, stores
from layerdiff.projection.branches import end_exits, for_each, fork, repeat
from layerdiff.projection.control import Flow, Guard
from layerdiff.projection.machine import Machine
from layerdiff.projection.sequences import running
from layerdiff.projection.symbols import combine, condition_for, named
from layerdiff.projection.truth import test
from layerdiff.projection.values import (
    MISSING,
    Condition,
    List,
    Role,
    Value,
    amended,
    items_of,
)
from layerdiff.source.syntax import bound_names, dotted_parts, is_inert, walk
from layerdiff.source.writes import changed_name


def run(machine: Machine, body: list[ast.stmt]) -> Flow:
    outer = machine.statement
    try:
        for statement in body:
            machine.step()
            machine.node = machine.statement = statement
            machine.coverage.visited.add(statement)
            if flow := _HANDLERS.get(type(statement), _unsupported)(machine, statement):
                return flow
        return Flow.NEXT
    except limits.LimitReached as limit:
        if not machine.activation.caller:
            limit.place = limit.place or (machine.scope.file.path, statement.lineno)
        raise
    finally:
        machine.statement = outer


def _unsupported(machine: Machine, statement: ast.stmt) -> None:
    machine.effect(type(statement).__name__)
    machine.doubt("this kind of statement is not followed")
    for name in bound_names([statement]):
        names.store(machine, name, named(name))


def _expression(machine: Machine, statement: ast.Expr) -> None:
    if not is_inert(statement):
        value = machine.evaluate(statement.value)
        if isinstance(value, List) and value.reads_left and items_of(value):
            machine.doubt("this iterator is never read, so Python does not run what it would do")


def _assign(machine: Machine, statement: ast.Assign | ast.AnnAssign) -> None:
    if statement.value:
        value = machine.evaluate(statement.value)
        for target in (
            statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        ):
            machine.assign(target, value)


def _augmented(machine: Machine, statement: ast.AugAssign) -> None:
    if machine.is_building and _changes_in_place(statement.target):
        machine.doubt("the target of this assignment changes something when it is read")
    current, operand = machine.evaluate(statement.target), machine.evaluate(statement.value)
    machine.node = statement
    machine.assign(statement.target, operators.augmented(machine, statement, current, operand))


def _changes_in_place(node: ast.expr) -> bool:
    """Whether it matters that the evaluator reads an expression more often than Python does."""
    calls = (part for part in walk(node) if isinstance(part, ast.Call))
    return any(changed_name(call) or dotted_parts(call.func) == ("next",) for call in calls)


def _delete(machine: Machine, statement: ast.Delete) -> None:
    machine.effect("del")
    for target in statement.targets:
        for part in target.elts if isinstance(target, ast.Tuple | ast.List) else [target]:
            stores.assign(machine, part, MISSING)


def _return(machine: Machine, statement: ast.Return) -> Flow:
    value = machine.evaluate(statement.value) if statement.value else None
    activation = machine.activation
    # Earlier returns are tried first, so their conditions need not be repeated here.
    conditions = [
        guard.condition
        for guard in machine.guards[activation.first_guard :]
        if guard.exit is not Flow.RETURN and guard.condition.role in (Role.BRANCH, Role.LOOP)
    ]
    activation.returns.append((conditions, value))
    return Flow.RETURN


def condition_of(machine: Machine, source: ast.expr) -> Condition:
    """A test as a condition. One that is decided `holds` if the test is true."""
    deductions = machine.deductions
    truth = test(machine, source)
    if not isinstance(truth, bool):
        return condition_for(truth, source, machine.statement)
    return _decided(source, truth, machine.deductions != deductions)


@lru_cache(maxsize=4096)
def _decided(source: ast.expr, holds: bool, is_deduced: bool) -> Condition:
    condition = condition_for(named("decided"), source, None, Role.DECIDED)
    condition = replace(condition, is_deduced=is_deduced)
    return condition if holds else condition.opposite()


def branch(
    machine: Machine, condition: Condition, then: Callable[[], Flow], otherwise: Callable[[], Flow]
) -> Flow:
    if condition.role is not Role.DECIDED:
        return fork(machine, condition, then, otherwise)
    guard = Guard(condition)
    machine.guards.append(guard)  # `assuming`, spelled out for speed.
    try:
        return then() if condition.holds else otherwise()
    finally:
        machine.guards.remove(guard)


@lru_cache(maxsize=1024)
def loop_wording(loop: ast.For | ast.comprehension) -> tuple[str, str]:
    """A loop's heading, and its number of rounds."""
    targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
    heading = f"for {', '.join(map(ast.unparse, targets))} in {ast.unparse(loop.iter)}"
    match loop.iter:
        case ast.Call(ast.Name("range"), [count]):
            return heading, ast.unparse(count)
        case ast.Call(ast.Name("enumerate" | "zip" | "reversed"), [first, *_]):
            return heading, f"len({ast.unparse(first)})"
    return heading, f"len({ast.unparse(loop.iter)})"


def _if(machine: Machine, statement: ast.If) -> Flow:
    return branch(
        machine,
        condition_of(machine, statement.test),
        lambda: run(machine, statement.body),
        lambda: run(machine, statement.orelse),
    )


@lru_cache(maxsize=1024)
def _carried_names(loop: ast.For) -> list[str]:
    own = set(bound_names([ast.Expr(loop.target)]))
    return [name for name in dict.fromkeys(bound_names(loop.body)) if name not in own]


def _for(machine: Machine, statement: ast.For) -> Flow:
    def body(item: Value) -> Flow:
        machine.assign(statement.target, item)
        return run(machine, statement.body)

    iterable = machine.evaluate(statement.iter)
    items = running(machine, iterable)
    forks = machine.heap.branch_count
    flow = for_each(
        machine,
        items,
        body,
        _carried_names(statement),
        wording=loop_wording(statement),
    )
    return _after_loop(machine, statement, flow, forks)


def _while(machine: Machine, statement: ast.While) -> Flow:
    def loop() -> Condition:
        rounds = combine("while {!s}", test(machine, statement.test))
        text = f"while {ast.unparse(statement.test)}"
        return Condition(text, rounds, role=Role.LOOP, statement=statement)

    depth, flow, forks = len(machine.guards), Flow.NEXT, machine.heap.branch_count
    for _ in range(limits.ITEMS):
        truth = test(machine, statement.test)
        if truth is False:
            break
        # Once an exit depends on something unknown, so does the number of rounds.
        if truth is not True or len(machine.guards) > depth:
            variables = dict.fromkeys(bound_names(statement.body))
            repeat(machine, loop, lambda: run(machine, statement.body), variables)
            break
        flow = run(machine, statement.body)
        end_exits(machine, depth, Flow.CONTINUE)
        if flow > Flow.CONTINUE:
            break
    else:
        raise limits.LimitReached(f"the limit of {limits.ITEMS:,} rounds of one loop")
    end_exits(machine, depth, Flow.BREAK)
    return _after_loop(machine, statement, flow, forks)


def _after_loop(machine: Machine, statement: ast.For | ast.While, flow: Flow, forks: int) -> Flow:
    is_certain = forks == machine.heap.branch_count
    if flow > Flow.CONTINUE:
        return Flow.RETURN if flow is Flow.RETURN else Flow.NEXT
    if not statement.orelse:
        return Flow.NEXT
    if machine.is_building and is_certain:
        return run(machine, statement.orelse)
    finished = condition_for(named("the loop ran to its end"), None, statement)
    return fork(machine, finished, lambda: run(machine, statement.orelse), lambda: Flow.NEXT)


def _match(machine: Machine, statement: ast.Match) -> Flow:
    subject = machine.evaluate(statement.subject)
    machine.effect("match", subject)
    if machine.is_building and _changes_in_place(statement.subject):
        machine.doubt("the subject of this match changes something when it is read")

    def from_case(index: int) -> Flow:
        if index == len(statement.cases):
            return Flow.NEXT
        case = statement.cases[index]
        source = _pattern_test(statement.subject, case.pattern)
        if source is None:
            source = ast.Name(
                f"{ast.unparse(statement.subject)} matches {ast.unparse(case.pattern)}"
            )
            matches = combine("{} matches {}", subject, named(ast.dump(case.pattern)))
            condition = condition_for(matches, source, machine.statement)
            for name in bound_names(
                [ast.Match(statement.subject, [ast.match_case(case.pattern, None, [])])]
            ):
                names.store(machine, name, amended(combine("{}.{}", subject, name), text=name))
        else:
            condition = condition_of(machine, source)

        def then() -> Flow:
            def body() -> Flow:
                return run(machine, case.body)

            if case.guard is None:
                return body()
            guard = condition_of(machine, case.guard)
            return branch(machine, guard, body, lambda: from_case(index + 1))

        return branch(machine, condition, then, lambda: from_case(index + 1))

    return from_case(0)


def _pattern_test(subject: ast.expr, pattern: ast.pattern) -> ast.expr | None:
    """The comparison that a pattern of plain values amounts to."""
    match pattern:
        case ast.MatchValue(value):
            return ast.copy_location(ast.Compare(subject, [ast.Eq()], [value]), value)
        case ast.MatchSingleton(constant):
            wanted = ast.copy_location(ast.Constant(constant), subject)
            return ast.copy_location(ast.Compare(subject, [ast.Is()], [wanted]), subject)
        case ast.MatchClass(cls, [], [], []):
            check = ast.copy_location(ast.Name("isinstance", ast.Load()), cls)
            return ast.copy_location(ast.Call(check, [subject, cls], []), cls)
        case ast.MatchAs(None, None):
            return ast.copy_location(ast.Constant(True), subject)
        case ast.MatchOr(patterns):
            tests = [found for item in patterns if (found := _pattern_test(subject, item))]
            return ast.BoolOp(ast.Or(), tests) if len(tests) == len(patterns) else None
    return None


def _declare_outer(machine: Machine, statement: ast.Global | ast.Nonlocal) -> None:
    machine.effect("global")
    machine.scope.outer_names.update(statement.names)
    if isinstance(statement, ast.Global):
        machine.scope.global_names.update(statement.names)


_HANDLERS: dict[type[ast.stmt], Callable[[Machine, Any], Flow | None]] = {
    ast.Expr: _expression,
    ast.Assign: _assign,
    ast.AnnAssign: _assign,
    ast.AugAssign: _augmented,
    ast.Delete: _delete,
    ast.Return: _return,
    ast.If: _if,
    ast.For: _for,
    ast.While: _while,
    ast.With: contexts.run_with,
    ast.Raise: exceptions.run_raise,
    ast.Assert: exceptions.run_assert,
    ast.Try: exceptions.run_try,
    ast.Match: _match,
    ast.Global: _declare_outer,
    ast.Nonlocal: _declare_outer,
    ast.Import: names.run_import,
    ast.ImportFrom: names.run_import,
    ast.FunctionDef: definitions.define_function,
    ast.ClassDef: definitions.define_class,
    ast.Pass: lambda machine, statement: None,
    ast.Break: lambda machine, statement: Flow.BREAK,
    ast.Continue: lambda machine, statement: Flow.CONTINUE,
}
