"""Gives each tile an id that it keeps for as long as reviews can tell it from the others.

An arrangement names tiles. If they were named by their place, as `Add~2` for the second addition,
one inserted addition would hand each saved position to a neighbour.
"""

import itertools
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping

from layerdiff.graph.diagram import Diagram
from layerdiff.graph.nodes import Node

# A tilde is kept for the count, and a lone star means "all" in an arrangement.
_RESERVED = re.compile(r"[\s~]|^\*$")


def inherited_ids(
    old: list[Node], old_ids: Mapping[str, str], comparison: Diagram, new: list[Node]
) -> dict[str, str]:
    """By the id of each new node that the comparison pairs with an old one, its tile's id."""
    tiles = (comparison.unfolded or comparison).tiles
    before = _places(tile.before for tile in tiles if tile.before)
    after = _places(tile.after for tile in tiles if tile.after)
    kept = {place: old_ids[node] for node, place in _places(old).items()}
    carried = {
        after[tile.after.id]: kept[before[tile.before.id]]
        for tile in tiles
        if tile.before and tile.after and before[tile.before.id] in kept
    }
    return {node: carried[place] for node, place in _places(new).items() if place in carried}


def _places(nodes: Iterable[Node]) -> dict[str, Hashable]:
    """Two readings of one source may number their nodes differently, but agree on these."""
    seen: Counter[Hashable] = Counter()
    places: dict[str, Hashable] = {}
    for node in nodes:
        site = node.path, node.type, node.span, node.call_span
        seen[site] += 1
        places[node.id] = site, seen[site]
    return places


def tile_ids(nodes: list[Node], inherited: Mapping[str, str], mark: str = "") -> dict[str, str]:
    """A new module is known by its path. Another new tile gets `mark`, as no earlier one had it."""
    ids, taken = dict(inherited), set(inherited.values())
    counters: dict[str, itertools.count[int]] = {}
    for node in (each for each in nodes if each.id not in ids):
        stem = "."
        if node.parent is not None:
            frame = "" if ids[node.parent] == "." else f"{ids[node.parent]}."
            stem = _RESERVED.sub("-", node.path or frame + node.title)
        name = stem
        while name in taken or (mark and name == stem and node.path is None):
            name = f"{stem}~{mark}{next(counters.setdefault(stem, itertools.count(2)))}"
        ids[node.id] = name
        taken.add(name)
    return ids
