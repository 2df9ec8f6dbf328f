"""Places the changes of a review on a capture. What is not proven to lie somewhere lies nowhere."""

from layerdiff.graph.captures import Capture
from layerdiff.graph.changes import ModelStatus, NodePair, Status
from layerdiff.graph.diagram import ModelDiff
from layerdiff.graph.placements import Obstacle, PlacedReview, Placement
from layerdiff.review.both import Both
from layerdiff.review.diagram import lay_over
from layerdiff.review.placing.locator import Locator
from layerdiff.review.placing.provenance import Provenance
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.runtime import room_to_work

_WHOLE = {ModelStatus.ADDED: Status.ADDED, ModelStatus.REMOVED: Status.REMOVED}
_WEAKEST_FIRST = [Status.INPUTS, Status.UNRESOLVED, Status.MODIFIED, Status.ADDED, Status.REMOVED]


@room_to_work()
def place_review(
    base: Snapshot, head: Snapshot, difference: ModelDiff, capture: Capture
) -> PlacedReview:
    """`difference` is what `diff_model` gives for the two snapshots."""
    model = difference.model
    side, explanation = Provenance(base, head).of(capture.sources)
    statuses: dict[str, Status] = {}
    if side is None:
        nowhere = Placement(obstacle=Obstacle.OTHER_SNAPSHOT, explanation=explanation)
        placements = [nowhere] * len(model.changes)
    else:
        locator = Locator(Both(base, head), difference, side, capture)
        placements = list(map(locator.locate, model.changes))
        if model.status in _WHOLE:
            statuses = {node.id: _WHOLE[model.status] for node in locator.placer.instances}
    placed = zip(model.changes, placements, strict=True)
    for change, placement in sorted(placed, key=lambda pair: _WEAKEST_FIRST.index(pair[0].status)):
        statuses |= dict.fromkeys(placement.nodes, change.status)
    diagram = lay_over(
        Both(capture, capture),
        {node.id: node.id for node in capture.nodes},
        {NodePair(node, node): status for node, status in statuses.items()},
        [[NodePair(node, node) for node in placement.nodes] for placement in placements],
    )
    return PlacedReview(
        side=side,
        explanation=explanation,
        placements=placements,
        sources=capture.sources,
        diagram=diagram,
    )
