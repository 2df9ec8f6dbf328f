"""Turns a trace into the graph that people and programs see."""

from collections.abc import Iterator

from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Edge, Graph, Kind, Node
from layerdiff.projection.trace import Argument, Block, Card, Declaration, Trace
from layerdiff.projection.values import Condition, Role

_SUMMARY_LENGTH = 60
_INTERNAL = ("callee", "output")
# Their values say what they are, so a card needs no name beside them.
_SELF_EXPLAINING = frozenset(
    [
        "in_features",
        "out_features",
        "in_channels",
        "out_channels",
        "num_features",
        "normalized_shape",
        "num_embeddings",
        "embedding_dim",
        "size",
        "shape",
        "dims",
        "other",
        "input",
        "index",
        "data",
        "value",
        "pattern",
        "target",
        "equation",
    ]
)


def publish(trace: Trace) -> Graph:
    nodes = [node for node, _ in placed_nodes(trace)]
    edges = [
        Edge(operand.card.id, card.id, operand.source_port, operand.port)
        for card in trace.root.walk()
        for operand in card.operands
    ]
    notes = sorted(set(trace.notes))
    return Graph(target=trace.target, complete=not notes, nodes=nodes, edges=edges, notes=notes)


def placed_nodes(trace: Trace) -> Iterator[tuple[Node, Card | Declaration]]:
    """Each node with its card, or with its declaration if it is a list drawn around its entries."""
    return _inside([trace.root], None, None)


def _inside(
    cards: list[Card], parent: str | None, holder: Declaration | None
) -> Iterator[tuple[Node, Card | Declaration]]:
    """The nodes for a run of a frame's cards.

    A `ModuleList` is never called, so it has no card. It is drawn around its entries and all that
    happens between them, unless that would cut through another such list.
    """
    runs: dict[Declaration, range] = {}
    for index, card in enumerate(cards):
        if container := _container_below(holder, card):
            runs[container] = range(
                runs[container].start if container in runs else index, index + 1
            )
    starts = {
        run.start: (container, run)
        for container, run in runs.items()
        if not any(_crosses(run, other) for other in runs.values())
    }
    index = 0
    while index < len(cards):
        if index in starts:
            container, run = starts[index]
            node = _node(container, container, f"{cards[index].id}.{container.path}", parent)
            yield node, container
            yield from _inside(cards[run.start : run.stop], node.id, container)
            index = run.stop
            continue
        card = cards[index]
        yield _node(card, card.declaration, card.id, parent), card
        yield from _inside(card.children, card.id, card.declaration)
        index += 1


def _container_below(holder: Declaration | None, card: Card) -> Declaration | None:
    """The child of `holder` through which a card's declaration is reached, if it is a container."""
    declaration = card.declaration.owner if card.declaration and card.is_call else None
    while declaration and declaration.family is Family.CONTAINER:
        if declaration.owner is holder:
            return declaration
        declaration = declaration.owner
    return None


def _crosses(first: range, second: range) -> bool:
    return first != second and first.start < second.stop and second.start < first.stop


def path_of(block: Block, declaration: Declaration | None) -> str | None:
    return declaration.path if declaration and block.kind is not Kind.OPERATION else None


def _node(
    block: Block, declaration: Declaration | None, identifier: str, parent: str | None
) -> Node:
    card = block if isinstance(block, Card) else None
    declared = declaration.arguments if declaration else {}
    passed = {
        name: item
        for name, item in (card.arguments if card else {}).items()
        if not (declaration and item.is_default)
    }
    arguments = {
        name: item
        for name, item in (passed | declared).items()
        if not item.is_connection and name not in _INTERNAL
    }
    conditions = [*(declaration.conditions if declaration else ()), *block.conditions]
    loops = [
        item for item in (declaration.conditions if declaration else ()) if item.role is Role.LOOP
    ]
    is_called = card is None or (card.is_call and card.frame is not None)
    site = card.site if card and card.kind is Kind.OPERATION else (declaration or block).site
    return Node(
        id=identifier,
        parent=parent,
        kind=block.kind,
        path=path_of(block, declaration),
        type=block.type or "unknown",
        title=block.title,
        family=block.family,
        modifier=block.modifier,
        arguments={name: item.text for name, item in arguments.items()},
        summary=summarize(arguments),
        guards=guard_texts([item for item in conditions if not _is_counted(item, loops)]),
        span=site.span,
        call_span=block.site.span if declaration and is_called else None,
        repeat=" × ".join(loop.test.text for loop in loops) or None,
        inputs=card.ports if card else [],
        calls=card.calls if card else None,
    )


def _is_counted(condition: Condition, loops: list[Condition]) -> bool:
    return condition.role is Role.LOOP and any(condition.test == loop.test for loop in loops)


def guard_texts(conditions: list[Condition]) -> list[str]:
    """One text for each distinct condition. A call's wording wins over its declaration's."""
    texts = {
        item.text if item.role is Role.DECIDED else item.key: item.text
        for item in conditions
        if item.text
    }
    return list(dict.fromkeys(texts.values()))


def summarize(arguments: dict[str, Argument]) -> str:
    text = ", ".join(
        item.text
        if name in _SELF_EXPLAINING or name.isdigit() or name == item.text
        else f"**{item.text}"
        if name.startswith("**")
        else f"{name}={item.text}"
        for name, item in arguments.items()
        if not item.is_default and not item.is_connection and name not in _INTERNAL
    )
    return text if len(text) <= _SUMMARY_LENGTH else f"{text[: _SUMMARY_LENGTH - 1]}…"
