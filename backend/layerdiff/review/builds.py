"""One call, built at one revision."""

import msgspec

from layerdiff.graph.records import Note
from layerdiff.graph.weights import Weights
from layerdiff.projection.targets import Target
from layerdiff.projection.trace import Trace
from layerdiff.projection.values import Class, Module
from layerdiff.review.comparison import read_side
from layerdiff.review.sides import Revision, Side

SMALL = 300
"""The most modules for which `forward` is run only to refine a review."""
_CUT_OFF = 1_000


class Build(msgspec.Struct, eq=False):
    target: Target
    weights: Weights
    side: Side | None = None
    """None if the call means nothing at its revision. The weights then say why."""

    @classmethod
    def of(cls, side: Side) -> "Build":
        weights = side.trace.weights or _unknown(side.trace.notes)
        return cls(side.target, weights, side)

    @classmethod
    def refused(cls, target: Target, why: str) -> "Build":
        return cls(target, _unknown([Note(target.path, 1, why)]))

    @property
    def cost(self) -> int:
        """A measure of the work that is the same on every machine: the modules that were made."""
        is_cut_off = (
            self.side and self.side.trace.coverage.is_truncated and not self.weights.failure
        )
        return len(self.weights.modules) + (_CUT_OFF if is_cut_off else 0)

    @property
    def classes(self) -> list[str]:
        """The keys of the class that it builds, and then of its bases. Empty if not known."""
        return class_keys(self.side.trace.declaration.module) if self.side else []


def build(revision: Revision, target: Target) -> Build:
    return Build.of(read_side(revision, target, forward=False))


def class_keys(module: Module | None) -> list[str]:
    order = module.cls.order if module and module.cls else []
    return [item.scope.definition.key for item in order if isinstance(item, Class)]


def classes_within(trace: Trace) -> set[str]:
    """The keys of every class that a model holds an instance of."""
    modules = {item.module.cls: item.module for item in trace.declaration.walk() if item.module}
    return {key for module in modules.values() for key in class_keys(module)}


def _unknown(notes: list[Note]) -> Weights:
    return Weights(complete=False, parameters=0, state={}, assumptions=[], notes=notes)
