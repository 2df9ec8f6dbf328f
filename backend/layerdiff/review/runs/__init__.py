"""Compares two captures: what ran, with which shapes and dtypes, and how it was connected."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from layerdiff.graph.captures import Capture
from layerdiff.graph.changes import Field, NodePair, Status
from layerdiff.graph.diagram import Diagram
from layerdiff.graph.differences import (
    Aspect,
    CaptureComparison,
    CaptureTotals,
    ComparedCall,
    Difference,
)
from layerdiff.graph.nodes import Node
from layerdiff.review.alignment import grouped
from layerdiff.review.both import Both
from layerdiff.review.diagram import lay_over
from layerdiff.review.runs.matching import any_index
from layerdiff.review.runs.remarks import Observer, Remark
from layerdiff.review.trees import execution_of
from layerdiff.source.runtime import room_to_work

_LISTED = 4
_MESSAGES = {
    Status.ADDED: "Only in the second capture",
    Status.REMOVED: "Only in the first capture",
}
_SWEEPING = {Aspect.DTYPE: "Dtypes", Aspect.SHAPE: "Shapes"}


@room_to_work()
def compare_captures(before: Capture, after: Capture) -> CaptureComparison:
    return ComparedCaptures(before, after).comparison


class ComparedCaptures:
    def __init__(self, before: Capture, after: Capture) -> None:
        self._captures = Both(before, after)
        self._observer = Observer(self._captures)
        self._trees = self._observer.trees
        position = self._positions()
        remarks = sorted(self._observer.remarks(), key=lambda remark: position[remark.pair])
        self._groups = list(grouped(remarks, lambda remark: remark.key).values())
        self._groups.sort(key=_rank)

    @cached_property
    def comparison(self) -> CaptureComparison:
        old, new = (_conditions(capture) for capture in self._captures)
        calls = [_constructor_call(capture) for capture in self._captures]
        if all(calls) and old["model"] == new["model"]:
            old["model"], new["model"] = calls
        return CaptureComparison(
            before=_totals(self._captures.before),
            after=_totals(self._captures.after),
            conditions=[
                Field(name, old[name], new[name]) for name in new if old[name] != new[name]
            ],
            differences=list(map(self._difference, self._groups)),
        )

    def draw(self) -> Diagram:
        """Both captures in one picture. Its `change_tiles` follow the differences' calls."""
        remarks = [remark for group in self._groups for remark in group]
        statuses = {
            pair: remark.status
            for remark in sorted(remarks, key=lambda item: item.status is not Status.INPUTS)
            for pair in self._covered(remark)
        }
        covered = [[remark.pair for remark in group] for group in self._groups]
        return lay_over(Both(*self._captures), self._observer.matching.pairs, statuses, covered)

    def _covered(self, remark: Remark) -> Iterator[NodePair]:
        before, after = remark.nodes
        if before and after:
            yield remark.pair
        elif before:
            yield from (NodePair(node.id, None) for node in self._trees.before.walk(before))
        elif after:
            yield from (NodePair(None, node.id) for node in self._trees.after.walk(after))

    def _positions(self) -> dict[NodePair, tuple[int, int]]:
        """What only the first capture has follows the last node that the second has too."""
        order = {node.id: index for index, node in enumerate(self._captures.after.nodes)}
        positions = {NodePair(None, new): (index, 0) for new, index in order.items()}
        latest = 0
        for index, node in enumerate(self._captures.before.nodes):
            new = self._observer.matching.pairs.get(node.id)
            latest = latest if new is None else order[new]
            positions[NodePair(node.id, new)] = latest, index if new is None else 0
        return positions

    def _difference(self, group: list[Remark]) -> Difference:
        first, calls = group[0], list(map(self._call, group))
        fields = first.fields
        if len(calls) > 1 and first.aspects == [Aspect.SHAPE]:
            sizes = Counter(pair for remark in group for pair in sorted(remark.sizes))
            fields = [Field("size", str(a), str(b)) for (a, b), _ in sizes.most_common(_LISTED)]
        elif first.aspects == [Aspect.DTYPE]:
            fields = list(dict.fromkeys(Field("dtype", each.before, each.after) for each in fields))
        if first.aspects == [Aspect.UNREACHED]:
            other = "second" if first.nodes.before else "first"
            return Difference(
                status=first.status,
                aspects=first.aspects,
                title=f"From {_title(calls[:1])} on",
                message=f"Not compared: the {other} capture's call ended before this",
                fields=[],
                calls=calls,
            )
        sweeping = _SWEEPING.get(first.aspects[0]) if len(calls) > 1 else None
        return Difference(
            status=first.status,
            aspects=first.aspects,
            title=sweeping or _title(calls),
            message=_message(first),
            fields=fields,
            calls=calls,
        )

    def _call(self, remark: Remark) -> ComparedCall:
        index = int(remark.nodes.after is not None)
        node = remark.nodes[index]
        assert node
        caller = self._trees[index].caller.get(node.id, node)
        return ComparedCall(
            before=remark.pair.before,
            after=remark.pair.after,
            kind=node.kind,
            title=node.title,
            path=node.path,
            within=caller.path or None,
            span=node.call_span or node.span,
            fields=remark.fields,
        )


def _rank(group: list[Remark]) -> tuple[bool, bool]:
    """What was edited comes first, and what merely follows from it last."""
    first = group[0]
    is_passed_on = first.aspects[0] in _SWEEPING and first.status is Status.INPUTS
    return first.aspects == [Aspect.UNREACHED], is_passed_on


def _title(calls: list[ComparedCall]) -> str:
    first = calls[0]
    places = {call.path or call.within for call in calls}
    place = first.path or first.within or ""
    place = any_index(place) if len(places) > 1 else place
    return place if first.path else f"{first.title} in {place}" if place else first.title


def _message(remark: Remark) -> str:
    if remark.status in _MESSAGES:
        return _MESSAGES[remark.status]
    if remark.aspects[0] in _SWEEPING and remark.status is Status.INPUTS:
        return f"{remark.aspects[0].capitalize()} changed along with the tensors that reach it"
    *others, last = remark.aspects
    return f"{' and '.join(filter(None, [', '.join(others), last]))} changed".capitalize()


def _totals(capture: Capture) -> CaptureTotals:
    root: Node = capture.nodes[0]
    return CaptureTotals(
        target=capture.target,
        run=capture.run,
        complete=capture.complete,
        parameters=capture.weights.parameters if capture.weights else root.parameters or 0,
        flops=execution_of(root).flops,
        activation_bytes=execution_of(root).activation_bytes,
    )


def _constructor_call(capture: Capture) -> str:
    """Empty if it is not known, as for a model that was built before it was captured."""
    name, bracket, arguments = capture.target.partition("(")
    return bracket and name.rpartition(":")[2] + bracket + arguments


def _conditions(capture: Capture) -> dict[str, str]:
    run, root = capture.run, capture.nodes[0]
    return {
        "model": execution_of(root).definition or root.type,
        "inputs": run.inputs,
        "mode": "training" if run.training else "evaluation",
        "gradients": "on" if run.gradients else "off",
        "device": ", ".join(run.devices),
        "torch": run.torch,
    }
