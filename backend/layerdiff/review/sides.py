"""One revision, and one model in it, with everything that a comparison asks about them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from layerdiff.projection.trace import Trace
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.codebase import Codebase
from layerdiff.source.files import Definition
from layerdiff.source.impact import definition_at
from layerdiff.source.index import Index, Indexing
from layerdiff.source.reach import Dependencies, Reach

Item = TypeVar("Item")


class Both(NamedTuple, Generic[Item]):
    before: Item
    after: Item


class Revision:
    def __init__(
        self, snapshot: Snapshot, changed: Collection[str], indexing: Indexing | None
    ) -> None:
        self.source = Codebase(snapshot)
        """Whole files, parsed only where evaluation goes."""
        self.index = Index(snapshot, changed, indexing)
        self.dependencies = Dependencies(self.index)

    def whole(self, definition: Definition) -> Definition:
        """A definition of the index with its real statements."""
        return definition_at(self.source, definition.key) or definition

    def as_evaluated(self, definition: Definition) -> Definition:
        """Its real statements if any may have been evaluated. Otherwise the skeleton will do."""
        return self.whole(definition) if self.source.is_loaded(definition.file.path) else definition


@dataclass(eq=False)
class Side:
    revision: Revision
    definition: Definition
    reach: Reach
    """Definitions of the index."""
    trace: Trace
