"""Reduces a file to what its definitions are called and what they refer to.

The result is Python again, a small fraction of the size, so name resolution works on it unchanged.
"""

import ast
import copy
import keyword
from collections.abc import Iterator

from layerdiff.source.files import SourceFile
from layerdiff.source.syntax import (
    SCOPE_READERS,
    FunctionNode,
    ImportNode,
    child_fields,
    children,
    constructor_hints,
    dotted_parts,
    is_inert,
)

_UNANNOTATED = child_fields("annotation", "returns")
_BARE_FUNCTION = ast.parse("def name(): pass").body[0]


def skeleton_of(file: SourceFile) -> str:
    text = ast.unparse(ast.Module(_block(file, file.tree.body), []))
    for name, definition in file.definitions.items():
        if names := [*definition.fillers[0], *_callees(definition.indirect_changes)]:
            text += f"\n{name}.update({', '.join(names)})"
    return text


def _callees(statements: list[ast.stmt]) -> Iterator[str]:
    """Without their bodies, nothing would show that these functions write to what they get."""
    for statement in statements:
        match statement:
            case ast.Expr(ast.Call(ast.Name(callee))):
                yield callee


def _block(file: SourceFile, body: list[ast.stmt]) -> list[ast.stmt]:
    return [_reduce(file, statement) for statement in body if not is_inert(statement)] or [
        ast.Pass()
    ]


def _reduce(file: SourceFile, statement: ast.stmt) -> ast.stmt:
    reduced = copy.copy(statement)
    match reduced:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return _function(reduced.name, _mentions(file, statement))
        case ast.ClassDef():
            # Whether a class is a model can depend on its having a `forward`.
            forwards = [
                _function("forward", [ast.Pass()], member.decorator_list)
                for member in reduced.body
                if isinstance(member, ast.FunctionDef) and member.name == "forward"
            ]
            hints = ", ".join(
                f"_{index}: {'.'.join(parts)}"
                for index, parts in enumerate(constructor_hints(statement))
                if not any(map(keyword.iskeyword, parts))
            )
            reduced.body = [
                *ast.parse(f"def __init__({hints}): pass").body,
                *forwards,
                _function("mentions", _mentions(file, statement)),
            ]
            reduced.decorator_list = []
        case ast.If():
            reduced.body, reduced.orelse = _block(file, reduced.body), _block(file, reduced.orelse)
        case ast.Try():
            reduced.body = _block(file, reduced.body)
        case ast.Assign(targets, ast.Call() | ast.Dict() as value):
            if all(dotted_parts(target) != ("__all__",) for target in targets):
                reduced.value = ast.Tuple(_names(file, _walk(value), set()))
    return reduced


def _function(
    name: str, body: list[ast.stmt], decorators: list[ast.expr] | None = None
) -> ast.stmt:
    function = copy.copy(_BARE_FUNCTION)
    assert isinstance(function, FunctionNode)
    function.name, function.body, function.decorator_list = name, body, decorators or []
    return function


def _mentions(file: SourceFile, statement: ast.stmt) -> list[ast.stmt]:
    nodes = list(_walk(statement))
    imports = [node for node in nodes if isinstance(node, ImportNode)]
    local = {
        alias.asname or alias.name.partition(".")[0] for node in imports for alias in node.names
    }
    mentioned = ast.Expr(ast.Tuple(_names(file, iter(nodes), set())))
    if not imports:
        return [mentioned]
    # One method's import must not hide the global that another means by the same name.
    used = [node for node in nodes if isinstance(node, tuple) and node[0] in local]
    apart: list[ast.stmt] = [
        _function("imports", [node, ast.Expr(ast.Tuple(_names(file, iter(used), local)))])
        for node in imports
    ]
    return [mentioned, *apart]


def _names(file: SourceFile, nodes: Iterator[object], local: set[str]) -> list[ast.expr]:
    dotted = dict.fromkeys(node for node in nodes if isinstance(node, tuple))
    return [
        ast.Name(".".join(parts))
        for parts in dotted
        if parts[0] in local
        or parts[0] in SCOPE_READERS
        or parts[0] in file.definitions
        or (file.star_imports and parts[0] != "self")
    ]


def _walk(root: ast.AST) -> Iterator[ImportNode | tuple[str, ...]]:
    """The imports and dotted names below a node, outside annotations."""
    pending = [root]
    for node in pending:
        if type(node) is ast.Name:
            yield (node.id,)
        elif type(node) is ast.Attribute and (parts := dotted_parts(node)):
            yield parts
        elif type(node) is ast.Import or type(node) is ast.ImportFrom:
            yield node
        elif type(node) is not ast.Constant:
            pending += children(node, _UNANNOTATED)
