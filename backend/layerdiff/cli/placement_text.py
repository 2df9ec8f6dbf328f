"""Where the changes of a review lie on a capture file."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from layerdiff.capture.files import load_capture
from layerdiff.cli.change_text import STYLES
from layerdiff.cli.text import line, spaced
from layerdiff.export.change_rows import SIGNS, Row, change_rows
from layerdiff.export.key_folding import KeyRow, fold_keys
from layerdiff.export.phrases import count
from layerdiff.graph.changes import Change, ModelReview
from layerdiff.graph.diagram import Diagram, ModelDiff
from layerdiff.graph.nodes import Node
from layerdiff.graph.placements import Placement
from layerdiff.review.placing import place_review
from layerdiff.review.placing.provenance import Provenance
from layerdiff.review.trees import Tree, execution_of
from layerdiff.snapshots.snapshot import Snapshot

_LISTED_PLACES = 3
_LISTED_TITLES = 6


class _Placed(NamedTuple):
    change: Change
    placement: Placement

    @property
    def identity(self) -> Hashable:
        """An edit to a block is a change of each model around it, and news only on other nodes."""
        change, placement = self
        edit = change.status, change.type, change.before, change.after
        return *edit, frozenset(placement.nodes), placement.obstacle

    @property
    def outcome(self) -> tuple[bool, str]:
        return bool(self.placement.nodes), self.placement.explanation


class Placements:
    """Collects the models of a review that the capture holds."""

    def __init__(self, file: Path, base: Snapshot, head: Snapshot) -> None:
        self._file, self._sides = file, (base, head)
        self._capture = capture = load_capture(file)
        self._tree = Tree(capture.nodes, [])
        self._held = {capture.target, *(execution_of(node).definition for node in capture.nodes)}
        self._differences: list[ModelDiff] = []

    def offer(self, model: ModelReview, draw: Callable[[], Diagram]) -> None:
        names = {model.target, model.target.partition("(")[0], model.renamed_from or model.target}
        if model.changes and names & self._held:
            self._differences.append(ModelDiff(model=model, diagram=draw()))

    def lines(self) -> Iterator[Text]:
        base, head = self._sides
        side, explanation = Provenance(base, head).of(self._capture.sources)
        yield line()
        yield line((f"On {self._file}", "bold"), "  ", (explanation, "dim"))
        if side is None:
            yield line(("  Nothing is located in this capture.", "magenta"))
            return
        if not self._differences:
            yield line(("  It holds no model with changes.", "dim"))
        first_shown: dict[Hashable, str] = {}
        for difference in self._differences:
            model = difference.model
            yield line("  ", (model.target, "bold"))
            placements = place_review(base, head, difference, self._capture).placements
            shown: list[_Placed] = []
            repeated: Counter[str] = Counter()
            for placed in map(_Placed, model.changes, placements):
                first = first_shown.setdefault(placed.identity, model.target)
                if first == model.target:
                    shown.append(placed)
                else:
                    repeated[first] += 1
            yield from self._rows(shown)
            for target, number in repeated.items():
                yield line((f"    {count(number, 'change')} shown under {target}", "dim"))

    def _rows(self, shown: list[_Placed]) -> Iterator[Text]:
        """The review's own rows, parted where their changes fare differently."""
        for (_, explanation), group in groupby(shown, lambda each: each.outcome):
            changes, placements = zip(*group, strict=True)
            remaining = iter(placements)
            for row in change_rows(changes):
                nodes = {
                    node: self._tree.nodes[node]
                    for placement in islice(remaining, row.size)
                    for node in placement.nodes
                }
                yield self._line(row, list(nodes.values()), explanation)

    def _line(self, row: Row, nodes: list[Node], explanation: str) -> Text:
        status = row.change.status
        found = f"{count(len(nodes), 'node')}: {self._names(nodes)}"
        return line(
            (f"    {SIGNS[status]} ", STYLES[status]),
            *spaced(
                (row.name, STYLES[status]),
                row.within and f"in {row.within}",
                (row.where, "dim"),
                found if nodes else "Not located in this capture",
                (explanation, "dim"),
            ),
        )

    def _names(self, nodes: list[Node]) -> str:
        """What is registered goes by its path, and any other call by its title and its caller."""
        callers: dict[str, list[str]] = {}
        for node in nodes:
            if node.path is None:
                caller = self._tree.caller[node.id]
                path = caller.title if caller.path is None else caller.path
                callers.setdefault(node.title, []).append(path)
        titles: dict[str, list[str]] = {}
        for title, paths in callers.items():
            titles.setdefault(_folded(paths), []).append(title)
        registered = [node.path for node in nodes if node.path is not None]
        names = [f"{_listed(each, _LISTED_TITLES)} in {where}" for where, each in titles.items()]
        return _listed([_folded(registered), *names] if registered else names, _LISTED_PLACES, "; ")


def _folded(paths: list[str]) -> str:
    rows = fold_keys(KeyRow(path, "") for path in dict.fromkeys(paths))
    return _listed([row.key or "the model" for row in rows], _LISTED_PLACES)


def _listed(names: list[str], most: int, separator: str = ", ") -> str:
    return separator.join(names[:most] + ["…"] * (len(names) > most))
