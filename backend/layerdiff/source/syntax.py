"""Small questions about syntax trees."""

import ast
import copy
from collections.abc import Iterator
from typing import get_args

Located = ast.stmt | ast.expr | ast.arg
ImportNode = ast.Import | ast.ImportFrom
FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

SCOPE_READERS = frozenset({"globals", "eval"})
"""The builtins through which code may use any name of its file."""
MUTATORS = frozenset(
    {"add", "append", "clear", "extend", "insert", "pop", "remove", "setdefault", "sort", "update"}
)
"""The methods by which lists, dictionaries and sets are changed in place."""

_NO_CHILDREN = ("ctx", "op", "ops", "id", "attr", "arg", "kind", "type_comment")
_CLAUSES = (ast.ExceptHandler, ast.match_case)
_SCOPES = frozenset({ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda})
_WITH_BLOCKS = frozenset(
    kind for kind in ast.stmt.__subclasses__() if {"body", "cases"} & {*kind._fields}
).difference(_SCOPES)
_COMPREHENSIONS = frozenset(get_args(Comprehension))
_Fields = dict[type[ast.AST], tuple[str, ...]]


def child_fields(*skipped: str) -> _Fields:
    """For each kind of node, the fields that may hold other nodes."""
    return {
        kind: tuple(name for name in kind._fields if name not in _NO_CHILDREN + skipped)
        for kind in vars(ast).values()
        if isinstance(kind, type) and issubclass(kind, ast.AST) and kind is not ast.Constant
    }


_CHILD_FIELDS = child_fields()


def children(node: ast.AST, fields: _Fields = _CHILD_FIELDS) -> list[ast.AST]:
    """`ast.iter_child_nodes` without operators and contexts, in a third of its time."""
    found: list[ast.AST] = []
    for name in fields.get(type(node), ()):
        value = getattr(node, name, None)
        if type(value) is list:
            for item in value:
                if isinstance(item, ast.AST):
                    found.append(item)
        elif isinstance(value, ast.AST):
            found.append(value)
    return found


def walk(root: ast.AST) -> list[ast.AST]:
    """As `ast.walk`, over `children`."""
    found = [root]
    for node in found:
        if type(node) is not ast.Name and type(node) is not ast.Constant:
            found += children(node)
    return found


class _Printable(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return ast.Name(hex(node.value)) if type(node.value) is int and node.value >> 64 else node


def unparsed(node: ast.AST) -> str:
    """As `ast.unparse`, which raises for a number with more digits than Python will print."""
    try:
        return ast.unparse(node)
    except ValueError:
        return ast.unparse(_Printable().visit(copy.deepcopy(node)))


def inner_statements(statement: ast.stmt) -> list[ast.stmt]:
    """Those directly in its blocks."""
    if not hasattr(statement, "body") and type(statement) is not ast.Match:
        return []
    return [
        inner
        for child in children(statement)
        for inner in (children(child) if isinstance(child, _CLAUSES) else [child])
        if isinstance(inner, ast.stmt)
    ]


def statements_in(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements that `walk_scope` would meet, without a look into any expression."""
    pending = body[::-1]
    while pending:
        yield (statement := pending.pop())
        if type(statement) in _WITH_BLOCKS:
            pending += reversed(inner_statements(statement))


def walk_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The node and those below it in source order, without the inside of nested scopes."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        kind = type(current)
        if kind in _COMPREHENSIONS:
            # A walrus is the one thing in a comprehension that binds outside it.
            yield from (inner.target for inner in walk(current) if isinstance(inner, ast.NamedExpr))
        elif not (kind is ast.Constant or kind is ast.Name or kind in _SCOPES):
            pending += reversed(children(current))


def bound_names(body: list[ast.stmt]) -> list[str]:
    """Each name that a block binds, once for each place that binds it. Imports are left out."""
    names: list[str] = []
    declared_global: set[str] = set()
    for statement in body:
        for node in walk_scope(statement):
            if type(node) is ast.Name:
                if type(node.ctx) is not ast.Load:
                    names.append(node.id)
            elif type(node) in _BIND_NOTHING:
                continue
            elif isinstance(node, ast.Global):
                declared_global.update(node.names)
            elif isinstance(node, _NAMED_BINDERS) and node.name:
                names.append(node.name)
    return [name for name in names if name not in declared_global]


_NAMED_BINDERS = FunctionNode | ast.ClassDef | ast.ExceptHandler | ast.MatchAs | ast.MatchStar
_BIND_NOTHING = frozenset(ast.expr.__subclasses__())


def parameters(arguments: ast.arguments) -> list[ast.arg]:
    listed = [
        *arguments.posonlyargs,
        *arguments.args,
        arguments.vararg,
        *arguments.kwonlyargs,
        arguments.kwarg,
    ]
    return [parameter for parameter in listed if parameter]


def defaults(arguments: ast.arguments) -> dict[str, ast.expr]:
    positional = [*arguments.posonlyargs, *arguments.args]
    pairs = [
        *zip(
            positional[len(positional) - len(arguments.defaults) :], arguments.defaults, strict=True
        ),
        *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
    ]
    return {parameter.arg: default for parameter, default in pairs if default}


def required_parameters(arguments: ast.arguments) -> list[ast.arg]:
    optional = defaults(arguments)
    return [
        item
        for item in parameters(arguments)
        if item.arg not in optional and item not in (arguments.vararg, arguments.kwarg)
    ]


def constructor_hints(statement: ast.stmt) -> list[tuple[str, ...]]:
    """The names that a class's constructor parameters are annotated with, such as a config's."""
    members = statement.body if isinstance(statement, ast.ClassDef) else []
    return [
        parts
        for member in members
        if isinstance(member, ast.FunctionDef) and member.name == "__init__"
        for parameter in parameters(member.args)
        for node in walk(parameter)
        if isinstance(node, ast.expr) and (parts := dotted_parts(node) or _quoted_name(node))
    ]


def _quoted_name(node: ast.expr) -> tuple[str, ...] | None:
    text = node.value if isinstance(node, ast.Constant) else None
    return (text,) if isinstance(text, str) and text.isidentifier() else None


def root_name(node: ast.expr) -> str | None:
    """The `a` of `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def dotted_parts(node: ast.expr) -> tuple[str, ...] | None:
    """The names of `a.b.c`, or None if the expression is anything else."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return (node.id, *reversed(parts)) if isinstance(node, ast.Name) else None


def is_inert(statement: ast.stmt) -> bool:
    """Whether a statement does nothing, as a docstring and `pass` do."""
    return isinstance(statement, ast.Pass) or (
        isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    )


def is_for_type_checkers(test: ast.expr) -> bool:
    return dotted_parts(test) in (("TYPE_CHECKING",), ("typing", "TYPE_CHECKING"))


def runs_only_as_script(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
    return False


def top_level(
    body: list[ast.stmt], is_conditional: bool = False
) -> Iterator[tuple[ast.stmt, bool]]:
    """The statements that may run at import, each with whether a condition decides that."""
    for statement in body:
        if isinstance(statement, ast.Try):
            handled = [inner for handler in statement.handlers for inner in handler.body]
            yield from top_level([*statement.body, *handled, *statement.orelse], True)
        elif isinstance(statement, ast.If):
            if not runs_only_as_script(statement.test):
                yield from top_level([*statement.body, *statement.orelse], True)
        elif not isinstance(statement, ImportNode):
            yield statement, is_conditional
