"""Variables, globals and imports. A global is evaluated when it is first read."""

import ast
from dataclasses import replace

from layerdiff.graph.records import Note
from layerdiff.projection import adapters
from layerdiff.projection.choices import choose
from layerdiff.projection.machine import Machine, Raised
from layerdiff.projection.symbols import combine, condition_for, named, renamed
from layerdiff.projection.values import (
    MISSING,
    Choice,
    Class,
    Condition,
    Dict,
    Function,
    Instance,
    List,
    Scope,
    Value,
)
from layerdiff.source.codebase import External, Meaning, Unreadable
from layerdiff.source.files import Definition
from layerdiff.source.syntax import ImportNode


def load(machine: Machine, name: str) -> Value:
    scope = machine.scope
    value = scope.find(name)
    if value is MISSING and scope.owner and name in scope.owner.members:
        value = class_member(machine, scope.owner, name)
    if isinstance(value, Choice):
        value = machine.narrow(value, keep_missing=True)
        if isinstance(value, Choice) and MISSING in (value.yes, value.no):
            machine.effect("may be unset", value.condition.test)
        value = machine.narrow(value)
    if value is not MISSING:
        return value
    meanings = machine.codebase.lookup(scope.file, name)
    # Code that runs at import sees only the assignments above it.
    is_at_import = machine.activation.function is None and len(machine.stack) > 1
    line = machine.statement.lineno if is_at_import and machine.statement else None
    return value_of(machine, meanings, name, line)


def store(machine: Machine, name: str, value: Value) -> None:
    scope: Scope | None = machine.scope
    if name in machine.scope.outer_names:
        scope = machine.scope.parent
        while scope and name not in scope.slots:
            scope = scope.parent
    if scope:
        machine.store(scope, name, renamed(value, name))
    else:
        machine.effect(f"global {name}", value)


def run_import(machine: Machine, statement: ImportNode) -> None:
    for alias in statement.names:
        name = alias.asname or alias.name.partition(".")[0]
        meanings = machine.codebase.imported(machine.scope.file, statement, alias)
        store(machine, name, value_of(machine, meanings, name))


def value_of(
    machine: Machine, meanings: list[Meaning], name: str, line: int | None = None
) -> Value:
    """The value of a name. Where it has several meanings, the later ones are fallbacks."""
    if not meanings:
        machine.effect("undefined", name)
        return named(name)
    match meanings[0]:
        case Definition() as definition:
            is_own = definition.file is machine.scope.file
            return global_value(machine, definition, line if is_own else None)
        case Unreadable(note):
            machine.notes.append(note)
            return named(name)
        case External(external) if len(meanings) > 1 and is_optional(external):
            fallback = value_of(machine, meanings[1:], name)
            return choose(import_works(external), meanings[0], fallback)
    return meanings[0]


def is_optional(name: str) -> bool:
    """Whether importing an outside name can fail where torch is installed."""
    return name.partition(".")[0] not in adapters.ALWAYS_INSTALLED


def import_works(name: str) -> Condition:
    package = name.partition(".")[0] or name
    condition = condition_for(named(f"{package} is installed"))
    return replace(condition, opposite_text=f"{package} is not installed")


def global_value(machine: Machine, definition: Definition, line: int | None = None) -> Value:
    return adapters.stand_in(definition) or own_value(machine, definition, line)


def own_value(machine: Machine, definition: Definition, line: int | None = None) -> Value:
    """What a definition's source gives, even if an adapter summarises it."""
    statements = [item for item in definition.statements if line is None or item.lineno < line]
    statements = statements or definition.statements
    key = (definition, len(statements))
    if key not in machine.globals:
        machine.coverage.definitions.add(definition.key)
        machine.globals[key] = named(definition.name)  # What a definition that needs itself sees.
        machine.globals[key] = _evaluate(machine, definition, statements)
    return machine.globals[key]


def _evaluate(machine: Machine, definition: Definition, statements: list[ast.stmt]) -> Value:
    scope = Scope(machine.heap.tick(), definition)
    value = _bind(machine, scope, definition.name, statements)
    # Functions made here must find the name among the globals, like any other.
    scope.slots.clear()
    if type(value) is Instance and any(
        isinstance(v, Dict) and not v.slots for v in value.slots.values()
    ):
        value.registry = definition.name
    if (
        isinstance(value, Function | Class)
        or definition.name not in definition.file.run_time_writers
    ):
        return value
    if isinstance(value, Dict | List):
        machine.coverage.is_dynamic = True
        message = f"{definition.name} is filled at run time, so what it holds is not known"
        machine.notes.append(Note(definition.file.path, statements[0].lineno, message))
    hidden = machine.escape(value)
    return replace(combine("varying({})", value, atomic=True), text=definition.name, hides=hidden)


def class_member(machine: Machine, cls: Class, name: str) -> Value:
    """What one class body binds to a name, evaluated on first use."""
    if name not in cls.values:
        cls.values[name] = MISSING  # `norm = norm` in a class body reads the global.
        scope = Scope(machine.heap.tick(), cls.scope.definition, cls.scope)
        scope.owner = cls
        cls.values[name] = _bind(machine, scope, name, cls.members[name])
    return cls.values[name]


def _bind(machine: Machine, scope: Scope, name: str, statements: list[ast.stmt]) -> Value:
    with machine.at_import(scope):
        try:
            machine.run(statements)
        except Raised:
            return named(name)
        value = machine.narrow(scope.slots.get(name, MISSING))
    return named(name) if value is MISSING else value
