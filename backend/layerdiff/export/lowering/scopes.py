"""Which variable of a routine stands for which of the evaluator's values, and where."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

from layerdiff.export import allowed, program
from layerdiff.export.lowering import identities
from layerdiff.export.lowering.events import Computed, Journal
from layerdiff.export.lowering.identities import identity
from layerdiff.export.lowering.members import Tree
from layerdiff.export.lowering.recipes import Recipes
from layerdiff.export.lowering.terms import Terms
from layerdiff.export.program import SELF, Action, Form, Routine, Step, Term, attribute, constant
from layerdiff.graph.records import Note
from layerdiff.projection.control import Guard
from layerdiff.projection.symbols import describe
from layerdiff.projection.trace import Card
from layerdiff.projection.values import (
    MISSING,
    SCALARS,
    Choice,
    Condition,
    Instance,
    Module,
    Parameter,
    Role,
    Sometimes,
    Symbol,
    Tensor,
    Value,
)

Facts = dict[Symbol, bool]
_NARROWING = 4


@dataclass
class Pass:
    """What the routines of one attempt share."""

    journal: Journal
    tree: Tree
    recipes: Recipes
    unseen: dict[Card, Note]
    """The cards whose computation is not known."""
    inlined: set[Card]
    """The frames that cannot be a method, as values cross their border by other ways."""
    crossed: set[Card] = field(default_factory=set)
    """More of those, for the next attempt."""
    failed: dict[Hashable, Term] = field(default_factory=dict)
    writes: int = 0
    """How many steps so far change a tensor in place."""
    writes_before: dict[Computed, int] = field(default_factory=dict)


@dataclass
class Block:
    steps: list[Step]
    facts: Facts
    bindings: dict[Hashable, Term] = field(default_factory=dict)
    forks: list[Fork] = field(default_factory=list)
    """The branches before this point."""

    def arm(self, steps: list[Step], condition: Condition) -> Block:
        facts = self.facts | Guard(condition).facts
        return Block(steps, facts, dict(self.bindings), list(self.forks))


@dataclass
class Fork:
    test: Symbol
    step: Step
    arms: dict[bool, Block]
    merged: dict[int, Term] = field(default_factory=dict)
    """The variable for each choice that its arms assign."""


class Scope(Terms):
    def __init__(self, shared: Pass, frame: Card, name: str, facts: Facts) -> None:
        self.shared, self.frame, self.site = shared, frame, frame.site
        self.module = shared.journal.calls[frame].module
        self.routine = Routine(name)
        self.block = Block(self.routine.body, facts)
        self.numbers = count()
        self.anywhere: dict[Hashable, Term] = {}
        """Also what a branch has assigned. The evaluator uses that only where it was taken."""
        self.narrowed: dict[Hashable, list[tuple[Term, Facts]]] = {}

    def variable(self, name: str | None, hint: str) -> Term:
        variable = Term(Form.VARIABLE, f"v{next(self.numbers)}")
        (self.routine.names if name else self.routine.hints)[variable.name] = name or hint
        return variable

    def bind(self, value: Value, term: Term, under: Facts | None = None, depth: int = 0) -> None:
        """Lets a term stand for a value and for its parts, perhaps only under conditions."""
        if depth > _NARROWING or not identities.is_dynamic(value):
            return
        key = identity(value)
        self.narrowed.setdefault(key, []).append((term, self.block.facts | (under or {})))
        if under is None and not (depth and key in self.block.bindings):
            self.block.bindings[key] = term
            self.anywhere.setdefault(key, term)
        if isinstance(value, Choice):
            for arm, taken in arms_of(value):
                self.bind(arm, term, (under or {}) | Guard(taken).facts, depth + 1)
        for place, item in identities.entries(value):
            if isinstance(item, Sometimes):
                break
            if isinstance(value, Instance):
                self.bind(item, attribute(term, str(place)), under, depth + 1)
            elif isinstance(place, SCALARS):
                self.bind(item, program.index(term, constant(place)), under, depth + 1)

    def known(self, value: Value) -> Term | None:
        key = identity(value)
        if found := self.block.bindings.get(key):
            return found
        if isinstance(value, Symbol) and self._is_repeatable(value):
            return None
        facts = self.block.facts.items()
        narrowed = self.narrowed.get(key, ())
        return next((term for term, under in narrowed if under.items() <= facts), None)

    def dynamic(self, value: Symbol | Tensor | Parameter | Module | Choice) -> Term:
        match value:
            case Symbol():
                return self._symbol(value)
            case Tensor():
                return self._tensor(value)
            case Choice():
                return self._choice(value)
        if path := self.shared.tree.reach(self.module, value):
            return path
        if value in self.shared.tree.homes or value is self.shared.tree.root:
            return self._crossing(None)
        name = value.declaration.path if value.declaration else describe(value).text
        return self.unknown(f"{name} is not registered with the model, so no checkpoint holds it")

    @contextmanager
    def within(self, block: Block) -> Iterator[None]:
        saved, self.block = self.block, block
        try:
            yield
        finally:
            self.block = saved

    def _owner(self, frame: Card | None) -> Card | None:
        while frame in self.shared.inlined:
            frame = frame.frame
        return frame

    def _crossing(self, origin: Card | None) -> Term:
        """For a value of another routine. The next attempt merges the two."""
        chain: list[Card] = []
        while origin and origin is not self.frame:
            chain.append(origin)
            origin = origin.frame
        self.shared.crossed.update(chain if origin else [self.frame] if self.frame.frame else [])
        return self.unknown("a value reaches this place by a way that cannot be followed")

    def _tensor(self, tensor: Tensor) -> Term:
        card = tensor.card
        if card in self.shared.unseen:
            return Term(Form.UNKNOWN, value=self.shared.unseen[card])
        if tensor.carried or "[*]" in tensor.port:
            return self.unknown("the number of rounds of this loop is not known")
        if found := self.anywhere.get(tensor):
            return found
        if tensor.port == "out":
            return self._crossing(card.frame)
        match _parsed(tensor.port):
            case ast.Attribute(owner, name) if not name.startswith("_"):
                return attribute(self.term(Tensor(card, ast.unparse(owner))), name)
            case ast.Subscript(owner, key):
                whole = self.term(Tensor(card, ast.unparse(owner)))
                return program.index(whole, self.term(_literal(key)))
        return self.unknown(f"the part {tensor.port} of this result is not known")

    def _is_repeatable(self, symbol: Symbol) -> bool:
        """Whether this routine has computed it, and would get the same again."""
        event = self.shared.journal.computed.get(identity(symbol))
        return bool(event and self._owner(event.frame) is self.frame and self._is_stable(event))

    def _is_stable(self, event: Computed) -> bool:
        name = identities.callee_name(event.symbol)
        if event.is_update or allowed.is_random(name) or identities.written_by(event.symbol):
            return False
        if any(condition.role is Role.CONTEXT for condition in event.conditions):
            return event.is_fact
        writes = self.shared.writes
        return event.is_fact or self.shared.writes_before.get(event, writes) == writes

    def _symbol(self, symbol: Symbol) -> Term:
        shared, key = self.shared, identity(symbol)
        if identities.is_training(symbol):
            return attribute(SELF, "training")
        if symbol.conjuncts:
            return self._conjunction(symbol.conjuncts)
        if any(symbol == item.value for item in shared.journal.inputs):
            return self._crossing(None)
        event = shared.journal.computed.get(key)
        if event is None:
            return self.formula(symbol)
        if event.frame is None:
            return shared.tree.reach(self.module, symbol) or self._from_constructor(event.symbol)
        if key in shared.failed:
            return shared.failed[key]
        if self._is_stable(event):
            return self.formula(event.symbol)
        if self._owner(event.frame) is self.frame:
            return self.unknown("this is computed in a branch, and may be changed in place")
        return self._crossing(event.frame)

    def _from_constructor(self, symbol: Symbol) -> Term:
        tree = self.shared.tree
        read = identities.member_read(symbol)
        if read and isinstance(read[0], Module):
            return self.formula(symbol)
        if self.module is not tree.root and tree.reach(tree.root, symbol):
            return self._crossing(None)
        recipe = self.shared.recipes.exact(symbol, self.site)
        self.block.steps += recipe.steps
        return recipe.value

    def _conjunction(self, tests: tuple[Symbol, ...]) -> Term:
        terms: list[Term] = []
        block = self.block
        for test in tests:
            with self.within(block):
                terms.append(self.term(test))
            block = block.arm(block.steps, Condition("", test.negates or test, not test.negates))
        return program.operation("and", *terms)

    def _choice(self, choice: Choice) -> Term:
        condition = choice.condition
        if condition.role is not Role.BRANCH:
            return self.unknown(f"the number of rounds is not known ({condition.text})")
        if (holds := self.block.facts.get(condition.test)) is not None:
            return self.term(choice.yes if holds == condition.holds else choice.no)
        if MISSING in (choice.yes, choice.no):
            return self.term(choice.yes if choice.no is MISSING else choice.no)
        if fork := _fork_for(choice, self.block):
            return self._merged(choice, fork)
        values = []
        for arm, taken in arms_of(choice):
            with self.within(self.block.arm(self.block.steps, taken)):
                values.append(self.term(arm))
        if values[0] == values[1] and not values[0].obstacle:
            return values[0]
        return Term(Form.CONDITIONAL, parts=(self.test(condition), *values))

    def _merged(self, choice: Choice, fork: Fork) -> Term:
        """A variable that both arms of an earlier branch assign."""
        if id(choice) in fork.merged:
            return fork.merged[id(choice)]
        given = self.shared.journal.names.get((self.frame, id(choice)))
        variable = fork.merged[id(choice)] = self.variable(given, "out")
        for arm, taken in arms_of(choice):
            with self.within(fork.arms[taken.holds]):
                value = self.term(arm)
                self.block.steps.append(Step(Action.ASSIGN, value, variable, is_pure=True))
            if value.form is Form.VARIABLE and value.name in self.routine.names:
                self.routine.names.setdefault(variable.name, self.routine.names[value.name])
        return variable


def arms_of(choice: Choice) -> list[tuple[Value, Condition]]:
    return [(choice.yes, choice.condition), (choice.no, choice.condition.opposite())]


def _fork_for(choice: Choice, block: Block) -> Fork | None:
    """The latest branch on the same test, if each of its arms has its value at hand."""
    for fork in reversed(block.forks):
        if identity(fork.test) == identity(choice.condition.test):
            arms = [(arm, fork.arms[taken.holds]) for arm, taken in arms_of(choice)]
            if id(choice) in fork.merged:
                return fork
            is_new = any(not _is_at_hand(arm, block, False) for arm, _ in arms)
            if is_new and all(_is_at_hand(arm, inside, True) for arm, inside in arms):
                return fork
    return None


def _is_at_hand(value: Value, block: Block, looks_inside: bool) -> bool:
    if isinstance(value, (*SCALARS, Parameter)) or identity(value) in block.bindings:
        return True
    if isinstance(value, Tensor):
        return Tensor(value.card) in block.bindings
    if isinstance(value, Choice) and looks_inside:
        if (holds := block.facts.get(value.condition.test)) is not None:
            return _is_at_hand(
                value.yes if holds == value.condition.holds else value.no, block, True
            )
        return _fork_for(value, block) is not None
    items = identities.entries(value)
    return bool(items) and all(_is_at_hand(item, block, looks_inside) for _, item in items)


def _parsed(port: str) -> ast.expr | None:
    try:
        return ast.parse(port, mode="eval").body
    except (SyntaxError, ValueError):
        return None


def _literal(node: ast.expr | None) -> Value:
    if isinstance(node, ast.Slice):
        return slice(*map(_literal, (node.lower, node.upper, node.step)))
    try:
        return node and ast.literal_eval(node)
    except ValueError:
        return MISSING
