"""Where a file changes a value after it was first given."""

import ast
from collections.abc import Iterator
from functools import lru_cache

from layerdiff.source.scanning import words_in
from layerdiff.source.syntax import (
    MUTATORS,
    children,
    dotted_parts,
    inner_statements,
    parameters,
    root_name,
    walk,
)

AttributeWrite = tuple[ast.ClassDef | None, ast.Attribute]
"""A store to an attribute, with its class if it is on `self`."""

CHANGERS = (ast.Attribute, ast.Subscript, ast.Call)
"""The nodes for which `changed_name` may have an answer."""


def changed_name(node: ast.AST) -> str | None:
    """The name whose value this node changes in place, if it does."""
    if type(node) is ast.Attribute or type(node) is ast.Subscript:
        return None if type(node.ctx) is ast.Load else root_name(node)
    if type(node) is not ast.Call:
        return None
    match node:
        case ast.Call(func=ast.Attribute(value=value, attr=method)) if method in MUTATORS:
            return root_name(value)
        case ast.Call(func=ast.Name("setattr"), args=[value, *_]):
            return root_name(value)
    return None


class GlobalWrites:
    """Which of a file's functions rebind or fill a global. Each is walked only if it names one."""

    def __init__(self, tree: ast.Module, lines: list[str]) -> None:
        self._functions = list(_functions(tree.body, None))
        self._naming: dict[bytes, list[int]] = {}
        """By word, the places of the functions that hold it. Other scripts can spell any name."""
        self._written: dict[ast.FunctionDef, set[str]] = {}
        for place, (_, function) in enumerate(self._functions):
            text = " ".join(lines[function.lineno - 1 : function.end_lineno])
            for word in words_in(text.encode()) if text.isascii() else [b""]:
                self._naming.setdefault(word, []).append(place)

    def writers_of(self, name: str) -> list[str]:
        places = sorted((*self._naming.get(name.encode(), ()), *self._naming.get(b"", ())))
        naming = (self._functions[place] for place in places)
        return [owner for owner, function in naming if name in self._written_by(function)]

    def _written_by(self, function: ast.FunctionDef) -> set[str]:
        if function not in self._written:
            self._written[function] = _globals_written(function)
        return self._written[function]


def _functions(body: list[ast.stmt], owner: str | None) -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in body:
        if isinstance(node, ast.FunctionDef):
            yield owner or node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from _functions(node.body, owner or node.name)
        elif not isinstance(node, ast.AsyncFunctionDef):
            yield from _functions(inner_statements(node), owner)


def _globals_written(function: ast.FunctionDef) -> set[str]:
    declared: set[str] = set()
    changed: set[str] = set()
    local = {parameter.arg for parameter in parameters(function.args)}
    for node in walk(function):
        if isinstance(node, ast.Global):
            declared.update(node.names)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            local.add(node.id)
        elif name := changed_name(node):
            changed.add(name)
    return declared | (changed - local)


def users_of(tree: ast.Module, functions: list[str]) -> tuple[list[str], list[ast.stmt]]:
    """Some functions with the definitions that they decorate, and the statements that call them."""

    def mentions(node: ast.AST) -> bool:
        return any(isinstance(part, ast.Name) and part.id in functions for part in walk(node))

    decorated = [
        node.name
        for node in tree.body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
        and any(map(mentions, node.decorator_list))
    ]
    calls = [node for node in tree.body if isinstance(node, ast.Expr | ast.For) and mentions(node)]
    return [*functions, *decorated], list(calls)


def attribute_writes(tree: ast.Module) -> list[AttributeWrite]:
    """The stores to attributes outside constructors."""
    writes: list[AttributeWrite] = []
    pending: list[tuple[ast.ClassDef | None, ast.AST]] = [(None, tree)]
    for owner, node in pending:
        if isinstance(node, ast.Attribute):
            writes.append((owner if dotted_parts(node.value) == ("self",) else None, node))
        elif not (isinstance(node, ast.FunctionDef) and node.name == "__init__"):
            owner = node if isinstance(node, ast.ClassDef) else owner
            pending += [
                (owner, child)
                for child in children(node)
                if not isinstance(child, ast.expr)
                or isinstance(getattr(child, "ctx", None), ast.Store)
            ]
    return writes


def runs_in_forward(
    classes: frozenset[ast.ClassDef], owner: ast.ClassDef, write: ast.Attribute
) -> bool:
    """Whether a store is in `forward`, or in a method that it names, directly or not."""
    return any(
        method in owner.body and method.lineno <= write.lineno <= (method.end_lineno or 0)
        for method in _forward_methods(classes)
    )


@lru_cache(maxsize=256)
def _forward_methods(classes: frozenset[ast.ClassDef]) -> list[ast.FunctionDef]:
    others = [item for cls in classes for item in cls.body if isinstance(item, ast.FunctionDef)]
    reached: list[ast.FunctionDef] = []
    names = {"forward", "__call__"}
    while found := [method for method in others if method.name in names]:
        reached += found
        others = [method for method in others if method.name not in names]
        inner = (node for method in found for node in walk(method))
        names = {node.attr for node in inner if isinstance(node, ast.Attribute)}
    return reached


def filled_members(cls: ast.ClassDef) -> set[str]:
    """The members of a class that its methods add to, as `cls.table[name] = value` does."""
    filled: set[str] = set()
    for node in walk(cls):
        if changed_name(node) in ("cls", cls.name) and not isinstance(node, ast.Attribute):
            changed = node.func if isinstance(node, ast.Call) else node
            filled.update(part.attr for part in walk(changed) if isinstance(part, ast.Attribute))
    return filled
