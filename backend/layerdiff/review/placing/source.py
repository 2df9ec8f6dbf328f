"""The captured side of a source comparison."""

from layerdiff.graph.diagram import Diagram
from layerdiff.graph.nodes import Edge, Node
from layerdiff.graph.placements import ReviewSide


def one_side(diagram: Diagram, side: ReviewSide) -> tuple[list[Node], list[Edge]]:
    """Its nodes, and its own edges into cards whose new and old inputs both precede every loop."""
    diagram = diagram.unfolded or diagram
    nodes: dict[str, Node] = {}
    looped: set[str] = set()
    for tile in diagram.tiles:
        if node := getattr(tile, side):
            nodes[tile.id] = node
        if tile.parent in looped or any(map(_is_repeated, filter(None, (tile.before, tile.after)))):
            looped.add(tile.id)
    lone = [link for link in diagram.links if link.before != link.after]
    rewired_inside = {link.target for link in lone if link.source in looped}
    edges = [
        Edge(nodes[link.source].id, nodes[link.target].id, link.source_port, link.target_port)
        for link in lone
        if getattr(link, side) and link.target not in rewired_inside
    ]
    return list(nodes.values()), edges


def _is_repeated(node: Node) -> bool:
    return bool(node.repeat) or any(guard.startswith(("for ", "while ")) for guard in node.guards)
