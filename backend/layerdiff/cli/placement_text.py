"""Where the changes of a review lie on a capture file."""

from collections.abc import Callable, Iterator
from pathlib import Path

from rich.text import Text

from layerdiff.capture.files import load_capture
from layerdiff.cli.change_text import STYLES
from layerdiff.cli.text import line, spaced
from layerdiff.export.change_rows import SIGNS
from layerdiff.export.phrases import count, place
from layerdiff.graph.changes import Change, ModelReview
from layerdiff.graph.diagram import Diagram, ModelDiff
from layerdiff.graph.placements import Placement
from layerdiff.review.placing import place_review
from layerdiff.review.placing.provenance import Provenance
from layerdiff.review.trees import Tree, execution_of
from layerdiff.snapshots.snapshot import Snapshot

_LISTED_PLACES = 3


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
        for difference in self._differences:
            yield line("  ", (difference.model.target, "bold"))
            placed = place_review(base, head, difference, self._capture)
            yield from map(self._line, difference.model.changes, placed.placements)

    def _line(self, change: Change, placement: Placement) -> Text:
        nodes = [self._tree.nodes[each] for each in placement.nodes]
        frames = (node if node.path is not None else self._tree.caller[node.id] for node in nodes)
        places = list(dict.fromkeys(frame.path or "the model" for frame in frames))
        shown = ", ".join(places[:_LISTED_PLACES] + ["…"] * (len(places) > _LISTED_PLACES))
        span = change.after or change.before
        return line(
            (f"    {SIGNS[change.status]} ", STYLES[change.status]),
            *spaced(
                (change.path or change.title, STYLES[change.status]),
                (place(span) + " (old)" * (change.after is None) if span else "", "dim"),
                f"{count(len(nodes), 'node')}: {shown}" if nodes else "Not located in this capture",
                (placement.explanation, "dim"),
            ),
        )
