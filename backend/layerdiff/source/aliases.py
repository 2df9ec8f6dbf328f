"""Top-level code that changes a global without naming it as what it changes."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from layerdiff.source.syntax import root_name, unparsed, walk, walk_scope
from layerdiff.source.writes import changed_name

if TYPE_CHECKING:
    from layerdiff.source.files import Definition


class _LastWrites(NamedTuple):
    inside: dict[str, int]
    """By a part's text, the last line that writes inside it, and not another in its place."""
    handed: int
    """The last line that may change it under another name."""


_writes: WeakKeyDictionary[Definition, _LastWrites] = WeakKeyDictionary()


def indirect_changes(definition: Definition) -> list[ast.stmt]:
    """Statements that may change it through another name, or pass it to a function that may."""
    last = definition.bindings[-1:]
    if not last or isinstance(last[0], ast.FunctionDef) or definition.is_import:
        return []
    found = {*_downstream(definition, {definition.name}), *_upstream(definition)}
    found.difference_update(definition.statements)
    return sorted(found, key=lambda item: (item.lineno, item.col_offset))


def _downstream(definition: Definition, seen: set[str]) -> Iterator[ast.stmt]:
    """What is done to it, or to a part of it, once it has been handed on."""
    file, first = definition.file, definition.statements[0].lineno
    for statement in file.handings.get(definition.name, ()):
        match statement:
            case _ if statement.lineno < first:
                continue
            case ast.Expr(ast.Call(ast.Name(callee))) if _may_write(definition, callee):
                yield statement
            case ast.For(ast.Name(item), body=body) if _changes(body, item):
                yield statement
            case ast.Assign([ast.Name(name)], value) if _is_part(value) and name not in seen:
                seen.add(name)
                alias = file.definitions[name]
                further = list(_downstream(alias, seen))
                if further or _changes(alias.statements, name):
                    yield from (item for item in alias.statements if item.lineno >= first)
                    yield from further


def _upstream(alias: Definition) -> Iterator[ast.stmt]:
    """For `cfg = _C`, all that makes `_C`, if a later part of that reaches what they share."""
    for binding in alias.bindings:
        match binding:
            case ast.Assign([ast.Name()], value) if _is_part(value):
                origin = alias.file.definitions.get(root_name(value) or "")
                if origin is None or origin is alias or origin.is_import or origin.classes:
                    continue
                last = _last_writes(origin)
                is_entered = last.inside.get(unparsed(value), 0) > binding.lineno
                if is_entered or last.handed > binding.lineno:
                    handed = list(_downstream(origin, {origin.name, alias.name}))
                    if is_entered or any(item.lineno > binding.lineno for item in handed):
                        yield from (*origin.statements, *handed)


def _last_writes(origin: Definition) -> _LastWrites:
    """Remembered, as a config may lend its parts to thousands of names."""
    if origin not in _writes:
        inside = {
            unparsed(inner.value): statement.lineno
            for statement in origin.statements
            for node in filter(changed_name, walk_scope(statement))
            for inner in walk(node)
            if isinstance(inner, ast.Attribute | ast.Subscript)
        }
        handed = (item.lineno for item in _downstream(origin, {origin.name}))
        _writes[origin] = _LastWrites(inside, max(handed, default=0))
    return _writes[origin]


def _is_part(value: ast.expr) -> bool:
    return root_name(value) is not None and not any(
        isinstance(part, ast.Call | ast.Slice) for part in walk(value)
    )


def _changes(body: list[ast.stmt], name: str) -> bool:
    return any(changed_name(node) == name for item in body for node in walk_scope(item))


def _may_write(definition: Definition, callee: str) -> bool:
    """A function of another file is taken to write to data, and only to list a class."""
    if (function := definition.file.definitions.get(callee)) is None:
        return False
    match function.bindings[-1]:
        case ast.FunctionDef(args=signature, body=body):
            return any(_changes(body, name) for name in _holders(signature, body))
    return function.is_import and not definition.classes


def _holders(signature: ast.arguments, body: list[ast.stmt]) -> set[str]:
    """The parameters, and the locals that are parts of them, as in `_C = cfg`."""
    names = {parameter.arg for parameter in signature.args}
    for node in (node for statement in body for node in walk_scope(statement)):
        match node:
            case ast.Assign([ast.Name(name)], value) if root_name(value) in names:
                names.add(name)
    return names


def handings(tree: ast.Module) -> dict[str, list[ast.stmt]]:
    """For each name, the top-level statements that hand its value on."""
    found: dict[str, list[ast.stmt]] = {}
    for statement in tree.body:
        given: list[ast.expr] = []
        match statement:
            case ast.Expr(ast.Call(args=positional, keywords=keywords)):
                given = [*positional, *(keyword.value for keyword in keywords)]
            case ast.For(iter=iterable):
                given = [part for part in walk(iterable) if isinstance(part, ast.Name)]
            case ast.Assign(value=value):
                given = [value]
        for name in dict.fromkeys(filter(None, map(root_name, given))):
            found.setdefault(name, []).append(statement)
    return found
