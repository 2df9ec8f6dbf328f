"""A small Mermaid picture of the changed blocks and their direct neighbours."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from layerdiff.export.phrases import clip, inert
from layerdiff.graph.changes import Change, ModelReview, Status
from layerdiff.graph.diagram import Diagram, Tile
from layerdiff.graph.nodes import Kind

MOST_PICTURES = 3
MOST_CHANGED = 10
MOST_NODES = 16
MOST_EDGES = 32

_LONGEST_LABEL = 44
# Strokes only: GitHub's theme then keeps fills and text legible in light and in dark.
_LOOKS = {
    Status.ADDED: ("Added", "stroke:#2da44e,stroke-width:3px"),
    Status.REMOVED: ("Removed", "stroke:#e5534b,stroke-width:3px,stroke-dasharray:6 4"),
    Status.MODIFIED: ("Modified", "stroke:#c69026,stroke-width:3px"),
    Status.INPUTS: ("Inputs changed", "stroke:#4184e4,stroke-width:3px"),
    Status.UNRESOLVED: ("Unresolved", "stroke:#8c959f,stroke-width:3px,stroke-dasharray:2 4"),
}
_ARROWS = {None: "-->", Status.ADDED: "==>", Status.REMOVED: "-.->", Status.UNRESOLVED: "-.->"}
# Mermaid reads a label as Markdown and HTML, and obeys `direction TB` even inside quotes.
_SPECIAL = re.compile(r"[^A-Za-z0-9 .]|(?<=direction) |(?<=www)\.|(?<=[0-9])\.(?= |$)|^ ", re.I)
# After decoding it still acts on `\n`, `$$`, `fa:fa-` and its own entity marks, unless they are
# split by a space of no width.
_ACTIVE = re.compile(r"\\(?=n)|\$(?=\$)|:(?=fa-)|ﬂ(?=°)|¶(?=ß)")


class Picture(NamedTuple):
    lines: list[str]
    left_out: int
    """How many changed blocks did not fit."""


class Pictures:
    """Collects pictures while a review runs, for the first models that show something new."""

    def __init__(self) -> None:
        self.by_target: dict[str, Picture] = {}
        self._drawn: set[Hashable] = set()

    def offer(self, model: ModelReview, draw: Callable[[], Diagram]) -> None:
        edits = {(change.before, change.after) for change in model.changes if change.nodes}
        if len(self.by_target) == MOST_PICTURES or edits <= self._drawn:
            return
        if picture := neighbourhood(draw(), model.changes):
            self.by_target[model.target] = picture
            self._drawn |= edits


def neighbourhood(diagram: Diagram, changes: Sequence[Change] = ()) -> Picture | None:
    """None if no changed block is connected to anything."""
    tiles = {tile.id: tile for tile in diagram.tiles}
    changed, stand_ins = _changed(diagram, tiles)
    sides: dict[tuple[str, str], set[Status | None]] = {}
    for link in diagram.links:
        source, target = (stand_ins.get(end, end) for end in (link.source, link.target))
        if source != target:
            sides.setdefault((source, target), set()).add(link.status)
    centre = changed[:MOST_CHANGED]
    neighbours = [end for ends in sides if not set(ends).isdisjoint(centre) for end in ends]
    shown = list(dict.fromkeys(centre + neighbours))[:MOST_NODES]
    names = {each: f"n{index}" for index, each in enumerate(filter(shown.__contains__, tiles))}
    edges = [
        f"  {names[source]} {_arrow(statuses, tiles[source], tiles[target])} {names[target]}"
        for (source, target), statuses in sides.items()
        if source in names and target in names
    ]
    if not edges:
        return None
    lines, values = ["flowchart TD"], _values(diagram, changes)
    for each, name in names.items():
        lines.append(f'  {name}["{"<br/>".join(_label(tiles[each], values.get(each)))}"]')
    lines += edges[:MOST_EDGES]
    for status, (_, style) in _LOOKS.items():
        if members := [name for each, name in names.items() if tiles[each].status == status]:
            lines += [f"  classDef {status} {style}", f"  class {','.join(members)} {status}"]
    return Picture(lines, len(set(changed) - set(shown)))


def _changed(diagram: Diagram, tiles: dict[str, Tile]) -> tuple[list[str], dict[str, str]]:
    """A tile for each change, and the changed frame that stands for each tile inside one."""
    firsts = [listed[0] for listed in diagram.change_tiles if listed]
    marked = {each for each in firsts if tiles[each].status and tiles[each].parent}
    # A frame that both sides have gives way to the changes inside it.
    for each in firsts:
        while parent := tiles[each].parent:
            if tiles[parent].before and tiles[parent].after:
                marked.discard(parent)
            each = parent
    stand_ins: dict[str, str] = {}
    for tile in diagram.tiles:
        if tile.parent in stand_ins or tile.id in marked:
            stand_ins[tile.id] = stand_ins.get(tile.parent or "", tile.id)
    return list(dict.fromkeys(stand_ins[each] for each in firsts if each in marked)), stand_ins


def _arrow(statuses: set[Status | None], *ends: Tile) -> str:
    # A connection that only moved to another port is on both sides.
    status = next(iter(statuses)) if len(statuses) == 1 else None
    is_told = status is None or any(end.status == status for end in ends)
    return _ARROWS[status] + ("" if is_told else f"|{status}|")


def _values(diagram: Diagram, changes: Sequence[Change]) -> dict[str, str]:
    """For a modified tile, the first of its values that is short enough to quote."""
    values: dict[str, str] = {}
    for change, listed in zip(changes, diagram.change_tiles, strict=False):
        for field in change.fields if listed and change.status == Status.MODIFIED else ():
            text = f"{field.name}: {field.before or 'unset'} → {field.after or 'unset'}"
            if len(text) <= _LONGEST_LABEL and field.name != "type":
                values.setdefault(listed[0], text)
    return values


def _label(tile: Tile, value: str | None) -> Iterator[str]:
    node = tile.after or tile.before
    assert node is not None, "a tile has at least one side"
    if tile.status:
        yield f"<b>{_LOOKS[tile.status][0]}</b>"
    name = node.path or node.title
    # The end of a long path tells it from its neighbours.
    yield _escape(name if len(name) <= _LONGEST_LABEL else "…" + name[1 - _LONGEST_LABEL :])
    if node.kind in (Kind.LAYER, Kind.MODULE):
        classes = (side.type.rpartition(".")[2] for side in (tile.before, tile.after) if side)
        yield _escape(clip(" → ".join(dict.fromkeys(classes)), _LONGEST_LABEL))
    if tile.copies > 1:
        yield _escape(f"× {tile.copies}")
    if value:
        yield _escape(value)


def _escape(text: str) -> str:
    return _SPECIAL.sub(
        lambda match: f"#{ord(match[0])};", _ACTIVE.sub("\\g<0>\u200b", inert(text))
    )
