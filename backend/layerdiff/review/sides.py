"""One revision of one model, with everything that a comparison asks about it."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from layerdiff.projection.trace import Trace
from layerdiff.source.codebase import Codebase
from layerdiff.source.files import Definition
from layerdiff.source.reach import Dependencies, Reach

Item = TypeVar("Item")


class Both(NamedTuple, Generic[Item]):
    before: Item
    after: Item


@dataclass(eq=False)
class Side:
    dependencies: Dependencies
    definition: Definition
    reach: Reach
    trace: Trace

    @property
    def codebase(self) -> Codebase:
        return self.dependencies.codebase
