"""Whether two matched calls are of the same entry of a list, though its index may have moved."""

from bisect import bisect_left
from collections.abc import Iterator

from layerdiff.graph.changes import Field
from layerdiff.graph.nodes import Node
from layerdiff.review.alignment import grouped
from layerdiff.review.both import Both
from layerdiff.review.runs.matching import Matching, any_index
from layerdiff.review.trees import Tree, execution_of, is_list


class Entries:
    def __init__(self, trees: Both[Tree], matching: Matching) -> None:
        self._trees = trees
        matched = list(matching.pairs), list(matching.pairs.values())
        self._lone = list(map(_lone_indices, trees, matching.lone, matched))

    def fields(self, before: Node, after: Node) -> list[Field]:
        """Empty if added and removed entries account for the move."""
        if before.path is None or after.path is None or before.path == after.path:
            return []
        if any_index(before.path) != any_index(after.path):
            return []
        if self._positions(before, 0) & self._positions(after, 1):
            return []
        return [Field("entry", before.path, after.path)]

    def _positions(self, node: Node, side: int) -> set[tuple[bool, tuple[int, ...]]]:
        """Its indices below its caller: as they are, and without this side's own entries."""
        shared = set(_indices(self._trees[side].caller.get(node.id, node).path))
        lone = self._lone[side]
        positions = set()
        for path in (node.path, *execution_of(node).aliases):
            steps = [step for step in _indices(path) if step not in shared]
            closed = (at - bisect_left(lone.get(holder, []), at) for holder, at in steps)
            positions |= {(False, tuple(at for _, at in steps)), (True, tuple(closed))}
        return positions


def _lone_indices(tree: Tree, lone: list[str], matched: list[str]) -> dict[str, list[int]]:
    """For each list, the entries that only this side has."""
    nodes = (tree.nodes[each] for each in matched)
    kept = {step for node in nodes if not is_list(node) for step in _indices(node.path)}
    steps = {
        step
        for node in map(tree.nodes.__getitem__, lone)
        for step in _indices(node.path)
        # A module that a list holds twice is named by its first place.
        if step not in kept or execution_of(node).aliases
    }
    holders = grouped(sorted(steps), lambda step: step[0])
    return {str(holder): [index for _, index in own] for holder, own in holders.items()}


def _indices(path: str | None) -> Iterator[tuple[str, int]]:
    """Each list on a path, with the index in it."""
    steps = (path or "").split(".")
    for depth, step in enumerate(steps):
        if step.isdecimal() and len(step) < 10:
            yield ".".join(steps[:depth]), int(step)
