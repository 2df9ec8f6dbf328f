"""Turns a trace into the graph that people and programs see."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Edge, Graph, Kind, Node
from layerdiff.projection.captions import caption, is_shown
from layerdiff.projection.trace import Block, Card, Declaration, Trace
from layerdiff.projection.values import Condition, Role

_ROUNDS_LENGTH = 32
_SUM = re.compile(r" ([-+]|if) ")


def publish(trace: Trace) -> Graph:
    nodes = [node for node, _ in placed_nodes(trace)]
    edges = [
        Edge(operand.card.id, card.id, operand.source_port, operand.port)
        for card in trace.root.walk()
        for operand in card.operands
    ]
    notes = sorted(set(trace.notes))
    return Graph(
        target=trace.target,
        complete=not notes,
        nodes=nodes,
        edges=edges,
        weights=trace.weights,
        notes=notes,
    )


def placed_nodes(trace: Trace) -> Iterator[tuple[Node, Card | Declaration]]:
    """Each node with its card, or with its declaration if it is a list drawn around its entries."""
    return ((_node(*place), place.block) for place in _inside([trace.root], None, None))


def placed_ids(trace: Trace) -> Iterator[tuple[str, Card | Declaration]]:
    """As `placed_nodes`, without the cost of wording each node."""
    return ((place.identifier, place.block) for place in _inside([trace.root], None, None))


class _Place(NamedTuple):
    block: Card | Declaration
    declaration: Declaration | None
    identifier: str
    parent: str | None


def _inside(cards: list[Card], parent: str | None, holder: Declaration | None) -> Iterator[_Place]:
    """The nodes for some of a frame's cards.

    A `ModuleList` is never called, so it has no card. It is drawn around its entries where they
    follow each other. Where other cards come between them, they stand in the open.
    """
    containers = [_containers_below(holder, card) for card in cards]
    while scattered := _scattered(cards, containers):
        containers = [chain[1:] if chain[:1] == [scattered] else chain for chain in containers]
    for container, run in _runs(cards, containers):
        if container:
            identifier = f"{run[0].id}.{container.path}"
            yield _Place(container, container, identifier, parent)
            yield from _inside(run, identifier, container)
            continue
        for card in run:
            yield _Place(card, card.declaration, card.id, parent)
            if card.children:
                yield from _inside(card.children, card.id, card.declaration)


def _containers_below(holder: Declaration | None, card: Card) -> list[Declaration]:
    """The containers between `holder` and a card's declaration, outermost first."""
    chain: list[Declaration] = []
    declaration = card.declaration.owner if card.declaration and card.is_call else None
    while declaration and declaration is not holder and declaration.family is Family.CONTAINER:
        chain.insert(0, declaration)
        declaration = declaration.owner
    return chain if declaration is holder else []


def _scattered(cards: list[Card], containers: list[list[Declaration]]) -> Declaration | None:
    """A container whose entries are in pieces. Running through it twice does not count."""
    starts: dict[Declaration, Declaration | None] = {}
    for container, (first, *_) in _runs(cards, containers):
        if container and starts.setdefault(container, first.declaration) is not first.declaration:
            return container
    return None


def _runs(
    cards: list[Card], containers: list[list[Declaration]]
) -> Iterator[tuple[Declaration | None, list[Card]]]:
    outermost = {card: chain[0] for card, chain in zip(cards, containers, strict=True) if chain}
    return ((container, list(run)) for container, run in groupby(cards, outermost.get))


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
    arguments = {name: item for name, item in (passed | declared).items() if is_shown(name, item)}
    conditions = [*(declaration.conditions if declaration else ()), *block.conditions]
    loops = [
        item for item in (declaration.conditions if declaration else ()) if item.role is Role.LOOP
    ]
    shown = [
        item
        for item in conditions
        if item.role is not Role.DEFAULT and not _is_counted(item, loops)
    ]
    guards = guard_texts(shown)
    open_texts = {item.text for item in shown if item.role is not Role.DECIDED or item.is_deduced}
    unpacked = card.unpacked if card else {}
    is_called = card is None or (card.is_call and card.frame is not None)
    site = card.site if card and card.kind is Kind.OPERATION else (declaration or block).site
    return Node(
        id=identifier,
        parent=parent,
        kind=block.kind,
        path=path_of(block, declaration),
        type=block.type or "unknown",
        title=", ".join(name for _, name in sorted(unpacked.items())) or block.title,
        family=block.family,
        modifier=block.modifier,
        arguments={name: item.text for name, item in arguments.items()},
        summary=block.title if unpacked else caption(block, declaration, declared | arguments),
        guards=guards,
        decided_guards=[text for text in guards if text not in open_texts],
        span=site.span,
        call_span=block.site.span if declaration and is_called else None,
        repeat=rounds_of(loops),
        assumed=any(item.role is Role.DEFAULT for item in conditions),
        inputs=list(map(_port_name, card.ports)) if card else [],
        calls=card.calls if card else None,
        parameters=declaration.parameters if declaration else None,
    )


def rounds_of(loops: list[Condition]) -> str | None:
    """How often something is built: in the model's own terms if that is short, else as written."""
    texts = (
        loop.test.text if len(loop.test.text) <= _ROUNDS_LENGTH else loop.rounds or "n"
        for loop in loops
    )
    factors = (f"({text})" if loops[1:] and _SUM.search(text) else text for text in texts)
    return " × ".join(factors) or None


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


@lru_cache(maxsize=1024)
def _port_name(place: str) -> str:
    """An unknown callee's arguments have only positions."""
    return re.sub(r"^\d+", r"args[\g<0>]", re.sub(r"^\*\*'*", "kwargs", place))
