"""Which names a file lets others take, as its `__all__` and its `del` statements decide."""

import ast
from collections.abc import Iterator, Sequence

from layerdiff.source.syntax import top_level

EXPORT_LIST = "__all__"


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


def deletions(tree: ast.Module) -> Iterator[tuple[str, int, bool]]:
    """Each name that top-level code deletes, with the line, and whether a condition decides."""
    for statement, is_conditional in top_level(tree.body):
        for target in statement.targets if isinstance(statement, ast.Delete) else ():
            for name in target.elts if isinstance(target, ast.Tuple) else [target]:
                if isinstance(name, ast.Name):
                    yield name.id, statement.lineno, is_conditional
