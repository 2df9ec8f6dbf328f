"""What a top-level function returns, reduced to the names that it calls."""

import ast
from collections.abc import Iterator

import msgspec

from layerdiff.source.syntax import (
    defaults,
    dotted_parts,
    required_parameters,
    root_name,
    statements_in,
)

Names = list[tuple[str, ...]]


class ReturnedCall(msgspec.Struct, array_like=True):
    callees: Names
    arguments: list[Names]
    """For each, the names that it may be."""


class Sketch(msgspec.Struct, array_like=True):
    needs_arguments: bool
    returned: list[ReturnedCall]
    attached: Names
    """What it calls to make members of its result, as in `model.fc = nn.Linear(...)`."""


def sketch_of(function: ast.FunctionDef) -> Sketch:
    body = _Body(function)
    returned = [
        ReturnedCall(
            body.names_of([call.func]),
            [
                names
                for item in (*call.args, *(keyword.value for keyword in call.keywords))
                if (names := body.names_of([item]))
            ],
        )
        for call in body.returned_calls()
    ]
    attached = body.names_of([call.func for call in body.attached_calls()])
    return Sketch(bool(required_parameters(function.args)), returned, attached)


class _Body:
    """What a function assigns and returns, whatever the order and the conditions."""

    def __init__(self, function: ast.FunctionDef) -> None:
        self.returned: list[ast.expr] = []
        self.members: list[tuple[str | None, ast.Call]] = []
        self.assigned = {name: [value] for name, value in defaults(function.args).items()}
        for node in statements_in(function.body):
            match node:
                case ast.Return(ast.expr() as value):
                    self.returned.append(value)
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                    ast.Name(name), _, ast.expr() as value
                ):
                    self.assigned.setdefault(name, []).append(value)
                case ast.Assign([ast.Attribute() | ast.Subscript() as member], ast.Call() as call):
                    self.members.append((root_name(member), call))

    def attached_calls(self) -> list[ast.Call]:
        names = {node.id for node in self.returned if isinstance(node, ast.Name)}
        return [call for owner, call in self.members if owner in names]

    def values_of(self, node: ast.expr) -> Iterator[ast.expr]:
        pending, seen = [node], set()
        for value in pending:
            if isinstance(value, ast.IfExp):
                pending += (value.body, value.orelse)
            elif not (isinstance(value, ast.Name) and value.id in self.assigned):
                yield value
            elif value.id not in seen:
                seen.add(value.id)
                pending += self.assigned[value.id]

    def names_of(self, nodes: list[ast.expr]) -> Names:
        values = (value for node in nodes for value in self.values_of(node))
        return list(filter(None, map(dotted_parts, values)))

    def returned_calls(self) -> Iterator[ast.Call]:
        pending, seen = list(self.returned), set()
        for node in pending:
            for value in self.values_of(node):
                if isinstance(value, ast.Call) and value not in seen:
                    seen.add(value)
                    yield value
                    match value.func:
                        case ast.Attribute(receiver, name) if name in _RETURN_SELF:
                            pending.append(receiver)


_RETURN_SELF = frozenset(
    {"apply", "bfloat16", "cpu", "cuda", "double", "eval", "float", "half", "to", "train"}
)
