"""Which other weights a call's own weights are the same tensors as."""

from layerdiff.graph.captures import Capture
from layerdiff.graph.changes import Field
from layerdiff.graph.nodes import Kind, Node
from layerdiff.review.both import Both
from layerdiff.review.runs.matching import any_index

_NAMED = 4


class Ties:
    def __init__(self, captures: Both[Capture]) -> None:
        self._sides = [_by_holder(capture) for capture in captures]

    def fields(self, before: Node, after: Node) -> list[Field]:
        old, new = (self._of(node, side) for side, node in enumerate((before, after)))
        return [
            Field(f"{name} tied to", old.get(name), new.get(name))
            for name in new | old
            if old.get(name) != new.get(name)
        ]

    def _of(self, node: Node, side: int) -> dict[str, str]:
        """A layer has no nodes for its weights, so it answers for them."""
        if node.kind is Kind.LAYER:
            return self._sides[side].get(node.path or "", {})
        if node.kind not in (Kind.PARAMETER, Kind.BUFFER):
            return {}
        holder, _, name = (node.path or "").rpartition(".")
        others = self._sides[side].get(holder, {}).get(name)
        return {name: others} if others else {}


def _by_holder(capture: Capture) -> dict[str, dict[str, str]]:
    """Without indices, which an insertion would move."""
    holders: dict[str, dict[str, str]] = {}
    for keys in capture.weights.tied if capture.weights else ():
        patterns = sorted(set(map(any_index, keys)))[:_NAMED]
        for key in keys:
            holder, _, name = key.rpartition(".")
            others = [pattern for pattern in patterns if pattern != any_index(key)]
            holders.setdefault(holder, {})[name] = ", ".join(others or patterns)
    return holders
