"""What holds for every graph and diagram, whatever the source."""

from collections.abc import Sequence

from layerdiff.graph.changes import ModelStatus
from layerdiff.graph.diagram import Diagram, ModelDiff, Tile
from layerdiff.graph.nodes import Graph, Kind, Node
from layerdiff.projection import project
from layerdiff.review import diff_model, draw
from layerdiff.snapshots.snapshot import Snapshot


def checked_graph(snapshot: Snapshot, target: str) -> Graph:
    graph = project(snapshot, target)
    _check_tree(graph.nodes)
    cards = {node.id for node in graph.nodes if node.kind is not Kind.MODULE}
    for edge in graph.edges:
        assert {edge.source, edge.target} <= cards, f"{edge} does not join two cards"
    for node in graph.nodes:
        assert node.span.file in snapshot.files, f"{node.id} is in no file"
        assert 1 <= node.span.line <= node.span.end_line, f"{node.id} has the span {node.span}"
    assert graph.complete or graph.notes, "incomplete, and no note says why"
    _check_diagram(draw(graph))
    return graph


def checked_diff(base: Snapshot, head: Snapshot, target: str, call: str | None = None) -> ModelDiff:
    diff = diff_model(base, head, target, call)
    model, diagram = diff.model, diff.diagram
    if diagram.tiles:
        _check_diagram(diagram)
    assert len(diagram.change_tiles) == len(model.changes), "change_tiles is not parallel"
    if model.status is ModelStatus.UNCHANGED:
        marked = [item for item in (*diagram.tiles, *diagram.links) if item.status]
        assert not model.changes and not marked, f"unchanged, yet with {model.changes} {marked}"
        if model.weights:
            weights = model.weights
            assert not (weights.shapes or weights.keys_tied or weights.failure_after), weights
    if model.weights:
        assert model.weights.explanation.endswith("."), "the verdict is not explained"
    if model.status is ModelStatus.CHANGED:
        assert model.changes, "changed, with no change"
    if any(change.nodes for change in model.changes):
        before = {node.id for node in checked_graph(base, model.renamed_from or target).nodes}
        after = {node.id for node in checked_graph(head, model.target).nodes}
        # A changed default is drawn without the class that it names, so its ids are its own.
        before |= {tile.before.id for tile in diagram.tiles if tile.before}
        after |= {tile.after.id for tile in diagram.tiles if tile.after}
        for pair in (pair for change in model.changes for pair in change.nodes):
            assert pair.before or pair.after, "a change covers a tile with no side"
            assert pair.before in {None, *before}, f"{pair} has no before node"
            assert pair.after in {None, *after}, f"{pair} has no after node"
    for change, tiles in zip(model.changes, diagram.change_tiles, strict=True):
        assert change.before or change.after, f"{change} points at no source"
        assert bool(tiles) == bool(change.nodes), f"{change} has the tiles {tiles}"
    return diff


def _check_diagram(diagram: Diagram) -> None:
    _check_tree(diagram.tiles)
    tiles = {tile.id: tile for tile in diagram.tiles}
    for tile in diagram.tiles:
        assert tile.before or tile.after, f"{tile.id} has no side"
        assert tile.copies >= 1, f"{tile.id} has no copies"
    for link in diagram.links:
        assert link.before or link.after, f"{link} has no side"
        for end in (link.source, link.target):
            assert end in tiles, f"{link} has a loose end"
            kinds = {node.kind for node in (tiles[end].before, tiles[end].after) if node}
            assert kinds != {Kind.MODULE}, f"{link} ends on a frame"
    for identifiers in diagram.change_tiles:
        assert tiles.keys() >= set(identifiers), f"a change covers {identifiers}, not all tiles"


def _check_tree(items: Sequence[Node] | Sequence[Tile]) -> None:
    assert items and items[0].parent is None, "the root does not come first"
    seen = {items[0].id}
    for item in items[1:]:
        assert item.id not in seen, f"{item.id} appears twice"
        assert item.parent in seen, f"{item.id} comes before its parent {item.parent}"
        seen.add(item.id)
