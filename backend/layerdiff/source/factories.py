"""Finds functions that build a model without arguments, by reading what they return.

Nothing here is evaluated, so a file of hundreds of factories costs one parse. The answer is a
guess, which building the call confirms.
"""

import ast
import re
from collections.abc import Iterator

from layerdiff import catalog
from layerdiff.graph.nodes import Factory
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.codebase import Codebase, External
from layerdiff.source.discovery import is_model
from layerdiff.source.files import Definition
from layerdiff.source.index import Index
from layerdiff.source.runtime import room_to_work
from layerdiff.source.sketches import Names, ReturnedCall
from layerdiff.source.syntax import dotted_parts

Product = Definition | External
"""A model class of the repository, or a module class of torch."""
_SOME_MODEL = External("torch.nn.Module")
_BUILDERS = ("torchvision.models.", "timm.create_model", "torch.hub.load", "transformers.AutoModel")
"""Starts of the names by which other libraries hand out models."""
_MAY_DEFINE = re.compile(rb"def[ \t]+[^\s(]+\s*\((?!\s*\w+\s*(:[\w.| ]+)?[,)])")
"""A function whose first parameter is not plainly required, as `self` is."""


@room_to_work()
def list_factories(snapshot: Snapshot) -> list[Factory]:
    codebase = Index(snapshot)
    factories = Factories(codebase, takes_first=False)
    paths = (path for path in sorted(codebase.paths) if _MAY_DEFINE.search(codebase.content(path)))
    return [
        Factory(
            f"{definition.key}()",
            name,
            file.definition_span(definition),
            factories.class_built_by(definition),
        )
        for file in codebase.files(paths)
        for name, definition in file.definitions.items()
        if not name.startswith("_") and factories.is_factory(definition)
    ]


class Factories:
    def __init__(self, codebase: Codebase, takes_first: bool = True) -> None:
        """`takes_first` guesses that `cls = Net`, and later `cls = Features`, means `Net`."""
        self.codebase, self.takes_first = codebase, takes_first
        self._products: dict[Definition, list[Product]] = {}

    def is_factory(self, definition: Definition) -> bool:
        sketch = definition.file.sketch(definition)
        return sketch is not None and not sketch.needs_arguments and self.returns_model(definition)

    def class_built_by(self, definition: Definition) -> str | None:
        """The target of the class that it returns, if there is just one."""
        first, *others = dict.fromkeys(self._products_of(definition))
        return first.key if isinstance(first, Definition) and not others else None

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
            if sketch := definition.file.sketch(definition):
                self._products[definition] = [
                    product
                    for call in sketch.returned
                    for product in self._made_by(definition, call)
                ] or list(self._attached(definition, sketch.attached))
        return self._products[definition]

    def _attached(self, definition: Definition, callees: Names) -> Iterator[Product]:
        """`model.fc = nn.Linear(...)` shows that a model is returned, wherever it is from."""
        if any(map(self._is_module, self._meanings(definition, callees))):
            yield _SOME_MODEL

    def _made_by(self, definition: Definition, call: ReturnedCall) -> list[Product]:
        callees = list(self._meanings(definition, call.callees))
        if made := [item for item in callees if self._is_module(item)]:
            return made
        # In `build(Net, Block)` the first class is the one that is built, unless a helper in the
        # same file says otherwise, as with `_net(Block, depth=2)`.
        given = next(filter(None, (self._classes(definition, item) for item in call.arguments)), [])
        helpers = [item for item in callees if isinstance(item, Definition) and not item.classes]
        near = [item for item in helpers if item.file is definition.file or not given]
        made = [product for helper in near for product in self._products_of(helper)]
        return made or (given if helpers else [])

    def _classes(self, definition: Definition, names: Names) -> list[Product]:
        meanings = self._meanings(definition, names)
        found: list[Product] = [
            item for item in meanings if isinstance(item, Definition) and self._is_module(item)
        ]
        return found[:1] if self.takes_first else found

    def _meanings(self, definition: Definition, names: Names) -> Iterator[Product]:
        for parts in names:
            found = self.codebase.resolve(definition.file, parts)
            yield from (item for item, _ in found if isinstance(item, Definition | External))

    def _is_module(self, meaning: Product) -> bool:
        if isinstance(meaning, External):
            return catalog.layer(meaning.name) is not None or meaning.name.startswith(_BUILDERS)
        return is_model(self.codebase, meaning)
