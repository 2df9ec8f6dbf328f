"""Every small edit of a source file: the slips that a review has to catch."""

import ast
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

Edit = tuple[str, Callable[[], object]]

OTHER_OPERATOR: dict[type, type] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.MatMult: ast.Mult,
    ast.Pow: ast.Mult,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Gt: ast.Lt,
    ast.Lt: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
}
OTHER_ATTRIBUTE = {
    "tanh": "sigmoid",
    "sigmoid": "tanh",
    "softmax": "log_softmax",
    "mean": "sum",
    "sum": "mean",
    "GELU": "ReLU",
    "SiLU": "Tanh",
    "weight": "bias",
    "bias": "weight",
    "mul_": "mul",
    "relu_": "relu",
    "clone": "contiguous",
    "no_grad": "enable_grad",
    "randn": "rand",
}


@dataclass(frozen=True)
class Mutation:
    source: str
    node_index: int
    edit_index: int
    kind: str
    function: str
    """The name of the function that it is in, if any."""

    def apply(self) -> str:
        tree = ast.parse(self.source)
        node, names = list(_nodes(tree, []))[self.node_index]
        list(_edits(node, names))[self.edit_index][1]()
        return ast.unparse(ast.fix_missing_locations(tree)) + "\n"


def mutations(source: str) -> list[Mutation]:
    tree = ast.parse(source)
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    owners = {node: function.name for function in functions for node in ast.walk(function)}
    return [
        Mutation(source, node_index, edit_index, kind, owners.get(node, ""))
        for node_index, (node, names) in enumerate(_nodes(tree, []))
        for edit_index, (kind, _) in enumerate(_edits(node, names))
    ]


def _nodes(node: ast.AST, names: list[str]) -> Iterator[tuple[ast.AST, list[str]]]:
    """Each node that is run, with the local names of its function."""
    if isinstance(node, ast.FunctionDef):
        names = sorted(local_names(node) | {item.arg for item in node.args.args[1:]})
    yield node, names
    annotations = [getattr(node, name, None) for name in ("annotation", "returns")]
    for child in ast.iter_child_nodes(node):
        if child not in annotations and not _is_docstring(child):
            yield from _nodes(child, names)


def local_names(function: ast.FunctionDef) -> set[str]:
    names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _edits(node: ast.AST, names: list[str]) -> Iterator[Edit]:
    def put(kind: str, **fields: object) -> Edit:
        return kind, partial(vars(node).update, fields)

    match node:
        case ast.Constant(value=bool(value)):
            yield put("constant", value=not value)
        case ast.Constant(value=int(value) | float(value)):
            yield put("constant", value=value + 1)
        case ast.Constant(value=str(value)):
            yield put("constant", value=value[:-2] + value[:-3:-1] + "s" * (len(value) < 2))
        case ast.Name(id=name) if name in names and len(names) > 1:
            yield put("name", id=names[names.index(name) - 1])
        case ast.Attribute(attr=name) if name in OTHER_ATTRIBUTE:
            yield put("name", attr=OTHER_ATTRIBUTE[name])
        case ast.Compare(ops=[operator]) if type(operator) in OTHER_OPERATOR:
            yield put("operator", ops=[OTHER_OPERATOR[type(operator)]()])
        case ast.If() | ast.IfExp() | ast.While():
            yield put("condition", test=ast.UnaryOp(ast.Not(), node.test))
        case ast.Tuple(elts=[first, second, *rest]) | ast.List(elts=[first, second, *rest]):
            yield put("swap", elts=[second, first, *rest])
            if isinstance(node, ast.List):
                yield put("entry", elts=[ast.parse("nn.Dropout()").body[0].value, *node.elts])
        case ast.Call():
            if len(node.args) > 1:
                yield put("swap", args=[node.args[1], node.args[0], *node.args[2:]])
            if ast.unparse(node.func) == "nn.Sequential":
                yield put("entry", args=[ast.parse("nn.Dropout()").body[0].value, *node.args])
            if ast.unparse(node.func) == "self.register_buffer":
                yield put("entry", keywords=[ast.keyword("persistent", ast.Constant(False))])
            if node.keywords:
                yield put("argument", keywords=node.keywords[:-1])
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign) and type(node.op) in OTHER_OPERATOR:
        yield put("operator", op=OTHER_OPERATOR[type(node.op)]())
    if isinstance(node, ast.BinOp):
        yield put("swap", left=node.right, right=node.left)
    if isinstance(node, ast.FunctionDef | ast.If | ast.For | ast.While | ast.With):
        for name in ("body", "orelse"):
            for kind, block in _rearranged(getattr(node, name, [])):
                yield put(kind, **{name: block})


def _rearranged(block: list[ast.stmt]) -> Iterator[tuple[str, list[ast.stmt]]]:
    for index, statement in enumerate(block):
        if _is_docstring(statement):
            continue
        before, after = block[:index], block[index + 1 :]
        yield "delete", [*before, *after] or [ast.Pass()]
        yield "duplicate", [*before, statement, copy.copy(statement), *after]
        if after:
            yield "move", [*before, after[0], statement, *after[1:]]
        if isinstance(statement, ast.If | ast.For | ast.With) and len(statement.body) > 1:
            shorter = copy.copy(statement)
            shorter.body = statement.body[:-1]
            yield "move", [*before, shorter, statement.body[-1], *after]
        if isinstance(statement, ast.If | ast.For | ast.With) and after:
            longer = copy.copy(statement)
            longer.body = [*statement.body, after[0]]
            yield "move", [*before, longer, *after[1:]]
