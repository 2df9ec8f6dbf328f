"""Shapes for a projected graph, from its own operations on the meta device."""

from layerdiff.errors import ShapesUnavailable
from layerdiff.graph.nodes import Graph
from layerdiff.snapshots.snapshot import Snapshot


def infer_shapes(snapshot: Snapshot, target: str, inputs: str) -> Graph:
    """The graph with `shapes` and each node's `outputs`. Raises a `Refusal`."""
    raise ShapesUnavailable(f"the shapes of {target} cannot be inferred")
