"""The partial evaluator, its model of torch, and adapters for other libraries.

It works out what is constant and keeps the rest as symbols. A model as written and a configured
one are the same walk; only the arguments of the root differ. See docs/architecture.md.
"""

from layerdiff.graph.nodes import Graph
from layerdiff.projection.publish import publish
from layerdiff.projection.root import trace_target
from layerdiff.projection.targets import Target
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.codebase import Codebase
from layerdiff.source.runtime import room_to_work


@room_to_work()
def project(snapshot: Snapshot, target: str) -> Graph:
    """The graph of one model. Raises `UnknownTarget` or `UnreadableFile`."""
    return publish(trace_target(Codebase(snapshot), Target.parse(target)))
