"""Finds the captured nodes that one change lies on."""

import re
from collections.abc import Hashable, Iterator

from layerdiff.graph.captures import Capture
from layerdiff.graph.changes import Change, Status
from layerdiff.graph.diagram import ModelDiff
from layerdiff.graph.nodes import Kind, Node
from layerdiff.graph.placements import Obstacle, ReviewSide
from layerdiff.graph.records import Span
from layerdiff.review.alignment import grouped
from layerdiff.review.placing.calls import ENDS, WEIGHTS, Calls, site_of
from layerdiff.review.placing.declarations import Declarations, Member, fitting
from layerdiff.review.placing.likeness import fits_path, has_class
from layerdiff.review.placing.source import one_side
from layerdiff.review.placing.texts import Texts
from layerdiff.review.trees import Tree, class_name, execution_of, is_list
from layerdiff.review.wording import overlap

Sighting = tuple[Node | None, Obstacle | None]
"""A captured node that the change lies on, or one that it may concern and why it is not placed."""

_OWN_NAME = re.compile(r"[^.]+(\.(\d+|\*))*$")
"""The attribute at the end of a path, with the indices after it."""


class Placer:
    def __init__(self, difference: ModelDiff, side: ReviewSide, capture: Capture, texts: Texts):
        self.model = difference.model
        self._side, self._texts = side, texts
        self._loaded = capture.sources
        nodes, lone_edges = one_side(difference.diagram, side)
        self.captured = Tree(capture.nodes, capture.edges)
        self.instances: list[Node] = []
        """The calls of the reviewed class."""
        # An installed copy of the project has the same file names, and is not among the sources.
        if nodes and nodes[0].span.file in capture.sources:
            name = f"{nodes[0].span.file}:{class_name(nodes[0])}"
            self.instances = [n for n in capture.nodes if execution_of(n).definition == name]
        if nodes and not self.instances and capture.target == self.model.target:
            self.instances = [self.captured.root]  # A factory may return one of torch's own.
        if self.instances:
            self._source = Tree(nodes, lone_edges)
            self._calls = Calls(self._source, self.captured, self.instances, texts)
            self._declarations = Declarations(self._source, capture, self.instances)
            inside = {node.id: node for each in self.instances for node in self.captured.walk(each)}
            self._steps = grouped(
                filter(self._is_written, inside.values()),
                lambda node: texts.expression_at(site_of(node)),
            )

    def refusal(self, change: Change) -> Obstacle | None:
        """What rules a change out before it is looked for."""
        if not self.instances:
            return Obstacle.OTHER_MODEL
        lacking = Status.ADDED if self._side is ReviewSide.BEFORE else Status.REMOVED
        span = self.span_of(change)
        if change.status is lacking or not (span or self._cards(change)):
            return Obstacle.OTHER_SIDE
        return Obstacle.UNOBSERVED if span and span.file not in self._loaded else None

    def span_of(self, change: Change) -> Span | None:
        span: Span | None = getattr(change, self._side)
        return span

    def sightings(self, change: Change) -> Iterator[Sighting]:
        """For a change that has no refusal."""
        cards, span = self._cards(change), self.span_of(change)
        if any(card.parent is None for card in cards):
            yield from ((instance, None) for instance in self.instances)
        elif declared := [card for card in cards if _is_declared_by(change, span, card)]:
            yield from self._made_by(change, declared)
        elif cards:
            yield from self._run_by(change, cards)
        elif span and change.path:
            yield from self._without_card(change, span)
        elif change.nodes:
            yield None, Obstacle.OTHER_SIDE
        elif span:
            yield from self._inside_statement(span)

    def _cards(self, change: Change) -> list[Node]:
        ids = (getattr(pair, self._side) for pair in change.nodes)
        return [self._source.nodes[each] for each in ids if each]

    def _made_by(self, change: Change, declared: list[Node]) -> Iterator[Sighting]:
        """Every call of what is registered at the paths of some declarations."""
        if change.status is Status.UNRESOLVED and any(p.before and p.after for p in change.nodes):
            yield None, Obstacle.AMBIGUOUS  # It is assigned more than once.
            return
        own = set(map(_identity, declared))
        found = [
            (member, self._declarations.makers(member))
            for path in dict.fromkeys(node.path or "" for node in declared)
            for member in self._declarations.at(path)
        ]
        for node in {node.span: node for node in declared}.values():
            found += self._made_unseen(node)
        for member, makers in found:
            shares = {_identity(maker) in own for maker in makers}
            if _sharing(member.node):
                yield member.node, Obstacle.SHARED
            elif shares != {True}:
                obstacle = Obstacle.AMBIGUOUS if True in shares else Obstacle.OTHER_DECLARATION
                yield member.node, obstacle
            elif change.status in (Status.ADDED, Status.REMOVED):
                yield from ((inner, None) for inner in self._whole(member.node))
            else:
                yield member.node, None

    def _made_unseen(self, declared: Node) -> Iterator[tuple[Member, list[Node]]]:
        """What an edited line made where the source graph does not reach, as in a subclass."""
        name = _OWN_NAME.search(declared.path or "")
        if name is None or not self._texts.is_rewritten(declared.span):
            return
        for members in self._declarations.members.values():
            if fits_path(name[0], ".".join(members[0].steps[-1 - name[0].count(".") :])):
                for member in members:
                    is_its_own = overlap(member.node.span, declared.span)
                    if is_its_own and not self._declarations.makers(member):
                        yield member, fitting(self._declarations.namesakes(declared), member.node)

    def _whole(self, node: Node) -> list[Node]:
        """A list is drawn around its entries, which belong to the call around it."""
        if not is_list(node):
            return self.captured.walk(node)
        siblings = self.captured.inside[self.captured.caller[node.id].id]
        entries = (each for each in siblings if each.parent == node.id)
        return [node, *(inner for entry in entries for inner in self._whole(entry))]

    def _run_by(self, change: Change, cards: list[Node]) -> Iterator[Sighting]:
        """Only the calls that some cards make, as another line may call the same module."""
        own = {card.id for card in cards}
        for node in (node for card in cards for node in self._calls_of(change, card)):
            is_alone = self._calls.cards[node.id] <= own
            yield node, _sharing(node) or (None if is_alone else Obstacle.AMBIGUOUS)
        for card in {site_of(card): card for card in cards}.values():
            yield from self._run_unseen(change, card)
        is_inner_end = self.instances[0].parent and all(card.kind in ENDS for card in cards)
        if is_inner_end or any(card.kind is Kind.OPAQUE for card in cards):
            yield None, Obstacle.NO_CARD

    def _calls_of(self, change: Change, card: Node) -> list[Node]:
        """One card stands for every round of a loop, but a new input may reach only the first."""
        nodes = self._calls.nodes.get(card.id, [])
        givers = {edge.source for edge in self._source.incoming.get(card.id, ())}
        if change.status is not Status.INPUTS or not givers <= self._calls.nodes.keys():
            return nodes
        given = {node.id for giver in givers for node in self._calls.nodes[giver]}
        incoming = self.captured.incoming
        fed = [node for node in nodes if any(e.source in given for e in incoming.get(node.id, ()))]
        return fed or nodes

    def _run_unseen(self, change: Change, card: Node) -> Iterator[Sighting]:
        """What its line ran where the source graph does not reach. Only an edit holds there too."""
        site = site_of(card)
        steps = self._steps.get(site, [])
        yield from ((node, Obstacle.UNOBSERVED) for node in steps[:1])
        nodes = [node for node in steps if node.id not in self._calls.cards]
        if nodes and overlap(site, self.span_of(change)):
            is_edited = change.status is not Status.INPUTS and self._texts.is_rewritten(site)
            for node in nodes:
                is_proven = is_edited and has_class(card, node.type)
                yield node, _sharing(node) if is_proven else Obstacle.UNPROVEN

    def _without_card(self, change: Change, span: Span) -> Iterator[Sighting]:
        """The source could not tell that an attribute is a module, but the capture can."""
        yield None, Obstacle.NO_CARD
        for path in change.places or [change.path or ""]:
            for member in self._declarations.at(path):
                if _sharing(member.node):
                    yield member.node, Obstacle.SHARED
                elif self._declarations.makers(member):
                    yield member.node, Obstacle.OTHER_DECLARATION
                elif change.status is Status.UNRESOLVED and change.before and change.after:
                    yield member.node, Obstacle.AMBIGUOUS
                elif len(member.steps) == 1 or overlap(member.node.span, span):
                    yield member.node, None

    def _inside_statement(self, span: Span) -> Iterator[Sighting]:
        """What the edited lines of a statement with no card ran or declared."""
        yield None, Obstacle.NO_CARD
        places = [(site, node) for site, nodes in self._steps.items() for node in nodes]
        for members in self._declarations.members.values():
            places += ((member.node.span, member.node) for member in members)
        for place, node in places:
            assert isinstance(place, Span)
            if _holds(span, place) and self._texts.is_rewritten(place):
                yield node, _sharing(node)

    def _is_written(self, node: Node) -> bool:
        """Whether its site is its own. Inside torch's modules, all have that of the outermost."""
        if node.parent is None or is_list(node) or node.kind in (*ENDS, *WEIGHTS):
            return False
        return site_of(node) != site_of(self.captured.caller[node.id])


def _is_declared_by(change: Change, span: Span | None, card: Node) -> bool:
    """Whether the change is to its declaration, and not to one call of it."""
    if not card.path or change.status is Status.INPUTS:
        return False
    return overlap(span, card.span) or (card.kind in WEIGHTS and change.kind in WEIGHTS)


def _sharing(node: Node) -> Obstacle | None:
    return Obstacle.SHARED if execution_of(node).aliases else None


def _identity(declared: Node) -> Hashable:
    """The same for the cards of one declaration."""
    return declared.path, declared.span, declared.type, *declared.arguments.items()


def _holds(outer: Span, inner: Span) -> bool:
    starts = (outer.line, outer.column) <= (inner.line, inner.column)
    ends = (inner.end_line, inner.end_column) <= (outer.end_line, outer.end_column)
    return outer.file == inner.file and starts and ends
