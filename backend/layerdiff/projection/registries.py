"""Runs the top-level code that fills a global, wherever in the repository that code is.

Globals are evaluated when they are read, so nothing would run `@register class Block` unless
something asked for `Block`. A configured target must see the table as it is after all imports.
"""

import ast
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence

from layerdiff.graph.records import Note
from layerdiff.projection.choices import same
from layerdiff.projection.control import Raised
from layerdiff.projection.machine import Machine
from layerdiff.projection.values import MISSING, Cell, Scope, Value
from layerdiff.source import writes
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.scanning import may_take
from layerdiff.source.syntax import statements_in, top_level, walk

_FILES = 300


def fill(
    machine: Machine,
    definition: Definition,
    names: Collection[str],
    define: Callable[[Machine, Definition], Value],
    is_shared: bool,
    tables: Sequence[Cell] = (),
) -> None:
    """Runs what uses one of `names` at import: in the definition's file, or in all if shared."""
    machine.ran_at_import.update(definition.bindings)
    read = set(machine.coverage.definitions)
    names = {*names, *_aliases(definition.file, names)}  # As in `BACKBONES = MODELS`.
    files = [definition.file, machine.stack[0].scope.file]
    if is_shared:
        machine.claims.may_be_unregistered = True
        files += _files_with(machine, names)
    machine.coverage.registries.update(names)
    fillers: dict[tuple[Cell, Hashable], SourceFile] = {}
    for file in dict.fromkeys(files):
        watched = tables if file is not definition.file else ()
        earlier = [dict(table.slots) for table in watched]
        own = {*names, *_aliases(file, names)}
        if is_shared:
            own |= set(_helpers(file, own))
        for statement, is_conditional in top_level(file.tree.body):
            if statement in machine.ran_at_import or not _uses(statement, own):
                continue
            if file is not definition.file:
                machine.claims.assume(f"Every file that fills {definition.name} is imported.")
            machine.coverage.fillings.append(statement)
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                define(machine, file.definitions[statement.name])
            elif kept := _kept_result(statement):
                define(machine, file.definitions[kept])
            else:
                run_at_import(machine, file, statement, is_conditional)
        for slot in _written_slots(watched, earlier):
            if (other := fillers.setdefault(slot, file)) is not file:
                why = f"{other.path} also enters {slot[1]!r}, and the later import decides"
                machine.claims.doubt(Note(file.path, 1, f"{why} what {definition.name} holds"))
    machine.coverage.entries |= machine.coverage.definitions - read


def _written_slots(
    tables: Sequence[Cell], earlier: list[dict[Hashable, Value]]
) -> Iterator[tuple[Cell, Hashable]]:
    for table, before in zip(tables, earlier, strict=True):
        for key, value in table.slots.items():
            if isinstance(key, str | int) and not same(value, before.get(key, MISSING)):
                yield table, key


def _helpers(file: SourceFile, names: Collection[str]) -> Iterator[str]:
    """The functions of a file that use the names as top-level code would, such as a `setup`."""
    for name, definition in file.definitions.items():
        body = statements_in(definition.function.body) if definition.function else ()
        if any(_uses(statement, names) for statement in body):
            yield name


def _files_with(machine: Machine, names: Collection[str]) -> list[SourceFile]:
    codebase = machine.codebase
    paths = [path for path in sorted(codebase.paths) if may_take(codebase.content(path), names)]
    if len(paths) > _FILES:
        machine.doubt(f"{min(names)} may be filled by more than {_FILES} files")
        return []
    return list(codebase.files(paths))


def _aliases(file: SourceFile, names: Collection[str]) -> Iterator[str]:
    for definition in file.definitions.values():
        match definition.bindings[-1:]:
            case [ast.ImportFrom(names=[alias])] if alias.name in names:
                yield definition.name
            case [ast.Assign(value=ast.Name() | ast.Attribute() as other)]:
                if _mentions(other, names):
                    yield definition.name


def _kept_result(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign([ast.Name(name)]):
            return name
    return None


def _uses(statement: ast.stmt, names: Collection[str]) -> bool:
    """Whether it may write through one of the names. One that only computes a value does not."""
    match statement:
        case ast.ClassDef():
            return any(
                _mentions(part, names) for part in statement.decorator_list + statement.bases
            )
        case ast.FunctionDef():
            return any(_mentions(part, names) for part in statement.decorator_list)
        case ast.Expr(ast.Call(callee)):
            return _mentions(callee, names)
        case ast.Assign([ast.Name()], ast.Call(ast.Name(callee))):
            return callee in names
        case ast.Assign(targets):
            return any(writes.changed_name(item) and _mentions(item, names) for item in targets)
        case ast.For(body=body):
            return any(_uses(inner, names) for inner, _ in top_level(body))
    return False


def _mentions(node: ast.expr, names: Collection[str]) -> bool:
    return any(
        (isinstance(part, ast.Name) and part.id in names)
        or (isinstance(part, ast.Attribute) and part.attr in names)
        for part in walk(node)
    )


def run_at_import(
    machine: Machine, file: SourceFile, statement: ast.stmt, is_conditional: bool
) -> None:
    machine.ran_at_import.add(statement)
    with machine.at_import(Scope(machine.heap.tick(), Definition(file, ""))):
        machine.node = statement
        if is_conditional:
            machine.doubt("this changes a global only under a condition")
        try:
            machine.run([statement])
        except Raised as raised:
            machine.doubt(f"this raises {raised.error} when its file is imported")
