"""Finds functions that build a model without arguments, by reading what they return.

Nothing here is evaluated, so a file of hundreds of factories costs one parse. The answer is a
guess, which building the call confirms.
"""

import ast
from collections.abc import Iterator

from layerdiff import catalog
from layerdiff.source.codebase import Codebase, External
from layerdiff.source.discovery import is_model
from layerdiff.source.files import Definition
from layerdiff.source.syntax import defaults, dotted_parts, parameters, root_name, walk_scope

Product = Definition | External
"""A model class of the repository, or a module class of torch."""
_SOME_MODEL = External("torch.nn.Module")
_BUILDERS = ("torchvision.models.", "timm.create_model", "torch.hub.load", "transformers.AutoModel")
"""Starts of the names by which other libraries hand out models."""


def function_of(definition: Definition) -> ast.FunctionDef | None:
    last = definition.bindings[-1] if definition.bindings else None
    return last if isinstance(last, ast.FunctionDef) else None


def required_parameters(signature: ast.arguments) -> list[ast.arg]:
    optional = defaults(signature)
    return [
        item
        for item in parameters(signature)
        if item.arg not in optional and item not in (signature.vararg, signature.kwarg)
    ]


class Factories:
    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self._products: dict[Definition, list[Product]] = {}

    def is_factory(self, definition: Definition) -> bool:
        function = function_of(definition)
        if function is None or required_parameters(function.args):
            return False
        return self.returns_model(definition)

    def returns_model(self, definition: Definition) -> bool:
        return bool(self._products_of(definition))

    def holds_model(self, definition: Definition) -> bool:
        """Whether it is a global such as `model = nn.Sequential(...)`, which no target can name."""
        values = (item.value for item in definition.bindings if isinstance(item, ast.Assign))
        names = (dotted_parts(value.func) for value in values if isinstance(value, ast.Call))
        return any(
            isinstance(meaning, Definition | External) and self._is_module(meaning)
            for parts in filter(None, names)
            for meaning, _ in self.codebase.resolve(definition.file, parts)
        )

    def building(self, model: Definition) -> Iterator[Definition]:
        """The factories beside a model that seem to return it, in file order."""
        for definition in model.file.definitions.values():
            if self.is_factory(definition) and model in self._products_of(definition):
                yield definition

    def _products_of(self, definition: Definition) -> list[Product]:
        if definition not in self._products:
            self._products[definition] = []  # Recursion adds nothing, and so ends.
            if function := function_of(definition):
                body = _Body(function)
                self._products[definition] = [
                    product
                    for call in body.returned_calls()
                    for product in self._made_by(definition, body, call)
                ] or list(self._attached(definition, body))
        return self._products[definition]

    def _attached(self, definition: Definition, body: "_Body") -> Iterator[Product]:
        """`model.fc = nn.Linear(...)` shows that a model is returned, wherever it is from."""
        for call in body.attached_calls():
            if any(map(self._is_module, self._meanings(definition, body, call.func))):
                yield _SOME_MODEL

    def _made_by(self, definition: Definition, body: "_Body", call: ast.Call) -> list[Product]:
        callees = list(self._meanings(definition, body, call.func))
        if made := [item for item in callees if self._is_module(item)]:
            return made
        # In `build(Net, Block)` the first class is the one that is built, unless a helper in the
        # same file says otherwise, as with `_net(Block, depth=2)`.
        given = [
            item
            for argument in (*call.args, *(keyword.value for keyword in call.keywords))
            for item in self._meanings(definition, body, argument)
            if isinstance(item, Definition) and self._is_module(item)
        ]
        helpers = [item for item in callees if isinstance(item, Definition) and not item.classes]
        near = [item for item in helpers if item.file is definition.file or not given]
        made = [product for helper in near for product in self._products_of(helper)]
        return made or [*given[: bool(helpers)]]

    def _meanings(self, definition: Definition, body: "_Body", node: ast.expr) -> Iterator[Product]:
        for value in body.values_of(node):
            parts = dotted_parts(value)
            found = self.codebase.resolve(definition.file, parts) if parts else []
            yield from (item for item, _ in found if isinstance(item, Definition | External))

    def _is_module(self, meaning: Product) -> bool:
        if isinstance(meaning, External):
            return catalog.layer(meaning.name) is not None or meaning.name.startswith(_BUILDERS)
        return is_model(self.codebase, meaning)


class _Body:
    """What a function assigns and returns, whatever the order and the conditions."""

    def __init__(self, function: ast.FunctionDef) -> None:
        self.returned: list[ast.expr] = []
        self.members: list[tuple[str | None, ast.Call]] = []
        self.assigned = {name: [value] for name, value in defaults(function.args).items()}
        for node in (inner for statement in function.body for inner in walk_scope(statement)):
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
