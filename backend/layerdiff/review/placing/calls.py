"""Which cards of the source each captured call can be, from the reviewed class downwards."""

from collections.abc import Hashable, Iterator

from layerdiff.graph.nodes import Kind, Node
from layerdiff.graph.records import Span
from layerdiff.review.alignment import grouped
from layerdiff.review.placing.likeness import fits_path, has_class, paths_of
from layerdiff.review.placing.texts import Texts
from layerdiff.review.trees import Tree, is_list

WEIGHTS = (Kind.PARAMETER, Kind.BUFFER, Kind.CONSTANT)
ENDS = (Kind.INPUT, Kind.OUTPUT)


def site_of(node: Node) -> Span:
    return node.call_span or node.span


class Calls:
    def __init__(self, source: Tree, captured: Tree, instances: list[Node], texts: Texts) -> None:
        self._source, self._texts = source, texts
        self._inside: dict[str, dict[Hashable, list[Node]]] = {}
        self.cards: dict[str, set[str]] = {}
        """For a captured node, each card that it can be. One that can be none is left out."""
        self.nodes: dict[str, list[Node]] = {}
        """The reverse."""
        for instance in instances:
            prefix = f"{instance.path}." if instance.path else ""
            pending = [(instance, [source.root])]
            for frame, likes in pending:
                for node in captured.inside.get(frame.id, ()):
                    cards = [card for like in likes for card in self._like(node, like, prefix)]
                    for card in cards:
                        self.cards.setdefault(node.id, set()).add(card.id)
                        self.nodes.setdefault(card.id, []).append(node)
                    # The inside of a default class says nothing of one that a caller passed.
                    if alike := [card for card in cards if has_class(card, node.type)]:
                        pending.append((node, alike))

    def _like(self, node: Node, frame: Node, prefix: str) -> Iterator[Node]:
        if is_list(node) or node.kind in WEIGHTS:
            return
        if frame.id not in self._inside:
            cards = filter(_is_run, self._source.inside.get(frame.id, ()))
            self._inside[frame.id] = grouped(cards, lambda card: _key(card, frame, site_of(card)))
        cards_at = self._inside[frame.id]
        if node.kind in ENDS:
            yield from cards_at.get(_key(node, frame, node.span), ())
            return
        site = None if _calls_in_turn(frame) else self._texts.expression_at(site_of(node))
        paths = [path.removeprefix(prefix) for path in paths_of(node)]
        for card in (card for path in [*paths, None] for card in cards_at.get((site, path), ())):
            is_named = card.path is None or any(fits_path(card.path, path) for path in paths)
            # An attribute that the source cannot see into may be a function, and run operations.
            is_function = node.path is None and card.kind not in (Kind.LAYER, Kind.MODULE)
            if (is_named or is_function) and (card.assumed or has_class(card, node.type)):
                yield card


def _is_run(card: Node) -> bool:
    if is_list(card) or card.kind in WEIGHTS:
        return False
    return card.path is None or card.call_span is not None


def _calls_in_turn(frame: Node) -> bool:
    """A `Sequential` calls its entries from torch's own code, so only their paths tell."""
    return frame.type.startswith("torch.nn.") and frame.parent is not None


def _key(card: Node, frame: Node, site: Span) -> Hashable:
    """A loop of a thousand layers has one site, so known paths are part of the key."""
    if card.kind in ENDS:
        return card.kind, card.title if card.kind is Kind.INPUT else ""
    is_known = card.kind in (Kind.LAYER, Kind.MODULE) and "*" not in (card.path or "*")
    return None if _calls_in_turn(frame) else site, card.path if is_known else None
