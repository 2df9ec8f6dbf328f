"""Which declaration and which card of one revision is which of the other.

Only names and source are evidence. Positions, line numbers and the shape of the graph are not.
"""

import ast
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import lru_cache

import msgspec

from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Kind
from layerdiff.projection.trace import Block, Card, Declaration, Trace
from layerdiff.review.alignment import Alignment, Key, align, grouped, unique_pairs
from layerdiff.review.both import Both
from layerdiff.review.edits import Edits
from layerdiff.review.entries import pair_entries
from layerdiff.source.syntax import FunctionNode, bound_names, parameters

_ALIASED = ("torch.Tensor", "torch.nn.functional")
"""`x.relu()`, `F.relu(x)` and `torch.relu(x)` are one operation."""


class Correspondence(msgspec.Struct):
    declarations: Alignment[Declaration] = msgspec.field(default_factory=Alignment)
    cards: Alignment[Card] = msgspec.field(default_factory=Alignment)
    """Cards of declarations that have no counterpart are not listed; they share that fate."""

    def absorb(self, alignment: Alignment[Card]) -> None:
        self.cards.by_place |= alignment.by_place
        self.cards.removed += alignment.removed
        self.cards.added += alignment.added
        self.cards.unresolved += alignment.unresolved


def correspond(traces: Both[Trace], edits: Edits) -> Correspondence:
    matcher = _Matcher(edits)
    matcher.pair_declarations(traces.before.declaration, traces.after.declaration)
    matcher.pair_cards(traces.before.root, traces.after.root)
    return matcher.found


def match_declarations(before: Declaration, after: Declaration) -> dict[Declaration, Declaration]:
    """Two declarations that are the same, and the pairs below them."""
    matcher = _Matcher(Edits())
    matcher.pair_declarations(before, after)
    return matcher.found.declarations.pairs


def identity_of(block: Block) -> str:
    """Its type. A class of the repository is the same class after it moves to another file."""
    module = block.declaration.module if isinstance(block, Card) and block.declaration else None
    module = block.module if isinstance(block, Declaration) else module
    if module and module.cls:
        return module.cls.name
    # An unknown is named by whatever variable holds it. What it is, its `callee` tells.
    declared = block.declaration if isinstance(block, Card) and block.declaration else block
    callee = declared.arguments.get("callee")
    is_variable = callee is not None and not (callee.value.not_none or callee.value.receiver)
    if is_variable:
        return "unknown"
    namespace, _, name = block.type.rpartition(".")
    return f"torch.{name}" if namespace in _ALIASED else block.type


def signature_of(block: Block) -> Hashable:
    given = frozenset(
        (name, item.value.key) for name, item in block.arguments.items() if not item.is_default
    )
    return identity_of(block), given


def _conditions(block: Block) -> Hashable:
    return frozenset(condition.key for condition in block.undecided)


class _Matcher:
    def __init__(self, edits: Edits) -> None:
        self.found = Correspondence()
        self.proven = edits.proven
        self.proven_before = set(edits.proven.values())
        self.counterparts: dict[Declaration, Declaration] = {}
        """From either side to the before side."""

    def pair_declarations(self, before: Declaration, after: Declaration) -> None:
        self.found.declarations.pairs[before] = after
        self.counterparts[before] = self.counterparts[after] = before
        if not (before.children or after.children):
            return
        old, new = (grouped(side.children, lambda child: child.name) for side in (before, after))
        if None in old or None in new:
            self._pair_entries(old.pop(None, []), new.pop(None, []))
        for name in new | old:
            self._pair_alternatives(old.get(name, []), new.get(name, []))

    def _pair_alternatives(self, old: list[Declaration], new: list[Declaration]) -> None:
        """The values that exclusive branches give to one name."""
        if len(old) == len(new) == 1:
            self.pair_declarations(old[0], new[0])
            return
        keys: tuple[Key[Declaration], ...] = (
            lambda item: (signature_of(item), _conditions(item)),
            signature_of,
            lambda item: (identity_of(item), _conditions(item)),
            identity_of,
            _conditions,
            lambda item: "the only one left",
        )
        for key in keys:
            candidates = grouped(new, key)
            for name, group in grouped(old, key).items():
                others = candidates.get(name, [])
                if len(group) == len(others):
                    for first, second in zip(group, others, strict=True):
                        self.pair_declarations(first, second)
            old, new = (
                [item for item in side if item not in self.counterparts] for side in (old, new)
            )
        self.found.declarations.removed += old
        self.found.declarations.added += new

    def _pair_entries(self, old: list[Declaration], new: list[Declaration]) -> None:
        """A container's entries, where the copies that one source site makes count as one."""
        copies = {
            group[0]: group
            for side in (old, new)
            for group in grouped(
                side, lambda item: (item.created.node, item.created.calls)
            ).values()
        }
        firsts = ([item for item in side if item in copies] for side in (old, new))
        before, after = firsts
        known = pair_entries(before, after)
        sites = align(before, after, known, signature_of, identity_of)
        found = self.found.declarations
        for first, second in sites.pairs.items():
            for pair in zip(copies[first], copies[second], strict=False):
                self.pair_declarations(*pair)
            found.by_place.update(copies[first] if first in sites.by_place else ())
            found.removed += copies[first][len(copies[second]) :]
            found.added += copies[second][len(copies[first]) :]

        def spread(items: list[Declaration]) -> list[Declaration]:
            return [copy for item in items for copy in copies[item]]

        found.removed += spread(sites.removed)
        found.added += spread(sites.added)
        found.unresolved += [(spread(left), spread(right)) for left, right in sites.unresolved]

    def pair_cards(self, before: Card, after: Card) -> None:
        self.found.cards.pairs[before] = after
        if not (before.children or after.children):
            return
        old, new = (
            [
                card
                for card in frame.children
                if not card.declaration or card.declaration in self.counterparts
            ]
            for frame in (before, after)
        )
        old, new = self._open_lone_containers(old, new), self._open_lone_containers(new, old)
        known = self._by_name(old, new)
        calls = [[card for card in side if card.is_call] for side in (old, new)]
        # A layer that only one side calls is added or removed, and is no evidence either way.
        called = [{self._declared(card) for card in side} for side in calls]
        for index, leftover in enumerate((self.found.cards.removed, self.found.cards.added)):
            lone = {
                c
                for c in calls[index]
                if c.declaration and self._declared(c) not in called[1 - index]
            }
            leftover += [card for card in calls[index] if card in lone]
            calls[index] = [card for card in calls[index] if card not in lone]
        extra = self._by_statement(calls[0], calls[1], known)
        known |= unique_pairs(
            *_unpaired(calls[0], calls[1], known), _binding_among(calls[0] + calls[1])
        )
        alignment = align(
            [card for card in calls[0] if card not in extra],
            [card for card in calls[1] if card not in extra],
            {first: second for first, second in known.items() if first.is_call},
            lambda card: self._declared(card) or signature_of(card),
            lambda card: self._declared(card) or identity_of(card),
        )
        self.found.absorb(alignment)
        for first, second in (known | alignment.pairs).items():
            self.pair_cards(first, second)

    def _open_lone_containers(self, cards: list[Card], others: list[Card]) -> list[Card]:
        """Calling a `Sequential` is the same as looping over it, so its entries are matched."""
        called = {self._declared(card) for card in others if card.is_call}
        opened: list[Card] = []
        for card in cards:
            entries = [child for child in card.children if child.declaration in self.counterparts]
            is_looped = any(self._declared(entry) in called for entry in entries)
            if card.family is Family.CONTAINER and is_looped and self._declared(card) not in called:
                for entry in entries:
                    entry.conditions = card.conditions + entry.conditions
                opened += entries
            else:
                opened.append(card)
        return opened

    def _declared(self, card: Card) -> Declaration | None:
        return self.counterparts[card.declaration] if card.declaration else None

    def _by_name(self, old: list[Card], new: list[Card]) -> dict[Card, Card]:
        def name(card: Card) -> Hashable:
            if card.kind in (Kind.INPUT, Kind.OUTPUT):
                return card.kind, card.title
            return (self._declared(card), card.is_call) if card.declaration else None

        pairs: dict[Card, Card] = {}
        others = grouped(new, name)
        for key, group in grouped(old, name).items():
            if key is not None and len(group) == len(others.get(key, ())):
                pairs.update(zip(group, others[key], strict=True))
        return pairs

    def _by_statement(self, old: list[Card], new: list[Card], known: dict[Card, Card]) -> set[Card]:
        """Pairs the cards of unedited statements, and returns the copies that only one side has."""

        def place(card: Card, statement: ast.stmt | None) -> Hashable:
            if statement is None or card.kind is Kind.INPUT:
                return None
            own = _ordinal(card.site.statement, card.site.node)
            return card.site.context, statement, own, self._declared(card) or identity_of(card)

        old, new = _unpaired(old, new, known)
        befores = grouped(
            old,
            lambda c: place(
                c, c.site.statement if c.site.statement in self.proven_before else None
            ),
        )
        afters = grouped(
            new, lambda c: place(c, self.proven.get(c.site.statement) if c.site.statement else None)
        )
        extra: set[Card] = set()
        for key, group in befores.items():
            others = afters.get(key, []) if key else []
            is_one_site = all(
                len({card.site.calls for card in side}) == 1 for side in (group, others)
            )
            if len(group) == len(others) or is_one_site:
                known.update(zip(group, others, strict=False))
                self.found.cards.removed += group[len(others) :]
                self.found.cards.added += others[len(group) :]
                extra.update(group[len(others) :], others[len(group) :])
        return extra


def _unpaired(old: list[Card], new: list[Card], pairs: dict[Card, Card]) -> Both[list[Card]]:
    taken = set(pairs.values())
    return Both(
        [card for card in old if card not in pairs], [card for card in new if card not in taken]
    )


def _binding_among(cards: list[Card]) -> Key[Card]:
    """A statement is known by the name it assigns, if nothing else does and it draws one card."""
    operations = Counter(
        (card.frame, card.site.statement, card.site.calls) for card in cards if not card.declaration
    )

    def binding(card: Card) -> Hashable:
        site = card.site
        if card.declaration or operations[card.frame, site.statement, site.calls] != 1:
            return None
        match site.statement, site.function and site.function.node:
            case (
                ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)),
                ast.FunctionDef() as function,
            ) if name in _assigned_once(function):
                return site.context, name
        return None

    return binding


@lru_cache(maxsize=256)
def _assigned_once(function: FunctionNode) -> frozenset[str]:
    counts = Counter(
        [*bound_names(function.body), *(item.arg for item in parameters(function.args))]
    )
    return frozenset(name for name, count in counts.items() if count == 1)


@lru_cache(maxsize=4096)
def _ordinal(statement: ast.stmt | None, node: ast.AST) -> int:
    """Which expression of its statement a node is. Twin statements are built alike."""
    return next((i for i, item in enumerate(_computations(statement or node)) if item is node), -1)


def _computations(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if (
                isinstance(child, ast.expr | ast.keyword | ast.comprehension)
                and name != "annotation"
            ):
                yield from _computations(child)
