"""Questions about a correspondence that both kinds of difference ask."""

from collections import Counter
from collections.abc import Hashable, Iterator

from layerdiff.graph.changes import Field
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Kind
from layerdiff.projection.publish import guard_texts, rounds_of
from layerdiff.projection.symbols import negation
from layerdiff.projection.trace import Argument, Block, Card, Declaration, Trace
from layerdiff.projection.values import Condition, Module, Parameter, Role, Symbol
from layerdiff.review.both import Both
from layerdiff.review.correspondence import Correspondence, identity_of


class Pairing:
    def __init__(self, traces: Both[Trace], correspondence: Correspondence) -> None:
        self.traces = traces
        self.declarations = correspondence.declarations
        self.cards = correspondence.cards
        self.counterpart: dict[Block, Block] = {}
        self.before_of: dict[Block, Block] = {}
        for before, after in (*self.declarations.pairs.items(), *self.cards.pairs.items()):
            self.counterpart |= {before: after, after: before}
            self.before_of |= {before: before, after: before}
        self.cards_of: dict[Declaration, list[Card]] = {}
        self.replacement: dict[Card, Card] = {}
        """For each card of a module that was replaced whole, that module's before card."""
        for card in (*traces.before.root.walk(), *traces.after.root.walk()):
            if card.declaration:
                self.cards_of.setdefault(card.declaration, []).append(card)
            if card.frame in self.replacement:
                assert card.frame
                self.replacement[card] = self.replacement[card.frame]
            elif card.frame and self.is_replaced(card):
                before = self.before_of[card]
                assert isinstance(before, Card)
                self.replacement[card] = before
        self._declared_loops = {
            condition.test
            for trace in traces
            for declaration in trace.declaration.walk()
            for condition in declaration.conditions
            if condition.role is Role.LOOP
        }
        self.unresolved: set[Card] = set()
        self.is_truncated = any(trace.coverage.is_truncated for trace in traces)

    def is_replaced(self, block: Block) -> bool:
        other = self.counterpart.get(block)
        if other is None or Kind.MODULE not in (block.kind, other.kind):
            return False
        is_relisted = block.family is other.family is Family.CONTAINER
        return identity_of(block) != identity_of(other) and not is_relisted

    def tile(self, block: Block, index: int) -> Both[Block | None]:
        other = self.counterpart.get(block)
        return Both(other, block) if index else Both(block, other)

    def drawn(self, declaration: Declaration) -> Iterator[Block]:
        """Everything on the graph that stands for a declaration or lies inside it."""
        for inner in declaration.walk():
            yield inner
            for card in self.cards_of.get(inner, ()):
                yield from card.walk()

    def reads_differ(self, before: Symbol, after: Symbol) -> bool | None:
        """Whether equal keys stand for other things. None if one is a card with no counterpart."""
        sides = [[read for read in map(_block_of, item.reads) if read] for item in (before, after)]
        if any(isinstance(read, Card) and self._is_new(read) for side in sides for read in side):
            return None
        old, new = ([self.before_of.get(read, read) for read in side] for side in sides)
        return old != new

    def _is_new(self, card: Card) -> bool:
        return card not in self.counterpart or card in self.replacement

    def argument_fields(self, before: Block, after: Block) -> list[Field]:
        is_same_type = identity_of(before) == identity_of(after)
        fields = []
        for name in after.arguments | before.arguments:
            old, new = before.arguments.get(name), after.arguments.get(name)
            present = [item for item in (old, new) if item]
            if all(item.is_default for item in present) or (name == "callee" and not is_same_type):
                continue
            if old and new:
                if old.value.key != new.value.key or self._reads_elsewhere(old, new):
                    fields.append(Field(name, *_texts(old, new)))
            elif not present[0].is_connection:
                fields.append(Field(name, old.text if old else None, new.text if new else None))
        return fields

    def _reads_elsewhere(self, old: Argument, new: Argument) -> bool:
        """Whether an argument names another tensor or module, as `y.size(0)` for `x.size(0)`."""
        if old.is_connection or self.reads_differ(old.value, new.value) is False:
            return False
        names_module = not any(
            isinstance(read, Card) for read in (*old.value.reads, *new.value.reads)
        )
        return names_module or old.text != new.text

    def condition_fields(self, before: Block, after: Block) -> list[Field]:
        old, new = ({item.key: item for item in side.undecided} for side in (before, after))
        differing = [(old | new)[key] for key in old.keys() ^ new.keys()]
        differing = [item for item in differing if not _only_became_writable(item, before, after)]
        if isinstance(after, Card):
            # A loop over a list that got longer is unedited. The list's declaration shows it.
            over = [item for item in differing if item.test in self._declared_loops]
            if len(over) == 2 and over[0].text == over[1].text:
                differing = [item for item in differing if item not in over]
        differing += [
            new[key]
            for key in old.keys() & new.keys()
            if self.reads_differ(old[key].test, new[key].test) and old[key].text != new[key].text
        ]
        if not differing:
            return []
        if all(item.role is Role.LOOP for item in differing) and isinstance(after, Declaration):
            loops = ([c for c in side.values() if c.role is Role.LOOP] for side in (old, new))
            return [Field("repeat", *map(rounds_of, loops))]
        texts = [" and ".join(guard_texts(list(side.values()))) or None for side in (old, new)]
        if texts[0] == texts[1]:
            texts = [" and ".join(map(_meaning, side.values())) for side in (old, new)]
        return [Field("condition", *texts)]

    def inputs_differ(self, before: Card, after: Card) -> bool:
        if before in self.replacement:
            is_whole = self.replacement[before] is before
            return is_whole and self._outer_sources(before) != self._outer_sources(after)
        ignored = {
            operand.port
            for operand in (*before.operands, *after.operands)
            if operand.card in self.unresolved
        }
        old, new = (self._connections(card, ignored) for card in (before, after))
        is_same_type = identity_of(before) == identity_of(after)
        if old != new or (is_same_type and not ignored and before.ports != after.ports):
            return True
        return any(self.reads_differ(*pair) for pair in _symbol_pairs(before, after))

    def _connections(self, card: Card, ignored: set[int]) -> Counter[Hashable]:
        connections: Counter[Hashable] = Counter()
        for operand in card.operands:
            if operand.port in ignored:
                continue
            if operand.card in self.replacement:
                # However many cards inside it give the result, it is one use of the module.
                connections[operand.port, self.replacement[operand.card]] = 1
            else:
                source = self.before_of.get(operand.card, operand.card)
                connections[operand.port, source, operand.source_port, operand.route] += 1
        return connections

    def _outer_sources(self, frame: Card) -> set[Block]:
        inside = set(frame.walk())
        sources = {operand.card for card in inside for operand in card.operands} - inside
        return {
            self.replacement.get(source) or self.before_of.get(source, source)
            for source in sources - self.unresolved
        }


def _block_of(read: object) -> Block | None:
    if isinstance(read, Module | Parameter):
        return read.declaration
    return read if isinstance(read, Card) else None


def _symbol_pairs(before: Card, after: Card) -> Iterator[tuple[Symbol, Symbol]]:
    """The arguments and tests that are written alike on both sides."""
    old, new = (
        {name: item.value for name, item in card.arguments.items() if not item.is_connection}
        | {condition.key: condition.test for condition in card.undecided}
        for card in (before, after)
    )
    return (
        (old[name], new[name]) for name in old if name in new and old[name].key == new[name].key
    )


def _texts(old: Argument, new: Argument) -> tuple[str, str]:
    """The call site's words, unless they are the same and only what they stand for changed."""
    if old.text == new.text and old.value.text != new.value.text:
        return old.value.text, new.value.text
    return old.text, new.text


def _meaning(condition: Condition) -> str:
    if condition.role is Role.LOOP:
        return f"{condition.test.text} times"
    return condition.test.text if condition.holds else negation(condition.test).text


def _only_became_writable(condition: Condition, before: Block, after: Block) -> bool:
    """Whether a test stands unedited, and a method that can rewrite its attribute came or went.

    That method is reported as the edit. What the test guards did not change.
    """
    alike = [
        [item for item in side.conditions if item.text == condition.text]
        for side in (before, after)
    ]
    is_writable = {
        any(isinstance(read, Module) for item in side for read in item.test.reads) for side in alike
    }
    return all(alike) and len(is_writable) == 2
