"""A graph as a tree, and the list of models."""

from collections import defaultdict
from collections.abc import Iterator

from rich.filesize import decimal
from rich.text import Text

from layerdiff.cli.text import Part, line, note_lines, note_section, spaced
from layerdiff.cli.weights_text import weights_lines
from layerdiff.export.phrases import count, place, shape_text
from layerdiff.graph.captures import Capture
from layerdiff.graph.diagram import Diagram, Tile
from layerdiff.graph.nodes import Graph, Kind, ModelList, Node
from layerdiff.graph.shapes import Shapes

_DECLARED = (Kind.MODULE, Kind.LAYER)
_PORTS = 6
_STYLES = {
    Kind.MODULE: "bold",
    Kind.LAYER: "cyan",
    Kind.PARAMETER: "magenta",
    Kind.BUFFER: "magenta",
    Kind.CONSTANT: "magenta",
    Kind.OPAQUE: "yellow",
}


def model_lines(result: ModelList) -> Iterator[Text]:
    width = max((len(model.target) for model in result.models), default=0)
    for model in result.models:
        yield line(model.target.ljust(width), (f"  line {model.span.line}", "dim"))
    if not result.models:
        yield line("No models found.")
    yield from note_section("Notes", result.notes)


def _tree_lines(graph: Graph, diagram: Diagram) -> Iterator[Text]:
    children: dict[str | None, list[Tile]] = defaultdict(list)
    for tile in diagram.tiles:
        children[tile.parent].append(tile)

    mismatch = graph.shapes.mismatch if graph.shapes else None

    def rejection(tile: Tile, indent: str) -> Iterator[Text]:
        node = _node(tile)
        if mismatch and mismatch.node == node.id:
            yield line((indent, "dim"), (f"✗ {mismatch.message}", "bold red"))
        if error := node.execution and node.execution.error:
            yield line((indent, "dim"), (f"✗ {error}", "bold red"))

    def branches(frame: Tile, indent: str) -> Iterator[Text]:
        yield from rejection(frame, indent)
        for tile in children[frame.id]:
            last = tile is children[frame.id][-1]
            yield line((indent + ("└─ " if last else "├─ "), "dim"), *_describe(tile))
            yield from branches(tile, indent + ("   " if last else "│  "))

    for root in children[None]:
        node = _node(root)
        yield line(
            *spaced(
                (graph.target, "bold"), node.summary, _parameters(root), (place(node.span), "dim")
            )
        )
        yield from branches(root, "")


def graph_lines(graph: Graph, diagram: Diagram, lists_keys: bool = False) -> Iterator[Text]:
    yield from _tree_lines(graph, diagram)
    if isinstance(graph, Capture):
        yield from _run_lines(graph)
        return
    notes = graph.notes
    if weights := graph.weights:
        yield from weights_lines(weights, lists_keys)
        said = {weights.failure} if weights.failure else set(weights.notes)
        notes = [note for note in notes if note not in said]
    if graph.shapes:
        yield from _shapes_lines(graph.shapes)
    yield from note_section("Notes" if graph.complete else "Incomplete", notes)


def _run_lines(capture: Capture) -> Iterator[Text]:
    run, whole = capture.run, capture.nodes[0].execution
    assert whole, "every captured node has an execution"
    mode = "training" if run.training else "evaluation"
    setting = f"in {mode} mode, on {' and '.join(run.devices) or 'cpu'}, torch {run.torch}"
    yield line()
    yield line((f"Captured for {run.inputs or 'no arguments'}", "bold"), (f"  {setting}", "dim"))
    activations = f"{decimal(whole.activation_bytes)} of activations"
    yield line(
        "  ", *spaced(count(len(capture.nodes), "node"), count(whole.flops, "FLOP"), activations)
    )
    notes = [*capture.notes, *(capture.weights.notes if capture.weights else ())]
    yield from note_section("Notes" if capture.complete else "Incomplete", notes)


def _shapes_lines(shapes: Shapes) -> Iterator[Text]:
    yield line()
    yield line((f"Shapes {shapes.origin} for {shapes.inputs}", "bold"), ("  not executed", "dim"))
    if mismatch := shapes.mismatch:
        yield line("  ", *spaced(("Mismatch", "bold red"), place(mismatch.span), mismatch.message))
    yield from note_lines(shapes.notes)


def _parameters(tile: Tile) -> str:
    number = _node(tile).parameters
    return count(number, "parameter") + (" each" if tile.copies > 1 else "") if number else ""


def _node(tile: Tile) -> Node:
    assert tile.after is not None, "the tiles of a single graph have both sides"
    return tile.after


def _describe(tile: Tile) -> list[Part]:
    node = _node(tile)
    if node.kind in _DECLARED:
        class_name = node.type.rpartition(".")[2]
        detail = f"{class_name}({node.summary})" if node.summary else class_name
    elif node.kind == Kind.OPERATION:
        detail = node.summary
    else:
        label = "" if node.title == node.kind else node.kind.value
        # A captured tensor's summary is its shape, which follows anyway.
        summary = "" if node.execution else node.summary
        detail = " ".join(filter(None, (label, node.calls or summary)))
    outputs = ", ".join(shape_text(port.shape) for port in node.outputs[:_PORTS])
    if node.outputs[_PORTS:]:
        outputs += f" and {len(node.outputs) - _PORTS:,} more"
    ran = node.execution
    times = str(tile.copies) if tile.copies > 1 else node.repeat
    return spaced(
        (node.title, _STYLES.get(node.kind, "")),
        detail,
        ("default class" if node.assumed else "", "dim"),
        (f"× {times}" if times else "", "bold"),
        (f"call {ran.call} of {ran.calls}" if ran and ran.calls > 1 else "", "dim"),
        _parameters(tile),
        (f"→ {outputs}" if outputs else "", "green"),
        (f"[{'; '.join(node.guards)}]" if node.guards else "", "italic"),
        (place(node.span), "dim"),
    )
