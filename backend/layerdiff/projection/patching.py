"""Top-level code that changes what another file defines. Reading a global would not run it."""

import ast
import posixpath
from collections.abc import Callable, Iterator
from functools import partial

from layerdiff.graph.records import Note
from layerdiff.projection.machine import Machine
from layerdiff.projection.registries import run_at_import
from layerdiff.projection.values import Value
from layerdiff.source.codebase import Codebase, External, Namespace
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.syntax import dotted_parts, top_level, walk, walk_scope
from layerdiff.source.writes import changed_name

_LISTED = 8
"""A package that imports more modules in one statement only lists them."""


def run_patches(
    machine: Machine, file: SourceFile, define: Callable[[Machine, Definition], Value]
) -> None:
    """Does what importing a file does to others. It is too late for what was read already."""
    for statement, is_conditional in top_level(file.tree.body):
        if statement in machine.ran_at_import:
            continue
        changed = [
            meaning
            for parts in _changed_by(file, statement)
            for meaning, _ in machine.codebase.resolve(file, parts)
            if not isinstance(meaning, External) or meaning.name.startswith("torch.nn")
        ]
        read = machine.coverage.definitions
        if late := [item for item in changed if isinstance(item, Definition) and item.key in read]:
            message = f"{late[0].name} is changed here, perhaps after it was used"
            machine.claims.doubt(Note(file.path, statement.lineno, message))
        filled = [item for item in changed if isinstance(item, Definition) and item.fillers[0]]
        if filled and not late:
            # Filling a registry runs it in its turn, after the decorators above it.
            for registry in filled:
                define(machine, registry)
            machine.after_import.append(
                partial(_run_once, machine, file, statement, is_conditional)
            )
        elif changed or _hands_over(machine, file, statement):
            run_at_import(machine, file, statement, is_conditional)


def _run_once(
    machine: Machine, file: SourceFile, statement: ast.stmt, is_conditional: bool
) -> None:
    if statement not in machine.ran_at_import:
        run_at_import(machine, file, statement, is_conditional)


def _hands_over(machine: Machine, file: SourceFile, statement: ast.stmt) -> bool:
    """Whether it calls a method of another file's object, or passes that object to a function."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))):
            own = file.definitions.get(name)
            if own and own.classes:
                return any(_sets_members(item, method) for item in own.classes[-1].body)
            given = [name]
        case ast.Expr(ast.Call(args=arguments)):
            given = [item.id for item in arguments if isinstance(item, ast.Name)]
        case _:
            return False
    return any(
        isinstance(meaning, Definition) and isinstance(meaning.bindings[0], ast.Assign)
        for name in given
        if name in file.definitions and file.definitions[name].is_import
        for meaning, _ in machine.codebase.resolve(file, (name,))
    )


def _sets_members(function: ast.stmt, name: str) -> bool:
    if not (isinstance(function, ast.FunctionDef) and function.name == name):
        return False
    own = [parameter.arg for parameter in function.args.args[:1]]
    return any(
        isinstance(node, ast.Attribute) and changed_name(node) in own for node in walk(function)
    )


def imported_whole(codebase: Codebase, file: SourceFile) -> Iterator[SourceFile]:
    """The files that are imported as modules, perhaps only for what that does."""
    for statement in file.tree.body:
        match statement:
            case ast.Import(names=aliases) | ast.ImportFrom(module=None, names=aliases):
                if file.path.endswith("__init__.py") and len(aliases) > _LISTED:
                    continue
                for alias in aliases:
                    for meaning in codebase.imported(file, statement, alias):
                        path = codebase.path_of(meaning) if isinstance(meaning, Namespace) else None
                        if other := codebase.file(path):
                            yield other


def enclosing_packages(codebase: Codebase, file: SourceFile) -> Iterator[SourceFile]:
    folder = file.path
    while folder := posixpath.dirname(folder):
        if package := codebase.file(f"{folder}/__init__.py"):
            yield package


def _changed_by(
    file: SourceFile, statement: ast.stmt, is_entered: bool = False
) -> Iterator[tuple[str, ...]]:
    """The imported names that a statement writes to, itself or in a function that it calls."""
    match statement:
        case ast.FunctionDef() | ast.ClassDef():
            return
        case ast.Expr(ast.Call(ast.Name(name))) if name in file.definitions and not is_entered:
            if isinstance(function := file.definitions[name].bindings[-1], ast.FunctionDef):
                for inner in function.body:
                    yield from _changed_by(file, inner, True)
    for node in walk_scope(statement):
        definition = file.definitions.get(changed_name(node) or "")
        if definition and definition.imports and statement not in definition.bindings:
            inside = (item for item in walk(node) if isinstance(item, ast.expr))
            dotted = (parts for item in inside if (parts := dotted_parts(item)))
            yield next(parts for parts in dotted if parts[0] == definition.name)
