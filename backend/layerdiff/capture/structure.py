"""Checks that the nodes and edges of a capture make a graph that can be drawn."""

from layerdiff.errors import BadCapture
from layerdiff.graph.captures import MAX_CAPTURE_NODES, Capture
from layerdiff.graph.nodes import Edge, Kind, Node

MAX_DEPTH = 250
"""Of frames inside frames. Drawing and layout recurse through them.

Python's own recursion limit ends a recording at about 100 modules, each of which may be in a list.
"""


def check_structure(capture: Capture) -> None:
    if (count := len(capture.nodes)) > MAX_CAPTURE_NODES:
        raise BadCapture(f"the capture has {count:,} nodes, and the limit is {MAX_CAPTURE_NODES:,}")
    nodes = _by_id(capture.nodes)
    _check_frames(capture.nodes, nodes)
    for index, edge in enumerate(capture.edges):
        _check_edge(f"edges[{index}]", edge, nodes)
    mismatch = capture.shapes and capture.shapes.mismatch
    for place, named in (
        ("run.failedNode", capture.run.failed_node),
        ("shapes.mismatch.node", mismatch.node if mismatch else None),
    ):
        if named is not None:
            _find(place, named, nodes)


def _by_id(listed: list[Node]) -> dict[str, Node]:
    nodes: dict[str, Node] = {}
    for index, node in enumerate(listed):
        if node.id in nodes:
            raise _invalid(f"nodes[{index}].id", f"an earlier node has the id {_quoted(node.id)}")
        if node.execution is None:
            raise _invalid(f"nodes[{index}].execution", "every node of a capture needs one")
        if node.kind in (Kind.ATTRIBUTE, Kind.STATEMENT):
            raise _invalid(f"nodes[{index}].kind", f"only a change can be of the kind {node.kind}")
        nodes[node.id] = node
    return nodes


def _check_frames(listed: list[Node], nodes: dict[str, Node]) -> None:
    if not listed or listed[0].parent is not None or listed[0].kind is not Kind.MODULE:
        raise _invalid("nodes[0]", "the first node must be the root, a module with no parent")
    depths = {listed[0].id: 0}
    for index, node in enumerate(listed[1:], 1):
        place = f"nodes[{index}].parent"
        if node.parent is None:
            raise _invalid(place, "only the root may have no parent")
        parent = _find(place, node.parent, nodes)
        if parent.id not in depths:
            fault = "is inside itself" if _is_in_cycle(parent, nodes) else "must come before it"
            raise _invalid(place, f"its parent {_quoted(parent.id)} {fault}")
        if parent.kind is not Kind.MODULE:
            raise _invalid(place, f"{_quoted(parent.id)} is a card, and only a frame holds nodes")
        depths[node.id] = depths[parent.id] + 1
        if depths[node.id] > MAX_DEPTH:
            raise _invalid(place, f"frames are nested deeper than the limit of {MAX_DEPTH}")


def _is_in_cycle(start: Node, nodes: dict[str, Node]) -> bool:
    node: Node | None = start
    for _ in nodes:
        node = node and nodes.get(node.parent or "")
        if node is start:
            return True
    return False


def _check_edge(place: str, edge: Edge, nodes: dict[str, Node]) -> None:
    for end, named in (("source", edge.source), ("target", edge.target)):
        if _find(f"{place}.{end}", named, nodes).kind is Kind.MODULE:
            raise _invalid(f"{place}.{end}", f"{_quoted(named)} is a frame, and edges join cards")
    ports = len(nodes[edge.target].inputs)
    if edge.target_port >= ports:
        fault = f"{_quoted(edge.target)} has no port {edge.target_port}; its `inputs` list {ports}"
        raise _invalid(f"{place}.targetPort", fault)


def _find(place: str, named: str, nodes: dict[str, Node]) -> Node:
    if named not in nodes:
        raise _invalid(place, f"no node has the id {_quoted(named)}")
    return nodes[named]


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 80 else f"{text[:80]}…")


def _invalid(place: str, fault: str) -> BadCapture:
    return BadCapture(f"the capture is invalid at $.{place}: {fault}")
