"""Folds a chain of identical neighbours, such as the blocks of a transformer, into one tile."""

from collections import Counter
from collections.abc import Hashable

from msgspec.structs import replace

from layerdiff.graph.diagram import Diagram, Link, Tile
from layerdiff.graph.nodes import Kind, Node

_CACHE = "transformers.Cache."


def fold(diagram: Diagram) -> Diagram:
    folder = _Folder(diagram)
    for siblings in folder.children.values():
        folder.fold_run(siblings)
    if not folder.copy_of:
        return diagram
    copies = Counter(folder.copy_of.values())
    marked = [
        replace(tile, copies=copies[tile.id] + 1, copy_of=folder.copy_of.get(tile.id))
        for tile in diagram.tiles
    ]
    links = {
        replace(link, source=folder.shown(link.source)): None
        for link in diagram.links
        if link.target not in folder.stand_in
    }
    return Diagram(
        tiles=[tile for tile in marked if tile.id not in folder.stand_in],
        links=list(links),
        change_tiles=[
            list(dict.fromkeys(map(folder.shown, listed))) for listed in diagram.change_tiles
        ],
        unfolded=replace(diagram, tiles=marked),
    )


class _Folder:
    def __init__(self, diagram: Diagram) -> None:
        self.children: dict[str | None, list[Tile]] = {}
        for tile in diagram.tiles:
            self.children.setdefault(tile.parent, []).append(tile)
        self.sizes: Counter[str | None] = Counter()
        for tile in reversed(diagram.tiles):
            self.sizes[tile.id] += 1
            self.sizes[tile.parent] += self.sizes[tile.id]
        self.incoming: dict[str, list[Link]] = {}
        self.consumers: dict[str, list[str]] = {}
        self.returned: set[str] = set()
        """In a capture, each block may hand something to the output, such as its cached keys."""
        outputs = {tile.id for tile in diagram.tiles if _is_captured_output(tile)}
        for link in diagram.links:
            self.incoming.setdefault(link.target, []).append(link)
            if link.target in outputs:
                self.returned.add(link.source)
            else:
                self.consumers.setdefault(link.source, []).append(link.target)
        self.copy_of: dict[str, str] = {}
        self.stand_in: dict[str, str] = {}

    def shown(self, identifier: str) -> str:
        while identifier in self.stand_in:
            identifier = self.stand_in[identifier]
        return identifier

    def fold_run(self, siblings: list[Tile]) -> None:
        first = previous = siblings[0]
        for tile in siblings[1:]:
            if self._continues(previous, tile):
                self.copy_of[tile.id] = first.id
                for copy, original in zip(self._inside(tile), self._inside(first), strict=True):
                    self.stand_in.setdefault(copy.id, original.id)
            else:
                first = tile
            previous = tile

    def _inside(self, tile: Tile) -> list[Tile]:
        found, pending = [], [tile]
        while pending:
            found.append(inner := pending.pop())
            pending += reversed(self.children.get(inner.id, ()))
        return found

    def _continues(self, previous: Tile, tile: Tile) -> bool:
        """Whether a tile is a copy of the one before it, and the only user of what that gives."""
        numbers = _number(previous), _number(tile)
        if not numbers[1].isdigit() or not _are_alike(previous, tile, numbers):
            return False
        if self.sizes[previous.id] != self.sizes[tile.id]:
            return False
        old, new = self._inside(previous), self._inside(tile)
        if not all(_are_alike(*pair, numbers) for pair in zip(old, new, strict=True)):
            return False
        for first, second in zip(old, new, strict=True):
            if first.id in self.returned and second.id not in self.returned:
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


def _is_captured_output(tile: Tile) -> bool:
    node = tile.after or tile.before
    return bool(node and node.execution and node.kind is Kind.OUTPUT)


def _number(tile: Tile) -> str:
    node = tile.after or tile.before
    return (node.path or "").rpartition(".")[2] if node else ""


def _are_alike(first: Tile, second: Tile, numbers: tuple[str, str]) -> bool:
    """Copies may be told their own place, as in `layer_idx=3`, if no layer differs for it."""
    for old, new in ((first.before, second.before), (first.after, second.after)):
        if _look(old) != _look(new):
            return False
        if old and new and old.arguments != new.arguments:
            values = zip(old.arguments.values(), new.arguments.values(), strict=True)
            may_count = old.kind is Kind.MODULE or old.type.startswith(_CACHE)
            if not may_count or any(a != b and (a, b) != numbers for a, b in values):
                return False
    return first.status == second.status


def _look(node: Node | None) -> Hashable:
    if node is None:
        return None
    outputs = tuple((port.name, tuple(port.shape), port.dtype) for port in node.outputs)
    written = (node.type, node.span, tuple(node.arguments), tuple(node.guards))
    call = node.execution
    ran = call and (call.status, call.flops, call.activation_bytes)
    return written, node.parameters, outputs, ran
