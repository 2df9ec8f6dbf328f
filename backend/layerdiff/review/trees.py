"""A graph, indexed for the questions that placing a review and comparing captures ask."""

from collections.abc import Iterator

from layerdiff.graph.execution import Execution, ExecutionStatus
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Edge, Kind, Node

_UNRECORDED = Execution(status=ExecutionStatus.RAN)


def execution_of(node: Node) -> Execution:
    return node.execution or _UNRECORDED


def class_name(node: Node) -> str:
    return node.type.rpartition(".")[2]


def is_list(node: Node) -> bool:
    """Whether it is a frame that is only drawn around the entries of a list, and is no call."""
    if node.execution:
        return node.kind is Kind.MODULE and node.execution.calls == 0 and node.parent is not None
    is_container = node.kind is Kind.MODULE and node.family is Family.CONTAINER
    return is_container and node.parent is not None and node.call_span in (None, node.span)


class Tree:
    """The nodes of one graph, source or captured. The first is the root."""

    def __init__(self, nodes: list[Node], edges: list[Edge]) -> None:
        self.nodes = {node.id: node for node in nodes}
        self.root = nodes[0]
        self.caller: dict[str, Node] = {}
        """For each node but the root, the call that it lies in. Lists are looked through."""
        self.inside: dict[str, list[Node]] = {}
        """The reverse."""
        for node in nodes[1:]:
            frames = self.lineage(self.nodes[node.parent or self.root.id])
            caller = next(frame for frame in frames if not is_list(frame))
            self.caller[node.id] = caller
            self.inside.setdefault(caller.id, []).append(node)
        self.incoming: dict[str, list[Edge]] = {}
        for edge in edges:
            self.incoming.setdefault(edge.target, []).append(edge)

    def lineage(self, node: Node) -> Iterator[Node]:
        """The node, and then each frame around it."""
        yield node
        while node.parent is not None:
            node = self.nodes[node.parent]
            yield node

    def walk(self, node: Node) -> list[Node]:
        """The node, and all that its call holds."""
        found = [node]
        for each in found:
            found += self.inside.get(each.id, ())
        return found
