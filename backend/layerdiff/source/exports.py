"""Which names a file lets others take, as its `__all__` and its `del` statements decide."""

import ast
import re
from collections.abc import Iterator, Sequence

from layerdiff.source.syntax import top_level, walk

EXPORT_LIST = "__all__"
_DECORATED = re.compile(
    rb"\n@([\w.]++)(?=.*+\n(?:(?!def |class ).*+\n){0,200}+(?:def|class) (\w+))"
)


def listed_names(statements: Sequence[ast.stmt]) -> frozenset[str] | None:
    """What these statements leave in `__all__`. None unless they use nothing but literals."""
    names: list[str] = []
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), _, value):
                names, added = [], _strings(value)
            case ast.AugAssign(ast.Name(), ast.Add(), value):
                added = _strings(value)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(), "extend"), [value])):
                added = _strings(value)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(), "append"), [ast.Constant(str(name))])):
                added = [name]
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Name(), "remove"), [ast.Constant(str(name))])
            ) if name in names:
                names.remove(name)
                added = []
            case _:
                return None
        if added is None:
            return None
        names += added
    return frozenset(names)


def _strings(node: ast.expr | None) -> list[str] | None:
    if not isinstance(node, ast.List | ast.Tuple):
        return None
    names = [str(item.value) for item in node.elts if isinstance(item, ast.Constant)]
    return names if len(names) == len(node.elts) else None


def decorations(content: bytes) -> list[tuple[bytes, bytes]]:
    """Each top-level decorator, with the name below it. By the bytes, as a skeleton has none."""
    return _DECORATED.findall(content)


def may_extend_exports(content: bytes) -> bool:
    """Whether a file's decorators may add what they get to the `__all__` of its own module."""
    return b".__all__" in content and b"__module__" in content


def deletions(tree: ast.Module) -> Iterator[tuple[str, int, bool]]:
    """Each name that top-level code deletes, with the line, and whether a condition decides."""
    for statement, is_conditional in top_level(tree.body):
        for node in walk(statement) if isinstance(statement, ast.Delete) else ():
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Del):
                yield node.id, statement.lineno, is_conditional
