"""Turns a recording into the capture that people and programs see."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from layerdiff.capture.files import CAPTURE_FORMAT
from layerdiff.capture.labels import label
from layerdiff.capture.recording import Place, Recording, Registered, Slot, Step
from layerdiff.graph.captures import Capture, Run
from layerdiff.graph.execution import Execution, ExecutionStatus, Failure
from layerdiff.graph.nodes import Edge, Kind, Node
from layerdiff.graph.records import Note, Span
from layerdiff.graph.shapes import Port, ShapeOrigin, Shapes
from layerdiff.graph.weights import ModuleWeights, Weights


def publish(recording: Recording, target: str | None = None) -> Capture:
    root = recording.steps[0]
    notes = {Note(place[0], place[1], message) for place, message in recording.notes}
    failed = next((step for step in recording.steps if step.id == recording.failed_step), None)
    if failed and (error := failed.error):
        message = f"the call raised {error.type}" + (f": {error.message}" if error.message else "")
        notes.add(Note(error.place[0], error.place[1], message))
    edges = [
        Edge(f"n{source}", f"n{step.id}", port, index)
        for step in recording.steps
        for index, operand in enumerate(step.operands)
        for source, port in operand.sources
    ]
    return Capture(
        capture_format=CAPTURE_FORMAT,
        target=target or root.definition or root.type,
        complete=root.status == "ran",
        nodes=list(_Nodes(recording).of(root)),
        edges=edges,
        weights=_weights(recording),
        shapes=Shapes(origin=ShapeOrigin.CAPTURED, inputs=recording.inputs),
        notes=sorted(notes),
        run=Run(
            inputs=recording.inputs,
            devices=recording.devices,
            training=recording.training,
            gradients=recording.gradients,
            torch=recording.torch,
            python=recording.python,
            failed_node=f"n{failed.id}" if failed else None,
        ),
        sources=recording.sources,
        libraries=recording.libraries,
    )


def _weights(recording: Recording) -> Weights:
    holdings, (file, line, *_) = recording.holdings, recording.steps[0].place
    return Weights(
        complete=not holdings.doubts,
        parameters=holdings.modules[0].parameters,
        state=holdings.state,
        assumptions=[],
        modules=[ModuleWeights(each.path, each.type, each.parameters) for each in holdings.modules],
        tied=holdings.tied,
        notes=[Note(file, line, doubt) for doubt in holdings.doubts],
    )


class _Nodes:
    def __init__(self, recording: Recording) -> None:
        self._modules = {each.path: each for each in recording.holdings.modules}
        self._children: dict[int | None, list[Step]] = {}
        for step in recording.steps:
            self._children.setdefault(step.parent, []).append(step)
        self._calls = Counter(step.instance for step in recording.steps)
        self._drawn: Counter[int | None] = Counter()
        self._totals: dict[int, tuple[int, int]] = {}
        for step in reversed(recording.steps):
            children = self._children.get(step.id)
            flops, size = self._sum(children) if children else (0, 0)
            self._totals[step.id] = step.flops + flops, step.activation_bytes + size

    def _sum(self, steps: list[Step]) -> tuple[int, int]:
        totals = [self._totals[step.id] for step in steps]
        return sum(flops for flops, _ in totals), sum(size for _, size in totals)

    def of(self, root: Step) -> Iterator[Node]:
        pending: list[tuple[Step, str | None]] = [(root, None)]
        while pending:
            step, parent = pending.pop()
            yield (node := self._node(step, parent))
            if children := self._children.get(step.id):
                inside = list(self._with_lists(children, step.path))
                pending += ((child, node.id) for child in reversed(inside))

    def _with_lists(self, steps: list[Step], frame: str | None) -> Iterator[Step]:
        """A `ModuleList` is never called. It is drawn around its entries, if nothing parts them."""
        runs = [(holder, list(run)) for holder, run in groupby(steps, self._list_of)]
        pieces = Counter(holder.path for holder, _ in runs if holder)
        for holder, run in runs:
            if holder and holder.list_place and holder.path != frame and pieces[holder.path] == 1:
                yield self._list_step(holder, holder.list_place, run)
            else:
                yield from run

    def _list_of(self, step: Step) -> Registered | None:
        holder = self._modules.get(step.path.rpartition(".")[0]) if step.path else None
        return holder if holder and holder.list_place and step.instance is not None else None

    def _list_step(self, holder: Registered, place: Place, entries: list[Step]) -> Step:
        step = Step(-1 - entries[0].id, None, "module", holder.type, place, path=holder.path)
        step.status = "ran" if entries[-1].status == "ran" else "interrupted"
        self._children[step.id], self._totals[step.id] = entries, self._sum(entries)
        return step

    def _node(self, step: Step, parent: str | None) -> Node:
        said = label(step)
        flops, size = self._totals[step.id]
        is_call = step.instance is not None
        is_list = step.id < 0
        self._drawn[step.instance] += 1
        registered = self._modules.get(step.path) if step.path is not None else None
        error = step.error
        return Node(
            id=f"list{-1 - step.id}" if is_list else f"n{step.id}",
            parent=parent,
            kind=Kind(step.kind),
            path=step.path,
            type=step.type,
            title=said.title,
            family=said.family,
            modifier=said.modifier,
            arguments=said.arguments,
            summary=said.summary,
            span=_span(step.place),
            call_span=_span(step.call_place) if step.call_place else None,
            inputs=said.inputs,
            parameters=registered.parameters if registered else step.parameters,
            outputs=[_port(slot.name, slot) for slot in step.outputs],
            execution=Execution(
                status=ExecutionStatus(step.status),
                error=Failure(error.type, error.message, _span(error.place)) if error else None,
                operands=list(map(_port, said.inputs, (each.slot for each in step.operands))),
                operators=step.operators,
                flops=flops,
                activation_bytes=size,
                definition=step.definition,
                aliases=step.aliases,
                call=self._drawn[step.instance] if is_call else 1,
                calls=self._calls[step.instance] if is_call else int(not is_list),
            ),
        )


def _port(name: str, slot: Slot) -> Port:
    return Port(name, slot.shape, slot.dtype)


@lru_cache(4096)
def _span(place: Place) -> Span:
    return Span(*place)
