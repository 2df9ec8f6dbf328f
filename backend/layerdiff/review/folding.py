"""Folds a chain of identical neighbours, such as the blocks of a transformer, into one tile."""

from collections.abc import Hashable

from msgspec.structs import replace

from layerdiff.graph.diagram import Diagram, Link, Tile
from layerdiff.graph.nodes import Node


def fold(diagram: Diagram) -> Diagram:
    folder = _Folder(diagram)
    for siblings in folder.children.values():
        folder.fold_run(siblings)
    tiles = [
        replace(tile, copies=folder.copies.get(tile.id, 1))
        for tile in diagram.tiles
        if tile.id not in folder.stand_in
    ]
    links = {
        replace(link, source=folder.shown(link.source)): None
        for link in diagram.links
        if link.target not in folder.stand_in
    }
    change_tiles = [
        list(dict.fromkeys(map(folder.shown, listed))) for listed in diagram.change_tiles
    ]
    return Diagram(tiles=tiles, links=list(links), change_tiles=change_tiles)


class _Folder:
    def __init__(self, diagram: Diagram) -> None:
        self.children: dict[str | None, list[Tile]] = {}
        for tile in diagram.tiles:
            self.children.setdefault(tile.parent, []).append(tile)
        self.incoming: dict[str, list[Link]] = {}
        self.consumers: dict[str, list[str]] = {}
        for link in diagram.links:
            self.incoming.setdefault(link.target, []).append(link)
            self.consumers.setdefault(link.source, []).append(link.target)
        self.copies: dict[str, int] = {}
        self.stand_in: dict[str, str] = {}

    def shown(self, identifier: str) -> str:
        while identifier in self.stand_in:
            identifier = self.stand_in[identifier]
        return identifier

    def fold_run(self, siblings: list[Tile]) -> None:
        first = previous = siblings[0]
        for tile in siblings[1:]:
            if tile.id not in self.stand_in and self._continues(previous, tile):
                self.copies[first.id] = self.copies.get(first.id, 1) + 1
                for copy, original in zip(self._inside(tile), self._inside(first), strict=True):
                    self.stand_in[copy.id] = original.id
            else:
                first = tile
            previous = tile

    def _inside(self, tile: Tile) -> list[Tile]:
        return [
            tile,
            *(inner for child in self.children.get(tile.id, ()) for inner in self._inside(child)),
        ]

    def _continues(self, previous: Tile, tile: Tile) -> bool:
        """Whether a tile is a copy of the one before it, and the only user of what that gives."""
        node = tile.after or tile.before
        is_entry = node is not None and (node.path or "").rpartition(".")[2].isdigit()
        if not is_entry or _look(previous) != _look(tile):
            return False
        old, new = self._inside(previous), self._inside(tile)
        if list(map(_look, old)) != list(map(_look, new)):
            return False
        old_ids, new_ids = ({inner.id for inner in side} for side in (old, new))
        fed = {
            consumer for inner in old_ids for consumer in self.consumers.get(inner, ())
        } - old_ids
        sources = [
            {link.source for inner in side for link in self.incoming.get(inner, ())}
            for side in (old_ids, new_ids)
        ]
        is_loose = not fed and not sources[0] and not sources[1]
        return is_loose or (
            bool(fed) and fed <= new_ids and sources[1] <= sources[0] | old_ids | new_ids
        )


def _look(tile: Tile) -> Hashable:
    return tile.status, _node_look(tile.before), _node_look(tile.after)


def _node_look(node: Node | None) -> Hashable:
    if node is None:
        return None
    outputs = tuple((port.name, tuple(port.shape), port.dtype) for port in node.outputs)
    written = (node.type, node.span, tuple(node.arguments.items()), tuple(node.guards))
    return written, node.parameters, outputs
