"""Lays the graphs of both revisions over each other, as tiles and links."""

from collections.abc import Iterator

from layerdiff.graph.changes import Change, NodePair, Status
from layerdiff.graph.diagram import Diagram, Link, Tile
from layerdiff.graph.nodes import Graph, Kind, Node
from layerdiff.review.both import Both
from layerdiff.review.folding import fold


def draw(graph: Graph) -> Diagram:
    """One revision alone. Both sides of each tile are the same node."""
    return overlay(Both(graph, graph), {node.id: node.id for node in graph.nodes}, {}, [])


def draw_side(graph: Graph, is_after: bool) -> Diagram:
    """One side of a review whose other side could not be read."""
    return overlay(Both(None, graph) if is_after else Both(graph, None), {}, {}, [])


def draw_lone(graph: Graph, status: Status) -> Diagram:
    """A model that was added or removed whole."""
    is_added = status is Status.ADDED
    statuses = {
        NodePair(*((None, node.id) if is_added else (node.id, None))): status
        for node in graph.nodes
    }
    return overlay(Both(None, graph) if is_added else Both(graph, None), {}, statuses, [])


def overlay(
    graphs: Both[Graph | None],
    pairs: dict[str, str],
    statuses: dict[NodePair, Status],
    changes: list[Change],
) -> Diagram:
    return lay_over(graphs, pairs, statuses, [change.nodes for change in changes])


def lay_over(
    graphs: Both[Graph | None],
    pairs: dict[str, str],
    statuses: dict[NodePair, Status],
    covered: list[list[NodePair]],
) -> Diagram:
    """`covered` has the nodes of each change."""
    old, new = (graph.nodes if graph else [] for graph in graphs)
    before_tile = {node.id: pairs.get(node.id, f"was-{node.id}") for node in old}
    tiles = {tile.id: tile for tile in _tiles(old, new, before_tile, statuses)}
    links = list(_links(graphs, tiles, before_tile))
    change_tiles = [
        [pair.after or before_tile[pair.before or ""] for pair in nodes] for nodes in covered
    ]
    return fold(Diagram(tiles=list(tiles.values()), links=links, change_tiles=change_tiles))


def _tiles(
    old: list[Node], new: list[Node], before_tile: dict[str, str], statuses: dict[NodePair, Status]
) -> Iterator[Tile]:
    befores = {before_tile[node.id]: node for node in old}
    afters = {node.id: node for node in new}
    children: dict[str | None, list[str]] = {}
    for node in new:
        children.setdefault(node.parent, []).append(node.id)
    # A removed tile follows the sibling that it followed.
    followers: dict[tuple[str | None, str | None], list[str]] = {}
    latest: dict[str | None, str] = {}
    for identifier, node in befores.items():
        parent = before_tile[node.parent] if node.parent else None
        if identifier not in afters:
            followers.setdefault((parent, latest.get(parent)), []).append(identifier)
        elif afters[identifier].parent == parent:
            latest[parent] = identifier

    def inside(parent: str | None) -> Iterator[Tile]:
        for kept in (None, *children.get(parent, ())):
            for identifier in (*filter(None, [kept]), *followers.get((parent, kept), ())):
                before, after = befores.get(identifier), afters.get(identifier)
                status = statuses.get(
                    NodePair(before.id if before else None, after.id if after else None)
                )
                yield Tile(id=identifier, parent=parent, before=before, after=after, status=status)
                if identifier in children or (identifier, None) in followers:
                    yield from inside(identifier)

    return inside(None)


def _links(
    graphs: Both[Graph | None], tiles: dict[str, Tile], before_tile: dict[str, str]
) -> Iterator[Link]:
    # The port's number on each side, for each link.
    ports: dict[tuple[str, str, str, int | str], list[int | None]] = {}
    for index, graph in enumerate(graphs):
        for edge in graph.edges if graph else ():
            source, target = (
                end if index else before_tile[end] for end in (edge.source, edge.target)
            )
            port = _port_identity(tiles[target], index, edge.target_port)
            key = (source, target, edge.source_port, port)
            ports.setdefault(key, [None, None])[index] = edge.target_port
    for (source, target, source_port, _), (old, new) in ports.items():
        before, after = old is not None, new is not None
        is_compared = all(graphs) or tiles[target].status is not None
        yield Link(
            source=source,
            target=target,
            source_port=source_port,
            target_port=(old or 0) if new is None else new,
            old_target_port=old if after and old != new else None,
            before=before,
            after=after,
            status=_link_status(tiles[source], tiles[target], before, after)
            if is_compared
            else None,
        )


def _port_identity(tile: Tile, side: int, port: int) -> int | str:
    """A key of the result is the same port on both sides, wherever it comes among the others."""
    if not tile.before or not tile.after or tile.after.kind is not Kind.OUTPUT:
        return port
    if tile.before is tile.after:
        return port  # Searching would take long in a capture that returns thousands of tensors.
    names = tile.before.inputs, tile.after.inputs
    own = names[side][port : port + 1]
    return own[0] if own and own[0] in names[1 - side] else port


def _link_status(source: Tile, target: Tile, before: bool, after: bool) -> Status | None:
    if before and after:
        return None
    if Status.UNRESOLVED in (source.status, target.status):
        return Status.UNRESOLVED
    return Status.ADDED if after else Status.REMOVED
