"""What differs in each call, before the calls that differ alike are put together."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from layerdiff.graph.captures import Capture
from layerdiff.graph.changes import Field, NodePair, Status
from layerdiff.graph.differences import Aspect
from layerdiff.graph.execution import ExecutionStatus
from layerdiff.graph.nodes import Edge, Kind, Node
from layerdiff.review.both import Both
from layerdiff.review.runs import values
from layerdiff.review.runs.entries import Entries
from layerdiff.review.runs.matching import any_index, match
from layerdiff.review.runs.ties import Ties
from layerdiff.review.trees import Tree, execution_of

_WORD = re.compile(r"[^\s,]+")


@dataclass(eq=False)
class Remark:
    key: Hashable
    """Remarks with one key make one difference."""
    status: Status
    aspects: list[Aspect]
    nodes: Both[Node | None]
    fields: list[Field] = field(default_factory=list)
    sizes: values.Resized = field(default_factory=set)

    @property
    def pair(self) -> NodePair:
        return NodePair(*(node.id if node else None for node in self.nodes))


class Observer:
    def __init__(self, captures: Both[Capture]) -> None:
        self.trees = Both(*(Tree(capture.nodes, capture.edges) for capture in captures))
        self.matching = match(self.trees)
        self._entries, self._ties = Entries(self.trees, self.matching), Ties(captures)
        self._unreached = [
            {inner.id for each in unreached for inner in tree.walk(tree.nodes[each])}
            for tree, unreached in zip(self.trees, self.matching.unreached, strict=True)
        ]

    def remarks(self) -> Iterator[Remark]:
        for index, status in enumerate((Status.REMOVED, Status.ADDED)):
            for node in map(self.trees[index].nodes.__getitem__, self.matching.lone[index]):
                nodes = _alone(node, index)
                fields = values.error_fields(*nodes)
                key = status, self._site(node, index), *values.settings_of(node).items(), *fields
                yield Remark(key, status, [Aspect.CALL], nodes, fields)
        for index, unreached in enumerate(self.matching.unreached):
            for node in map(self.trees[index].nodes.__getitem__, unreached):
                yield Remark(index, Status.UNRESOLVED, [Aspect.UNREACHED], _alone(node, index))
        for old, new in self.matching.pairs.items():
            yield from self._compare(self.trees.before.nodes[old], self.trees.after.nodes[new])

    def _compare(self, before: Node, after: Node) -> Iterator[Remark]:
        nodes = Both[Node | None](before, after)
        runs = execution_of(before), execution_of(after)
        sizes = values.resized(before.outputs, after.outputs)
        given = values.resized(runs[0].operands, runs[1].operands)
        arguments = values.argument_fields(before, after)
        is_led = after.kind is Kind.OPERATION and bool(sizes)
        led = [each for each in arguments if is_led and values.follows_sizes(each, sizes | given)]
        connections = self._connection_fields(before, after)
        if connections:  # A tensor that became None is one edit, which the connection tells.
            arguments = [each for each in arguments if {each.before, each.after} != {None, "None"}]
        edits = {
            Aspect.CLASS: values.class_fields(before, after),
            Aspect.ENTRY: self._entries.fields(before, after),
            Aspect.TIES: self._ties.fields(before, after),
            Aspect.ARGUMENTS: [each for each in arguments if each not in led],
            Aspect.STATUS: values.status_fields(before, after),
            Aspect.CONNECTIONS: connections,
        }
        if aspects := [aspect for aspect, fields in edits.items() if fields]:
            fields = [each for aspect in aspects for each in edits[aspect]]
            status = Status.INPUTS if aspects == [Aspect.CONNECTIONS] else Status.MODIFIED
            alike = (tuple(map(_pattern, (f.name, f.before, f.after))) for f in fields)
            yield Remark((self._site(after, 1), *alike), status, aspects, nodes, fields)
        if any(run.status is not ExecutionStatus.RAN for run in runs):
            return  # A call that did not return gave nothing to compare.

        # What starts a change stands out from the many calls that only pass it on.
        is_passed_on = runs[0].operands != runs[1].operands or after.kind is Kind.MODULE
        status = Status.INPUTS if is_passed_on or after.kind is Kind.OUTPUT else Status.MODIFIED
        if dtypes := values.dtype_fields(before, after):
            casts = frozenset((each.before, each.after) for each in dtypes)
            yield Remark((Aspect.DTYPE, status, casts), status, [Aspect.DTYPE], nodes, dtypes)
        if shapes := values.shape_fields(before, after):
            # A batch of 2 → 8 is also 256 → 1024 once it is flattened, so the factor is the key.
            factors = frozenset(Fraction(new, old) if old else None for old, new in sizes)
            key = Aspect.SHAPE, status, factors
            yield Remark(key, status, [Aspect.SHAPE], nodes, shapes + led, sizes)

    def _connection_fields(self, before: Node, after: Node) -> list[Field]:
        nodes = before, after
        edges = [self.trees[index].incoming.get(nodes[index].id, []) for index in (0, 1)]
        ignored = {
            edge.target_port
            for index in (0, 1)
            for edge in edges[index]
            if edge.source in self._unreached[index]
        }
        old, new = ([edge for edge in side if edge.target_port not in ignored] for side in edges)
        uses = (
            [(edge, _use(self.matching.pairs.get(edge.source), edge, before)) for edge in old],
            [(edge, _use(edge.source, edge, after)) for edge in new],
        )
        counts = [Counter(use for _, use in side) for side in uses]
        moved = [[edge for edge, use in side if counts[0][use] != counts[1][use]] for side in uses]
        if not any(moved):
            return []
        names = self._source_names(moved, with_lines=False)
        if names[0] == names[1]:
            names = self._source_names(moved, with_lines=True)
        if moved == [old, new]:
            return [Field("inputs", *names)]
        ports = sorted({edge.target_port for side in moved for edge in side})
        return [Field(f"input{'s' * (len(ports) > 1)} {', '.join(map(str, ports))}", *names)]

    def _source_names(self, edges: list[list[Edge]], with_lines: bool) -> list[str | None]:
        return [
            ", ".join(self._source_name(edge, index, with_lines) for edge in side) or None
            for index, side in enumerate(edges)
        ]

    def _source_name(self, edge: Edge, index: int, with_line: bool) -> str:
        tree = self.trees[index]
        source = tree.nodes[edge.source]
        name, caller = source.path or source.title, tree.caller[source.id]
        if not source.path and caller.path and caller is not tree.caller[edge.target]:
            name = f"{caller.path} › {name}"
        run = execution_of(source)
        name += edge.source_port.removeprefix("out") + f" (call {run.call})" * (run.calls > 1)
        return name + f" (line {(source.call_span or source.span).line})" * with_line

    def _site(self, node: Node, index: int) -> Hashable:
        """The same for the copies of a call in repeated blocks, and in the rounds of a loop."""
        caller = self.trees[index].caller.get(node.id, node)
        name = node.title if node.path is None else any_index(node.path)
        return any_index(caller.path or ""), name, node.type, node.span


def _pattern(text: str | None) -> str:
    """The same for the copies of a text in repeated blocks."""
    return _WORD.sub(lambda word: any_index(word[0]), text or "")


def _alone(node: Node, index: int) -> Both[Node | None]:
    return Both(None, node) if index else Both(node, None)


def _use(source: str | None, edge: Edge, target: Node) -> Hashable:
    """A key of the result is the same port wherever it comes among the others."""
    names = target.inputs[edge.target_port :][:1] if target.kind is Kind.OUTPUT else []
    return source, edge.source_port, names[0] if names else edge.target_port
