"""The entries of a registry that a model has nothing to do with.

A class that enters a registry depends on it, and the registry on all its entries. Without this,
an edit to one entry would be an unresolved change of every other.
"""

from collections.abc import Iterable
from functools import cached_property

from layerdiff.review.sides import Side
from layerdiff.source.files import Definition
from layerdiff.source.outline import Line, is_filler, lines_of


class Bystanders:
    def __init__(self, side: Side) -> None:
        self._side = side

    def holds(self, definition: Definition, line: Line) -> bool:
        """Whether an edited line reaches the model only by being in a registry, or filling one."""
        if is_filler(definition, line):
            return True
        return self._is_certain and definition.key not in self._needed

    @cached_property
    def _is_certain(self) -> bool:
        """Whether each entry that the model takes from a registry was seen to be taken."""
        trace = self._side.trace
        if trace.coverage.is_dynamic or trace.coverage.is_truncated:
            return False
        return trace.weights is None or (trace.weights.complete and not trace.notes)

    @cached_property
    def _needed(self) -> set[str]:
        side = self._side
        pending = [*side.revision.named_by(side.target), *self._used()]
        needed: set[str] = set()
        for definition in pending:
            if definition.key not in needed:
                needed.add(definition.key)
                pending += self._referents(side.reach.definitions.get(definition.key, definition))
        return needed

    def _used(self) -> Iterable[Definition]:
        """All that was evaluated, but for the entries that were defined and never run."""
        side = self._side
        coverage = side.trace.coverage
        classes = {item.module.cls for item in side.trace.declaration.walk() if item.module}
        yield from (code.scope.definition for code in (*classes, *coverage.escaped) if code)
        for key in coverage.definitions & side.reach.definitions.keys():
            definition = side.revision.whole(side.reach.definitions[key])
            is_entry = key in coverage.entries and (definition.classes or definition.function)
            statements = (line.statement for line in lines_of(definition))
            if not (is_entry and coverage.called.isdisjoint(statements)):
                yield definition

    def _referents(self, definition: Definition) -> Iterable[Definition]:
        revision = self._side.revision
        if definition.key not in self._side.reach.definitions:
            return ()
        whole = self._side.as_evaluated(definition)
        if not whole.fillers[0]:
            found = revision.dependencies.direct(definition)
            return (item for item in found if isinstance(item, Definition))
        own = (line for line in lines_of(whole) if not is_filler(whole, line))
        return (item for line in own for item in revision.dependencies.of_line(whole.file, line))
