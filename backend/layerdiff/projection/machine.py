"""The state of one evaluation, which the modules for each part of Python work on."""

from __future__ import annotations

import ast
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager

from layerdiff.graph.records import Note
from layerdiff.projection import limits
from layerdiff.projection.adapters.summaries import is_summary
from layerdiff.projection.choices import parts
from layerdiff.projection.claims import Claims
from layerdiff.projection.control import Activation, Flow, Guard, Raised
from layerdiff.projection.heap import Heap, merge
from layerdiff.projection.symbols import call_of, named
from layerdiff.projection.trace import Card, Coverage, Reading, Site
from layerdiff.projection.values import (
    MISSING,
    SCALARS,
    Arguments,
    Bound,
    Cell,
    Choice,
    Class,
    Condition,
    Dict,
    Function,
    Instance,
    List,
    Module,
    Role,
    Scope,
    Symbol,
    Tensor,
    Value,
)
from layerdiff.source.codebase import Codebase
from layerdiff.source.files import Definition, SourceFile

Position = tuple[ast.expr | ast.stmt, ast.stmt | None, tuple[tuple[str, ast.AST], ...]]
_CODELESS = frozenset({*SCALARS, Tensor, Module})


class Machine(ABC):
    def __init__(
        self, codebase: Codebase, start: Definition, is_configured: bool, reading: Reading
    ) -> None:
        self.is_configured = is_configured
        self.reading = reading
        self.codebase = codebase
        self.heap = Heap()
        self.coverage = Coverage()
        self.notes: list[Note] = []
        self.claims = Claims()
        self.attempts = 0
        """How many `try` blocks with a handler are open."""
        self.stack = [Activation(Scope(0, start))]
        self.guards: list[Guard] = []
        self.deductions = 0
        """How often the guards have answered a test."""
        self.node: ast.expr | ast.stmt = start.bindings[-1]
        self.callee: ast.expr | None = None
        """The attribute being read, if it is read in order to be called."""
        self.statement: ast.stmt | None = None
        self.steps = self.next_check = 0
        self.deadline = 0.0
        self.renew_budget()
        self.card_count = 0
        self.globals: dict[tuple[Definition, int], Value] = {}
        self.rebound = Cell(0)
        """The globals that functions have assigned, by file and name."""
        self.changed_globals: set[Hashable] = set()
        """What the model's own call has written to: cells, and the keys of `rebound`."""
        self.passed_through: dict[tuple[Instance, str], int] = {}
        """The heap's version when `__getattribute__` last just gave the stored attribute."""
        self.imported: set[SourceFile] = set()
        self.importing = 0
        self.at_yield: Callable[[Value], None] | None = None
        """Waits for the activation of a context manager's generator."""
        self.after_import: list[Callable[[], None]] = []
        self.ran_at_import: set[ast.stmt] = set()
        self.modules: list[Module] = []
        self.overwritten = Cell(0)
        """For each tensor that was changed in place, what it became."""
        self.frame: Card | None = None
        """Where cards go. None while the model is being constructed."""
        self.constructed = 0
        """The time at which construction ended."""
        self.module: Module | None = None
        """The module that is being constructed or called."""
        self.first_guard = 0
        self.calls: tuple[tuple[str, ast.AST], ...] = ()
        self.is_presuming = False
        self.is_quiet = False
        """Set inside tests and bookkeeping, where operations give symbols instead of cards."""

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def run(self, body: list[ast.stmt]) -> Flow: ...

    @abstractmethod
    def call(self, callee: Value, arguments: Arguments) -> Value: ...

    @abstractmethod
    def attribute(self, value: Value, name: str) -> Value: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None: ...

    @property
    def activation(self) -> Activation:
        return self.stack[-1]

    @property
    def scope(self) -> Scope:
        return self.stack[-1].scope

    @property
    def draws(self) -> bool:
        return self.frame is not None and not self.is_quiet

    @property
    def is_in_branch(self) -> bool:
        return any(guard.condition.role is Role.BRANCH for guard in self.guards)

    @property
    def is_building(self) -> bool:
        """Whether a configured model is being made, so that evaluation must be exact or doubted."""
        return self.is_configured and self.frame is None

    @property
    def is_undecided(self) -> bool:
        """Whether what runs now may not run at all, or may run many times."""
        return any(guard.condition.role in (Role.BRANCH, Role.LOOP) for guard in self.guards)

    def step(self, cost: int = 1) -> None:
        self.steps += cost
        if self.steps > self.next_check:
            self.check_limits()

    def check_limits(self) -> None:
        if self.steps > limits.STEPS:
            raise limits.LimitReached(f"the limit of {limits.STEPS:,} steps")
        # Steps are not all equally cheap, so source could make few of them very slow.
        if time.process_time() > self.deadline:
            raise limits.LimitReached(f"the limit of {limits.SECONDS} seconds")
        self.next_check = self.steps + 2048  # Reading that clock is a system call.

    def renew_budget(self) -> None:
        self.steps = self.next_check = 0
        self.deadline = time.process_time() + limits.SECONDS

    def site(self, node: ast.expr | ast.stmt | None = None) -> Site:
        activation = self.stack[-1]
        conditions = tuple([guard.condition for guard in self.guards[self.first_guard :]])
        if at := activation.caller:
            return Site(at.file, at.node, at.statement, at.function, self.calls, conditions)
        file = activation.scope.file
        return Site(
            file, node or self.node, self.statement, activation.function, self.calls, conditions
        )

    def note(self, message: str) -> Note:
        if caller := self.activation.caller:
            return Note(caller.file.path, caller.node.lineno, message)
        return Note(self.scope.file.path, self.node.lineno, message)

    def doubt(self, message: str) -> None:
        """Records that a real run may differ from here on, so the weights are no promise."""
        if self.is_building:
            self.claims.doubt(self.note(message))

    def assume_passed(self, check: Site) -> None:
        """Records that a check could not be decided, and that evaluation goes on past it."""
        if self.is_building:
            self.claims.assume_passed(f"{check.span.file}:{check.span.line}")

    def refuse(self, error: str, reason: str) -> None:
        """Python or torch raises here. Only where evaluation is exact can that be relied on."""
        if self.is_building:
            raise Raised(error, self.site(), reason)

    def new_list(self, items: Iterable[Value], is_set: bool = False) -> List:
        listed = tuple(items)
        self.step(len(listed) // 16)
        return List(self.heap.tick(), listed, is_set)

    def new_dict(self, entries: Iterable[tuple[Hashable, Value]] = ()) -> Dict:
        mapping = Dict(self.heap.tick())
        mapping.slots.update(entries)
        self.step(len(mapping.slots) // 16)
        return mapping

    def store(self, cell: Cell, key: Hashable, value: Value) -> None:
        """Writes a slot. Paths that already left keep the value they had."""
        if self.frame and cell.born <= self.constructed and not isinstance(cell, Scope):
            self.effect("keeps", value)  # The next call will see it, and this one shows no more.
        if (cell.is_global or cell is self.rebound) and not self.importing:
            self.changed_globals.add(cell if cell.is_global else key)
        if isinstance(cell, Dict) and (cell.mirrors or cell.is_copy):
            self.doubt("an object's own table is changed in a way that cannot be followed")
        for guard in reversed(self.guards):
            if guard.exit and cell.born < guard.since:
                if not (guard.exit is Flow.RETURN and cell is guard.scope):
                    value = merge(guard.condition, key, value, cell.slots.get(key, MISSING))
        self.heap.write(cell, key, value)

    def known(self, test: Symbol) -> bool | None:
        """What the conditions in force say of a test."""
        if test.negates:
            opposite = self.known(test.negates)
            return None if opposite is None else not opposite
        for guard in reversed(self.guards):
            if test in guard.facts:
                self.deductions += 1
                return guard.facts[test]
        return None

    def holds(self, condition: Condition) -> bool | None:
        known = self.known(condition.test)
        return None if known is None else known == condition.holds

    def narrow(self, value: Value, keep_missing: bool = False) -> Value:
        """A choice without the arms that cannot be taken here."""
        while isinstance(value, Choice):
            holds = self.holds(value.condition)
            if holds is None and not keep_missing and MISSING in (value.yes, value.no):
                holds = value.no is MISSING
            if holds is None:
                break
            value = value.yes if holds else value.no
        return value

    def effect(self, label: str, *values: Value) -> None:
        """Records that this statement does something that the graph does not show."""
        caller = self.activation.caller
        if statement := caller.statement if caller else self.statement:
            tests = [guard.condition for guard in self.guards[self.first_guard :]]
            keys = [named(test.key) for test in tests if test.role is not Role.DECIDED]
            described = call_of(named(label), Arguments([*values, *keys]))
            self.coverage.effects.setdefault(statement, []).append(described)

    def mutation(self) -> None:
        """Records that this statement changes a value in place, so its order matters."""
        if self.statement:
            self.coverage.mutations.add(self.statement)

    def escape(self, *values: Value) -> tuple[Function | Class, ...]:
        """Records that unknown code gets hold of values, and returns the code among them."""
        if _CODELESS.issuperset(map(type, values)):
            return ()
        found: list[Function | Class] = []
        for part in parts(values):
            match part:
                case Function() | Class():
                    found.append(part)
                case Bound():
                    found.append(part.function)
                case Symbol():
                    found += part.hides
                case Instance(cls=Class() as cls) if not isinstance(part, Module):
                    self.coverage.escaped.add(cls)
        found = [code for code in found if not is_summary(code.scope.file)]
        self.coverage.escaped.update(found)
        return tuple(dict.fromkeys(found))

    def fail(self, error: str, instead: Symbol) -> Value:
        """An error that the code itself catches is raised. Any other leaves an unknown."""
        if self.activation.try_depth:
            raise Raised(error, self.site())
        return instead

    @contextmanager
    def assuming(self, condition: Condition) -> Iterator[None]:
        guard = Guard(condition)
        self.guards.append(guard)
        try:
            yield
        finally:
            self.guards.remove(guard)

    @contextmanager
    def quietly(self, is_quiet: bool = True) -> Iterator[None]:
        saved, self.is_quiet = self.is_quiet, is_quiet
        try:
            yield
        finally:
            self.is_quiet = saved

    @contextmanager
    def inside(self, module: Module, frame: Card | None) -> Iterator[None]:
        """Guards and helper calls count from the module that they are in."""
        saved = self.module, self.frame, self.first_guard, self.calls
        self.module, self.frame, self.first_guard, self.calls = module, frame, len(self.guards), ()
        try:
            yield
        finally:
            self.module, self.frame, self.first_guard, self.calls = saved

    @contextmanager
    def inside_constructor(self) -> Iterator[None]:
        """For code that draws nothing, and is followed as exactly as a constructor."""
        saved, self.frame = self.frame, None
        try:
            yield
        finally:
            self.frame = saved

    def enter(self, activation: Activation) -> Position:
        """Always pair it with `leave`. A context manager would slow every call."""
        activation.first_guard = len(self.guards)
        if is_summary(activation.scope.file):
            activation.caller = self.site()
        self.stack.append(activation)
        return self.node, self.statement, self.calls

    def leave(self, position: Position) -> None:
        del self.guards[self.stack.pop().first_guard :]
        self.node, self.statement, self.calls = position

    @contextmanager
    def at_import(self, scope: Scope) -> Iterator[None]:
        """Evaluates a definition as an import would have, whatever is going on now."""
        saved = self.guards, self.frame, self.module, self.first_guard, self.heap.suspend()
        self.guards, self.frame, self.module, self.first_guard = [], None, None, 0
        attempts, self.attempts = self.attempts, 0
        position = self.enter(Activation(scope))
        try:
            self.calls = ()
            yield
        finally:
            self.leave(position)
            self.guards, self.frame, self.module, self.first_guard = saved[:4]
            self.heap.resume(saved[4])
            self.attempts = attempts
