"""Top-level code that changes a global without naming it as what it changes."""

import ast
from functools import lru_cache

from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.syntax import root_name, walk, walk_scope
from layerdiff.source.writes import changed_name


@lru_cache(maxsize=4096)
def indirect_changes(definition: Definition) -> list[ast.stmt]:
    """Statements that may change it through another name, or pass it to a function that may."""
    last = definition.bindings[-1:]
    if not last or isinstance(last[0], ast.FunctionDef) or definition.is_import:
        return []
    found: list[ast.stmt] = []
    for statement in _mentions(definition.file).get(definition.name, ()):
        match statement:
            case ast.Expr(ast.Call(ast.Name(callee))) if _may_write(definition, callee):
                found.append(statement)
            case ast.For(ast.Name(item), body=body) if _changes(body, item):
                found.append(statement)
            case ast.Assign([ast.Name(alias)], value) if _is_part_of(value, definition.name):
                other = definition.file.definitions[alias].statements
                if _changes(other, alias):
                    found += other
    first = definition.statements[0].lineno
    return [item for item in found if item.lineno > first and item not in definition.statements]


def _is_part_of(value: ast.expr, name: str) -> bool:
    return root_name(value) == name and not any(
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
            return any(_changes(body, parameter.arg) for parameter in signature.args)
    return function.is_import and not definition.classes


@lru_cache(maxsize=256)
def _mentions(file: SourceFile) -> dict[str, list[ast.stmt]]:
    """For each name, the top-level statements that hand its value on."""
    found: dict[str, list[ast.stmt]] = {}
    for statement in file.tree.body:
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
