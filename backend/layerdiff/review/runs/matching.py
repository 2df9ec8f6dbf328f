"""Which call of one capture is which of the other. Line numbers are never evidence."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from layerdiff.graph.execution import ExecutionStatus
from layerdiff.graph.nodes import Kind, Node
from layerdiff.review.alignment import Key, align, grouped
from layerdiff.review.both import Both
from layerdiff.review.runs.values import settings_of
from layerdiff.review.trees import Tree, class_name, execution_of, is_list

_CALLS = (Kind.LAYER, Kind.MODULE)
_DEEPEST = 4
"""A round may settle only the ends of a long loop, so more would take quadratic time."""
_INDEX = re.compile(r"(?<![^.])\d+(?![^.])")


def any_index(path: str) -> str:
    return _INDEX.sub("*", path)


def _no_ids() -> Both[list[str]]:
    return Both([], [])


@dataclass
class Matching:
    pairs: dict[str, str] = field(default_factory=dict)
    """From before ids to after ids."""
    lone: Both[list[str]] = field(default_factory=_no_ids)
    """What only one side has, without what lies inside it."""
    unreached: Both[list[str]] = field(default_factory=_no_ids)
    """What one side ran after the place at which the other's call ended early."""


def match(trees: Both[Tree]) -> Matching:
    """Call by call from the root, so that an extra call in one block shifts none in the next."""
    matching = Matching({trees.before.root.id: trees.after.root.id})
    pending = list(matching.pairs.items())
    for old, new in pending:
        if old in trees.before.inside or new in trees.after.inside:
            frames = Both(trees.before.nodes[old], trees.after.nodes[new])
            pairs = _Call(trees, frames, matching).match()
            matching.pairs |= pairs
            pending += pairs.items()
    return matching


@dataclass(eq=False, slots=True)
class _Item:
    node: Node
    place: Hashable
    """Its path from the frame around it, or the input or output that it is."""
    name: Hashable
    """Its place, unless that is an index, which an insertion before it would move."""
    type: Hashable
    signature: Hashable


def _item(node: Node, frame: Node) -> _Item:
    place: Hashable = None
    name: Hashable
    type: Hashable
    if node.kind in (Kind.INPUT, Kind.OUTPUT):
        place = node.kind, node.title if node.kind is Kind.INPUT else ""
    elif node.path is not None:
        place = node.path.removeprefix(f"{frame.path}.")
    if node.kind not in _CALLS or is_list(node):
        # The operator behind an operation may depend on the device. Its title does not.
        name, type = place and (place, node.kind), (node.kind, node.title)
    else:
        pattern = any_index(place) if isinstance(place, str) else None
        name, type = place if pattern == place else None, (pattern, class_name(node))
    signature = type, node.parameters, *settings_of(node).items()
    return _Item(node, place, name, name or type, name or signature)


def _type(item: _Item) -> Hashable:
    return item.type


def _signature(item: _Item) -> Hashable:
    return item.signature


def _name(item: _Item) -> Hashable:
    return item.name


def _place(item: _Item) -> Hashable:
    return item.place


def _entry(item: _Item) -> Hashable:
    return item.place, item.signature


def _is_step(item: _Item) -> bool:
    """A parameter stands wherever it is first read, so its place among the others says nothing."""
    return not item.name or (item.node.kind in _CALLS and not is_list(item.node))


class _Call:
    """What one call holds on each side."""

    def __init__(self, trees: Both[Tree], frames: Both[Node], matching: Matching) -> None:
        self.sides = [
            [_item(node, frame) for node in tree.inside.get(frame.id, ())]
            for tree, frame in zip(trees, frames, strict=True)
        ]
        self.is_cut = [execution_of(frame).status is not ExecutionStatus.RAN for frame in frames]
        self.matching = matching
        self.pairs: dict[_Item, _Item] = {}

    def match(self) -> dict[str, str]:
        loose = [[item for item in side if not _is_step(item)] for side in self.sides]
        steps = [list(filter(_is_step, side)) for side in self.sides]
        self.pairs |= _in_order(loose[0], loose[1], _name)
        for index, left in enumerate(_without(self.pairs, *loose)):
            if self.is_cut[1 - index]:
                reached = _reached(steps[index], steps[1 - index])
                self.matching.unreached[index].extend(_ids(left + steps[index][reached:]))
                del steps[index][reached:]
            else:
                self.matching.lone[index].extend(_ids(left))
        self._match_steps(*steps)
        return {old.node.id: new.node.id for old, new in self.pairs.items()}

    def _match_steps(self, old: list[_Item], new: list[_Item]) -> None:
        if list(map(_type, old)) == list(map(_type, new)):
            self.pairs.update(zip(old, new, strict=True))
            return
        counts = [grouped(side, _name) for side in (old, new)]
        anchors = {
            before: after
            for before, after in _in_order(old, new, _name).items()
            if len(counts[0][before.name]) == len(counts[1][after.name])
        }
        anchors |= _kept_entries(old, new)
        known = align(old, new, anchors, _signature, _type, _DEEPEST).pairs
        # A module with more calls on one side goes by order, where its neighbours did not tell.
        known |= _in_order(*_without(known, old, new), _name)
        gaps = self._align(old, new, known, _signature)
        # Sizes among the arguments may all differ, so the types alone get their turn.
        for key in (_signature, _type):
            gaps = [each for gap in gaps for each in self._align(*self._trim(*gap, key), {}, key)]
        for gap in gaps:
            # So that no call is said to have gone and come again.
            for key in (_signature, _place):
                self.pairs |= (pairs := _in_order(*gap, key))
                gap = _without(pairs, *gap)
            self._leave(*gap)

    def _align(
        self, old: list[_Item], new: list[_Item], known: dict[_Item, _Item], key: Key[_Item]
    ) -> list[tuple[list[_Item], list[_Item]]]:
        """Gives the gaps that are left."""
        alignment = align(old, new, known, key, _type, _DEEPEST)
        self.pairs |= alignment.pairs
        self._leave(alignment.removed, alignment.added)
        return alignment.unresolved

    def _trim(self, old: list[_Item], new: list[_Item], key: Key[_Item]) -> Both[list[_Item]]:
        """Pairs both ends. Like calls can stand for each other, as the rounds of a loop do."""
        for step in (1, -1):
            ends = zip(old[::step], new[::step], strict=False)
            alike = dict(takewhile(lambda pair: key(pair[0]) == key(pair[1]), ends))
            self.pairs |= alike
            old, new = _without(alike, old, new)
        return Both(old, new)

    def _leave(self, old: list[_Item], new: list[_Item]) -> None:
        self.matching.lone.before.extend(_ids(old))
        self.matching.lone.after.extend(_ids(new))


def _kept_entries(old: list[_Item], new: list[_Item]) -> dict[_Item, _Item]:
    """If one side only skips some entries, as a mixture of experts does, no index has moved."""
    before, after = (
        grouped((item for item in side if item.place and not item.name), _entry)
        for side in (old, new)
    )
    if not (before.keys() <= after.keys() or after.keys() <= before.keys()):
        return {}
    return {
        items[0]: after[key][0]
        for key, items in before.items()
        if len(items) == len(after.get(key, ())) == 1
    }


def _reached(whole: list[_Item], cut: list[_Item]) -> int:
    """How many of one side's steps had their turn on the other, whose call ended early."""
    modules = _in_order(cut, whole, _place)
    last = next((item for item in reversed(cut) if item in modules), None)
    reached = start = whole.index(modules[last]) + 1 if last else 0
    tail = cut[cut.index(last) + 1 :][::-1] if last else cut[::-1]
    for index, item in enumerate(takewhile(lambda item: not item.place, whole[start:]), start):
        if tail and tail[-1].type == item.type:
            tail.pop()
            reached = index + 1
    return reached


def _in_order(old: Sequence[_Item], new: Sequence[_Item], key: Key[_Item]) -> dict[_Item, _Item]:
    """The first with a key to the first, and so on."""
    others = grouped(new, key)
    return {
        before: after
        for name, items in grouped(old, key).items()
        if name
        for before, after in zip(items, others.get(name, ()), strict=False)
    }


def _without(pairs: dict[_Item, _Item], old: list[_Item], new: list[_Item]) -> Both[list[_Item]]:
    taken = {*pairs, *pairs.values()}
    return Both(*([item for item in side if item not in taken] for side in (old, new)))


def _ids(items: list[_Item]) -> list[str]:
    return [item.node.id for item in items if not is_list(item.node)]
