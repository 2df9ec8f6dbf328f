"""Shapes for a projected graph, from its own operations on the meta device."""

from collections.abc import Callable

from msgspec.structs import replace

from layerdiff.capture import process
from layerdiff.capture.inputs import parse_inputs
from layerdiff.capture.messages import Answer, Request
from layerdiff.export.lowering.entry import Inputs
from layerdiff.export.lowering.lower import lower
from layerdiff.export.program import Term
from layerdiff.graph.nodes import Graph
from layerdiff.graph.shapes import ShapeOrigin, Shapes
from layerdiff.projection.publish import publish
from layerdiff.projection.targets import Target
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.codebase import Codebase
from layerdiff.source.runtime import room_to_work


@room_to_work()
def infer_shapes(
    snapshot: Snapshot, target: str, inputs: str, ask: Callable[[Request], Answer] | None = None
) -> Graph:
    """The graph with `shapes` and each node's `outputs`.

    `ask` has torch run elsewhere than in a child of this process.
    Raises `BadInputs`, `ShapesUnavailable`, `UnknownTarget` or `UnreadableFile`.
    """
    given = Inputs(given=parse_inputs(inputs))
    if ask is None:
        process.torch_folder()  # Refuses before the work, rather than after it.
        ask = process.run
    trace, program = lower(Codebase(snapshot), Target.parse(target), given)
    answer = Answer()
    if program.entry:
        terms = [item.origin for item in given.bound if isinstance(item.origin, Term)]
        root = trace.root
        answer = ask(Request(program.unit, program.entry, terms, root.id, root.site.span))
    graph = publish(trace)
    shapes = Shapes(
        origin=ShapeOrigin.INFERRED,
        inputs=inputs,
        mismatch=answer.mismatch,
        notes=sorted({*program.stops, *program.doubts, *answer.notes}),
    )
    nodes = [replace(node, outputs=answer.outputs.get(node.id, [])) for node in graph.nodes]
    return replace(graph, nodes=nodes, shapes=shapes)
