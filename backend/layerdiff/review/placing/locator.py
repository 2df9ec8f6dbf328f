"""Gives each change its placement, or the reason why it has none."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from layerdiff.errors import Refusal
from layerdiff.graph.captures import Capture
from layerdiff.graph.changes import Change
from layerdiff.graph.diagram import ModelDiff
from layerdiff.graph.placements import Obstacle, Placement, ReviewSide
from layerdiff.projection.targets import Target
from layerdiff.review import diff_model
from layerdiff.review.both import Both
from layerdiff.review.placing.likeness import paths_of
from layerdiff.review.placing.placer import Placer, Sighting
from layerdiff.review.placing.texts import Texts
from layerdiff.snapshots.snapshot import Snapshot

_EXPLANATIONS = {
    Obstacle.SHARED: "One module or tensor is registered as both {paths}.",
    Obstacle.AMBIGUOUS: "The capture cannot tell it from a look-alike that did not change.",
    Obstacle.UNPROVEN: "Its line ran, but in a call that the source graph does not show.",
    Obstacle.OTHER_DECLARATION: "Another declaration made the captured {path}.",
    Obstacle.OTHER_SIDE: "Only the {other} side has it, and the capture is of the {own} side.",
    Obstacle.OTHER_CALL: "It follows from {call}, and is not proven for the captured model.",
    Obstacle.OTHER_MODEL: "The capture holds no call of {model}.",
    Obstacle.NO_CARD: "No recorded call stands for this code.",
    Obstacle.UNOBSERVED: "The capture recorded no call of it.",
}
"""Of several obstacles, the first is told."""
_RAN_ELSEWHERE = "Its line ran, but in no call that is proven to be this one."
_DOUBTS = (Obstacle.SHARED, Obstacle.AMBIGUOUS, Obstacle.UNPROVEN)


class Locator:
    def __init__(
        self, snapshots: Both[Snapshot], difference: ModelDiff, side: ReviewSide, capture: Capture
    ) -> None:
        self._snapshots, self._side, self._capture = snapshots, side, capture
        self._texts = Texts(snapshots, int(side is ReviewSide.AFTER))
        self._order = {node.id: index for index, node in enumerate(capture.nodes)}
        self.placer = Placer(difference, side, capture, self._texts)

    def locate(self, change: Change) -> Placement:
        sightings = list(self._sightings(change))
        placed = {node.id for node, obstacle in sightings if node and not obstacle}
        obstacles = {
            obstacle: node
            for node, obstacle in reversed(sightings)
            if obstacle and (not placed or (obstacle in _DOUBTS and node and node.id not in placed))
        }
        nodes = sorted(placed, key=self._order.__getitem__)
        if placed and not obstacles:
            return Placement(nodes=nodes)
        obstacle = next((each for each in _EXPLANATIONS if each in obstacles), Obstacle.UNOBSERVED)
        node = obstacles.get(obstacle)
        paths = paths_of(node) if node else []
        model, is_old = self.placer.model, self._side is ReviewSide.BEFORE
        has_run = obstacle is Obstacle.UNOBSERVED and node
        explanation = (_RAN_ELSEWHERE if has_run else _EXPLANATIONS[obstacle]).format(
            paths=" and ".join(paths[:2]),
            path="".join(paths[:1]),
            own="old" if is_old else "new",
            other="new" if is_old else "old",
            call=model.weights.call if model.weights else model.target,
            model=Target.parse(model.target).name,
        )
        return Placement(nodes=nodes, obstacle=obstacle, explanation=explanation)

    def _sightings(self, change: Change) -> Iterable[Sighting]:
        if refusal := self.placer.refusal(change):
            return [(None, refusal)]
        target = Target.parse(self.placer.model.target)
        is_other_call = target.is_configured and str(target) != _spelled(self._capture.target)
        if is_other_call or change.through_call:
            return self._in_own_call(change)
        return self.placer.sightings(change)

    def _in_own_call(self, change: Change) -> Iterator[Sighting]:
        """A config's new default widens a layer only for the calls that leave it alone.

        So a change that was found for one call is looked for again in the captured one.
        """
        own = self._own
        twins = [
            other
            for other in (own.model.changes if own else ())
            if (other.status, other.before, other.after)
            == (change.status, change.before, change.after)
            if own and not (other.through_call or own.refusal(other))
        ]
        if own is None or not twins:
            yield None, Obstacle.OTHER_CALL
            return
        instances = {instance.id for instance in self.placer.instances}
        for node, obstacle in (each for twin in twins for each in own.sightings(twin)):
            if node is None or any(frame.id in instances for frame in own.captured.lineage(node)):
                yield node, obstacle

    @cached_property
    def _own(self) -> Placer | None:
        """The review of the capture's own call, or of its class if the call is not known."""
        try:
            difference = diff_model(*self._snapshots, self._capture.target)
        except Refusal:
            return None
        return Placer(difference, self._side, self._capture, self._texts)


def _spelled(target: str) -> str:
    try:
        return str(Target.parse(target))
    except Refusal:
        return target
