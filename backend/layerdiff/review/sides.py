"""One revision, and one model in it, with everything that a comparison asks about them."""

import ast
from collections.abc import Collection, Iterable
from functools import cached_property

import msgspec
from msgspec.structs import replace

from layerdiff.graph.records import Note
from layerdiff.projection.targets import Target
from layerdiff.projection.trace import Trace
from layerdiff.review.settings import Settings, read_settings
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.codebase import MODULE_HOOK, Codebase, Meaning
from layerdiff.source.discovery import is_model
from layerdiff.source.factories import Factories
from layerdiff.source.files import Definition
from layerdiff.source.impact import definition_at
from layerdiff.source.index import Index, Indexing
from layerdiff.source.reach import Dependencies, Reach
from layerdiff.source.syntax import dotted_parts


def merged_notes(old: Iterable[Note], new: Collection[Note]) -> list[Note]:
    """A note that both sides make appears once, at its newer line."""
    said = {(note.file, note.message) for note in new}
    gone = (replace(note, old=True) for note in old if (note.file, note.message) not in said)
    return list(dict.fromkeys((*new, *gone)))


class Revision:
    def __init__(
        self, snapshot: Snapshot, changed: Collection[str], indexing: Indexing | None
    ) -> None:
        self.source = Codebase(snapshot)
        """Whole files, parsed only where evaluation goes."""
        self.index = Index(snapshot, changed, indexing)
        self.dependencies = Dependencies(self.index)
        self.factories = Factories(self.source)

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.source.snapshot)

    def named_by(self, target: Target) -> list[Definition]:
        """The definitions of the index that a target mentions."""
        found = (item for meanings in self._meanings(target) for item in meanings)
        return [item for item in found if isinstance(item, Definition)]

    def up_to_models(self, target: Target) -> list[Definition]:
        """What a target refers to at any distance, but for model classes and what lies behind."""
        pending = list(dict.fromkeys(self.named_by(target)))
        seen, found = set(pending), []
        for definition in (item for item in pending if not is_model(self.index, item)):
            found.append(definition)
            for item in self.dependencies.direct(definition):
                if isinstance(item, Definition) and item not in seen:
                    seen.add(item)
                    pending.append(item)
        return found

    def defines(self, target: Target) -> bool:
        """Whether every name in a target stands for something."""
        return all(self._meanings(target))

    def _meanings(self, target: Target) -> list[list[Meaning]]:
        if (file := self.index.file(target.path)) is None:
            return [[]]
        return [
            [meaning for meaning, _ in self.index.resolve(file, parts)]
            for node in ast.walk(target.expression)
            if isinstance(node, ast.Name | ast.Attribute) and (parts := dotted_parts(node))
        ]

    def whole(self, definition: Definition) -> Definition:
        """A definition of the index with its real statements."""
        return definition_at(self.source, definition.key) or definition


class Side(msgspec.Struct, eq=False, dict=True):
    revision: Revision
    target: Target
    definition: Definition
    reach: Reach
    """Definitions of the index."""
    trace: Trace

    def as_evaluated(self, definition: Definition) -> Definition:
        """Its real statements if any may have been evaluated. Otherwise the skeleton will do."""
        is_entered = definition.file.path in self.evaluated_paths
        return self.revision.whole(definition) if is_entered else definition

    @cached_property
    def evaluated_paths(self) -> set[str]:
        """Not the files that happen to be parsed, or a review would depend on earlier ones."""
        return {key.rpartition(":")[0] for key in self.trace.coverage.definitions}

    @property
    def may_reach_more(self) -> bool:
        """Whether it may depend on code beyond `reach`."""
        is_lazy = any(item.name == MODULE_HOOK for item in self.reach.definitions.values())
        return is_lazy or self.trace.coverage.is_dynamic or bool(self.reach.unreadable)
