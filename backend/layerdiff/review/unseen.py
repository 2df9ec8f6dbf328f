"""The code that an evaluation cannot vouch for, because code it did not run may call it."""

import ast
from collections.abc import Iterable
from functools import cached_property
from itertools import repeat
from weakref import WeakKeyDictionary

import msgspec

from layerdiff.projection.trace import Coverage
from layerdiff.projection.values import Class, Function
from layerdiff.review.sides import Side
from layerdiff.source.discovery import is_model
from layerdiff.source.files import Definition
from layerdiff.source.outline import Line, Reference, Unit, lines_of, outline
from layerdiff.source.reach import referents
from layerdiff.source.syntax import FunctionNode, bound_names

_ENTRY_POINTS = frozenset({"__init__", "forward"})
Place = tuple[Definition, Line]
_members: WeakKeyDictionary[Definition, dict[str, list[Line]]] = WeakKeyDictionary()


def was_evaluated(line: Line, coverage: Coverage) -> bool:
    """Whether every name and constant of a line was read at least once."""
    if isinstance(line.statement, FunctionNode) and not line.decorator:
        return line.statement in coverage.called
    return line.statement in coverage.visited and coverage.visited.issuperset(line.leaves)


class Doubts:
    """What escaped to unknown code, and what unevaluated code refers to."""

    def __init__(self, side: Side) -> None:
        self._side = side

    def covers(self, definition: Definition, unit: Unit | None, line: Line) -> bool:
        # The walk reads all that the model reaches, but never enters `__init__` or `forward`.
        is_apart = definition.classes and unit and member_names(unit, line) <= _ENTRY_POINTS
        return (definition, line) in self._escaped or (not is_apart and line in self._referred_to)

    @cached_property
    def _escaped(self) -> set[Place]:
        return {place for code in self._side.trace.coverage.escaped for place in _places_of(code)}

    @cached_property
    def _referred_to(self) -> set[Line]:
        side, coverage = self._side, self._side.trace.coverage
        definitions = list(map(side.as_evaluated, side.reach.definitions.values()))
        unevaluated = [
            (definition, line)
            for definition in definitions
            for line in lines_of(definition)
            if not was_evaluated(line, coverage)
        ]
        return _Walk(side, definitions, enters_classes=False).run([*unevaluated, *self._escaped])


def hidden_lines(
    side: Side, hides: Iterable[Function | Class], receiver: Class | None
) -> set[Line]:
    """All that an opaque call may run: its own body, methods of `self`, and what they refer to."""
    start = [place for code in hides for place in _places_of(code)]
    classes = [
        base.scope.definition
        for base in (receiver.order if receiver else [])
        if isinstance(base, Class)
    ]
    return _Walk(side, classes, enters_classes=True).run(start) | {line for _, line in start}


def feeding_lines(side: Side, statements: set[ast.stmt]) -> set[Line]:
    """All that may decide what some statements do: their functions, callers and references.

    The search stops at a module's constructor, whose arguments are compared as its declaration.
    """
    if not statements:
        return set()
    definitions = list(map(side.as_evaluated, side.reach.definitions.values()))
    units = {
        unit: owner
        for owner in definitions
        for unit in outline(owner).values()
        if any(line.statement in side.trace.coverage.visited for line in unit.lines)
    }
    feeding = [unit for unit in units if any(line.statement in statements for line in unit.lines)]
    for unit in feeding:
        callers = (
            other for other in units if _may_call(side, units[other], other, units[unit], unit)
        )
        feeding += [other for other in callers if other not in feeding]
    start = [(units[unit], line) for unit in feeding for line in unit.lines]
    return _Walk(side, definitions, enters_classes=False).run(start) | {line for _, line in start}


def call_lines(side: Side) -> set[Line]:
    """The factories, configs and helpers by which a configured target comes to its model."""
    return {
        line
        for definition in side.revision.up_to_models(side.target)
        for line in lines_of(side.as_evaluated(definition))
    }


def _may_call(side: Side, caller: Definition, body: Unit, owner: Definition, unit: Unit) -> bool:
    name = unit.function.name if unit.function else ""
    if owner.classes and name not in ("", *_ENTRY_POINTS):
        return any(name in line.attributes for line in body.lines)
    if name == "forward":
        return body.name != "__init__" and bool(caller.classes)
    if name == "__init__" and is_model(side.revision.index, owner):
        if body.name != "__init__":
            return False
        body = outline(caller)[""]  # Only a subclass calls it by name, and its heading says so.
    used = side.revision.dependencies.of_line
    return any(other.key == owner.key for line in body.lines for other in used(caller.file, line))


def is_overridden(side: Side, definition: Definition, method: str) -> bool:
    """Whether a class is only a base here, and each subclass replaces the method for good."""
    revision = side.revision
    users = [
        revision.whole(other)
        for other in side.reach.definitions.values()
        if other.key != definition.key
        if any(
            isinstance(used, Definition) and used.key == definition.key
            for used in revision.dependencies.direct(other)
        )
    ]

    def replaces(user: Definition) -> bool:
        body = [line for line in lines_of(user) if not isinstance(line.statement, ast.ClassDef)]
        used = referents(revision.index, user.file, body)
        if not user.classes or any(
            isinstance(item, Definition) and item.key == definition.key for item in used
        ):
            return False
        if any(method in line.attributes and Reference(("super",)) in line.tokens for line in body):
            return False
        return method in outline(user) or is_overridden(side, user, method)

    return definition.key != side.definition.key and bool(users) and all(map(replaces, users))


def _places_of(code: Function | Class) -> list[Place]:
    definition = code.scope.definition
    if isinstance(code, Class):
        owners = [base.scope.definition for base in code.order if isinstance(base, Class)]
        return [(owner, line) for owner in owners for line in lines_of(owner)]
    node = code.node
    return [
        (definition, line)
        for line in lines_of(definition)
        if line.statement.lineno <= (node.end_lineno or 0) and _last_line(line) >= node.lineno
        if not line.decorator
    ]


def _last_line(line: Line) -> int:
    """The last line of a statement, not counting a block that it opens."""
    statement = line.statement
    return statement.lineno if hasattr(statement, "body") else statement.end_lineno or 0


class _Walk(msgspec.Struct):
    side: Side
    classes: list[Definition]
    """Those whose members an attribute name may mean."""
    enters_classes: bool

    def run(self, start: list[Place]) -> set[Line]:
        members = self._members()
        revision = self.side.revision
        entered: set[str] = set()
        pending, walked = list(start), set()
        for definition, line in pending:
            if line in walked:
                continue
            walked.add(line)
            found: list[Place] = []
            for name in line.attributes:
                found += members.pop(name, ())
            for referent in revision.dependencies.of_line(definition.file, line):
                if referent.key not in entered:
                    entered.add(referent.key)
                    other = self.side.as_evaluated(referent)
                    if (self.enters_classes and other not in self.classes) or not other.classes:
                        found += [(other, inner) for inner in lines_of(other)]
            pending += found
        return {line for _, line in pending[len(start) :]}

    def _members(self) -> dict[str, list[Place]]:
        members: dict[str, list[Place]] = {}
        for definition in (item for item in self.classes if item.classes):
            for name, lines in _member_lines(definition).items():
                members.setdefault(name, []).extend(zip(repeat(definition), lines))
        return members


def _member_lines(definition: Definition) -> dict[str, list[Line]]:
    if definition not in _members:
        found: dict[str, list[Line]] = {}
        for unit in outline(definition).values():
            for line in unit.lines:
                for name in member_names(unit, line) - _ENTRY_POINTS:
                    found.setdefault(name, []).append(line)
        _members[definition] = found
    return _members[definition]


def member_names(unit: Unit, line: Line) -> set[str]:
    if unit.function:
        return {unit.function.name}
    is_assignment = isinstance(line.statement, ast.Assign | ast.AnnAssign)
    return set(bound_names([line.statement])) if is_assignment else set()
