"""Variables, globals and imports. A global is evaluated when it is first read."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial

from layerdiff import catalog
from layerdiff.graph.records import Note
from layerdiff.projection import adapters, patching, registries
from layerdiff.projection.adapters.summaries import is_summary, summary_of
from layerdiff.projection.choices import choose
from layerdiff.projection.control import Raised
from layerdiff.projection.import_errors import import_errors
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import combine, condition_for, named, renamed
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Cell,
    Choice,
    Class,
    Condition,
    Dict,
    Function,
    Instance,
    List,
    Origin,
    Scope,
    Value,
    amended,
    items_of,
)
from layerdiff.projection.variables import is_assigned_later, private_name, will_hold
from layerdiff.source import writes
from layerdiff.source.codebase import External, Meaning, Unreadable
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.syntax import ImportNode, walk


def load(machine: Machine, name: str) -> Value:
    scope = machine.stack[-1].scope
    value = scope.slots[name] if name in scope.slots else scope.find(name)
    if value is not MISSING and type(value) is not Choice:
        return value
    if value is MISSING and scope.owner and private_name(machine, name) in scope.owner.members:
        value = class_member(machine, scope.owner, private_name(machine, name))
    if isinstance(value, Choice):
        value = machine.narrow(value, keep_missing=True)
        if isinstance(value, Choice) and MISSING in (value.yes, value.no):
            machine.effect("may be unset", value.condition.test)
        value = machine.narrow(value)
    if value is not MISSING:
        return value
    if will_hold(machine, scope, name):
        machine.refuse("UnboundLocalError", f"{name} is read before it is assigned")
    if machine.is_configured and name == "__name__":
        return scope.file.module_name
    meanings = machine.codebase.lookup(scope.file, name)
    if len(meanings) == 1 and type(outside := meanings[0]) is External:
        if machine.stack[-1].function and not machine.importing:
            return outside_value(machine, outside)
    # Code that runs at import sees only the assignments above it.
    is_at_import = machine.activation.function is None and len(machine.stack) > 1
    line = machine.statement.lineno if is_at_import and machine.statement else None
    if (
        line
        and machine.is_configured
        and not _is_rebound(scope.file.definitions.get(name), machine)
    ):
        line = None  # Everyone must get the same object, to see what the others do to it.
    value = value_of(machine, meanings, name, line)
    if machine.importing and not is_at_import and is_assigned_later(machine, name):
        machine.doubt(f"{name} is assigned again after this has run at import")
    if is_at_import and _was_changed_since_import(machine, name, value):
        machine.doubt(f"{name} was changed after this ran at import")
    return value


def _was_changed_since_import(machine: Machine, name: str, value: Value) -> bool:
    if isinstance(machine.statement, ast.FunctionDef | ast.ClassDef) and isinstance(value, Cell):
        return False  # A default or a decorator only holds on to it.
    is_changed = isinstance(value, Cell) and value in machine.changed_globals
    return is_changed or (machine.scope.file, name) in machine.changed_globals


def _is_rebound(definition: Definition | None, machine: Machine) -> bool:
    """Whether code at import may see another value than the final one, and rely on that."""
    if definition and definition.is_bound_again:
        return True
    return not isinstance(machine.statement, ast.FunctionDef | ast.ClassDef | ast.Expr | ast.For)


def store(machine: Machine, name: str, value: Value) -> None:
    own = machine.scope
    scope: Scope | None = own
    if machine.is_configured and name in own.global_names:
        machine.effect(f"global {name}", value)
        if definition := machine.scope.file.definitions.get(name):
            global_value(machine, definition)  # So that what runs at import comes first.
        machine.store(machine.rebound, (machine.scope.file, name), value)
        return
    if name in own.outer_names:
        scope = own.parent
        while scope and not (name in scope.slots or will_hold(machine, scope, name)):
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
        if (machine.scope.file, name) in machine.rebound.slots:
            return machine.rebound.slots[machine.scope.file, name]
        machine.effect("undefined", name)
        if not name.startswith("__") and not _may_be_injected(machine.scope.file):
            machine.refuse("NameError", f"{name} is not defined")
        return named(name)
    if machine.is_configured and len(meanings) > 1 and is_missing(machine, meanings[0]):
        return value_of(machine, meanings[1:], name)
    match meanings[0]:
        case Definition() as definition:
            is_own = definition.file is machine.scope.file
            is_copied = not is_own and name in machine.scope.file.definitions
            if is_copied and (definition.file, definition.name) in machine.changed_globals:
                machine.doubt(f"{name} was imported before its own file assigned it again")
            return global_value(machine, definition, line if is_own else None)
        case Unreadable(note):
            machine.notes.append(note)
            return named(name)
        case External(external) if len(meanings) > 1 and is_optional(external):
            if machine.is_configured:
                kept = meanings[:1] if is_installed(machine, external) else meanings[1:]
                return value_of(machine, kept, name)
            fallback = value_of(machine, meanings[1:], name)
            return choose(import_works(external), meanings[0], fallback)
        case External() as outside:
            return outside_value(machine, outside)
    return meanings[0]


def _may_be_injected(file: SourceFile) -> bool:
    text = "\n".join(file.lines)
    return any(word in text for word in ("globals(", "locals(", "exec(", "import *", "global "))


def outside_value(machine: Machine, outside: External) -> Value:
    """An outside name, or for a configured target the summary that stands for it."""
    outside, summary = known_as(outside.name, machine.is_configured)
    return own_value(machine, summary) if summary else outside


@lru_cache(maxsize=4096)
def known_as(name: str, is_configured: bool) -> tuple[External, Definition | None]:
    """An outside name in its one spelling, and its summary if one applies."""
    name = catalog.canonical(name)
    return External(name), summary_of(name) if is_configured else None


def is_installed(machine: Machine, name: str) -> bool:
    """Whether a configured target can import an outside name. The answer is an assumption."""
    if not is_optional(name):
        return True
    package = name.partition(".")[0] or name
    if package in adapters.USUALLY_INSTALLED:
        machine.claims.assume(f"The package {package} is installed.")
    else:
        machine.claims.assume(f"The optional package {package} is not installed.")
    return package in adapters.USUALLY_INSTALLED


def is_missing(machine: Machine, meaning: Meaning) -> bool:
    """Whether an import that has a fallback fails, though its package is there."""
    if isinstance(meaning, Definition) and meaning.file is not machine.scope.file:
        machine.claims.assume(f"What {meaning.file.path} imports is installed.")
    return isinstance(meaning, External) and catalog.has(meaning.name) is False


def is_optional(name: str) -> bool:
    """Whether importing an outside name can fail where torch is installed."""
    return name.partition(".")[0] not in adapters.ALWAYS_INSTALLED


def import_works(name: str) -> Condition:
    package = name.partition(".")[0] or name
    condition = condition_for(named(f"{package} is installed"))
    return replace(condition, opposite_text=f"{package} is not installed")


def global_value(machine: Machine, definition: Definition, line: int | None = None) -> Value:
    if outside := adapters.stand_in(definition, machine.is_configured):
        return outside_value(machine, outside)
    value = own_value(machine, definition, line)
    return machine.rebound.slots.get((definition.file, definition.name), value)


def own_value(machine: Machine, definition: Definition, line: int | None = None) -> Value:
    """What a definition's source gives, even if an adapter summarises it."""
    whole = definition.statements
    if more := definition.indirect_changes:
        whole = sorted({*whole, *more}, key=lambda item: (item.lineno, item.col_offset))
    statements = [item for item in whole if line is None or item.lineno < line]
    statements = statements or whole
    key = (definition, len(statements))
    if machine.is_configured and definition.file not in machine.imported:
        enter_file(machine, definition.file)
    if key not in machine.globals:
        if not is_summary(definition.file):
            machine.coverage.definitions.add(definition.key)
        machine.globals[key] = named(definition.name)  # What a definition that needs itself sees.
        with _importing(machine):
            machine.globals[key] = _evaluate(machine, definition, statements)
    return machine.globals[key]


def _evaluate(machine: Machine, definition: Definition, statements: list[ast.stmt]) -> Value:
    scope = Scope(machine.heap.tick(), definition)
    value = _bind(machine, scope, definition.name, statements)
    # Functions made here must find the name among the globals, like any other.
    scope.slots.clear()
    if machine.is_configured:
        _await_fillers(machine, definition, value)
        if isinstance(value, Cell):
            value.is_global = True
        return value
    if type(value) is Instance and any(
        isinstance(v, Dict) and not v.slots for v in value.slots.values()
    ):
        value.registry = definition.name
    if isinstance(value, Function | Class) or not definition.run_time_writers:
        return value
    if isinstance(value, Dict | List):
        machine.coverage.is_dynamic = True
        message = f"{definition.name} is filled at run time, so what it holds is not known"
        machine.notes.append(Note(definition.file.path, statements[0].lineno, message))
    hidden = machine.escape(value)
    return amended(combine("varying({})", value, atomic=True), text=definition.name, hides=hidden)


def enter_file(machine: Machine, file: SourceFile) -> None:
    machine.imported.add(file)
    if machine.frame is None and not is_summary(file):
        for note in import_errors(machine.codebase, file):
            machine.claims.doubt(note)
    with _importing(machine):
        for other in patching.imported_whole(machine.codebase, file):
            if other not in machine.imported:
                enter_file(machine, other)
        patching.run_patches(machine, file, own_value)


@contextmanager
def _importing(machine: Machine) -> Iterator[None]:
    """What fills a global waits until no definition is half done, as it may need any of them."""
    machine.importing += 1
    try:
        yield
        while machine.importing == 1 and machine.after_import:
            machine.after_import.pop(0)()
    finally:
        machine.importing -= 1


def _await_fillers(machine: Machine, definition: Definition, value: Value) -> None:
    if is_summary(definition.file):
        return
    writers = definition.run_time_writers
    held = (value.contents, *value.slots.values()) if type(value) is Instance else (value,)
    tables = [item for item in held if isinstance(item, Dict | List)]
    is_filled = bool(writers) or (len(definition.statements) > 1 and isinstance(value, Instance))
    is_shared = any(is_filled or _is_empty_table(table) for table in tables)
    if writers and not tables:
        machine.claims.assume(f"Nothing else has changed the global {definition.name}.")
    if tables:
        machine.claims.tables.add(definition.name)
    if writers or (tables and (is_shared or isinstance(value, Instance))):
        names = {definition.name, *writers}
        machine.after_import.append(
            partial(registries.fill, machine, definition, names, own_value, is_shared, tables)
        )


def _is_empty_table(value: Value) -> bool:
    if isinstance(value, Dict):
        return all(isinstance(item, Dict) and not item.slots for item in value.slots.values())
    return isinstance(value, List) and not items_of(value)


def class_member(machine: Machine, cls: Class, name: str) -> Value:
    """What one class body binds to a name, evaluated on first use."""
    if name not in cls.values:
        cls.values[name] = MISSING  # `norm = norm` in a class body reads the global.
        scope = Scope(machine.heap.tick(), cls.scope.definition, cls.scope)
        scope.owner = cls
        with _importing(machine):
            written = cls.written_names.get(name, name)
            cls.values[name] = _bind(machine, scope, written, cls.members[name])
            match member := cls.values[name]:
                case Instance(cls=Class() as kind) if "__set_name__" in kind.member_names:
                    if machine.is_configured:
                        hook = machine.attribute(member, "__set_name__")
                        machine.call(hook, Arguments([cls, name]))
            if machine.is_configured and _is_class_registry(cls, name):
                definition = cls.scope.definition
                machine.after_import.append(
                    partial(registries.fill, machine, definition, _ways_to(cls), own_value, True)
                )
    return cls.values[name]


def settle_members(machine: Machine, cls: Class, reading: str | None = None) -> None:
    """Evaluates a class's plain members now: all, or those that are computed from one name."""
    for name, statements in list(cls.members.items()):
        plain = (item for item in statements if isinstance(item, ast.Assign | ast.AnnAssign))
        words = (node for item in plain for node in walk(item) if isinstance(node, ast.Name))
        if any(reading is None or (word.id == reading != name) for word in words):
            class_member(machine, cls, name)


def _is_class_registry(cls: Class, name: str) -> bool:
    """Whether a class holds an empty table that its own methods write to."""
    return _is_empty_table(cls.values[name]) and name in writes.filled_members(cls.node)


def _ways_to(cls: Class) -> set[str]:
    """The class's name, and those of the globals beside it that are made of it."""
    return {cls.name} | {
        name
        for name, definition in cls.scope.file.definitions.items()
        if any(
            isinstance(item, ast.Assign) and cls.name in ast.unparse(item.value)
            for item in definition.bindings
        )
    }


def _bind(machine: Machine, scope: Scope, name: str, statements: list[ast.stmt]) -> Value:
    with machine.at_import(scope):
        try:
            machine.run(statements)
        except Raised as raised:
            place = raised.site.span
            why = f"making {name} raises {raised.error} at {place.file}:{place.line}"
            return (
                amended(named(name), origin=Origin(named(name), {}, raised.site, why))
                if machine.is_configured
                else named(name)
            )
        value = machine.narrow(scope.slots.get(name, MISSING))
    return named(name) if value is MISSING else value
