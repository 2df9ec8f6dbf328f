"""What one evaluation saw: declarations, cards, and how much of the source it can vouch for.

The trace is richer than the published graph. A review compares traces, so everything that can
make two revisions differ in meaning has to be in here.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import msgspec

from layerdiff.graph.families import Family, Modifier
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Note, Span
from layerdiff.graph.weights import Weights
from layerdiff.projection.values import Class, Condition, Function, Module, Role, Symbol, Value
from layerdiff.source.files import SourceFile
from layerdiff.source.syntax import unparsed

_unparsed = lru_cache(maxsize=1024)(unparsed)


@dataclass(unsafe_hash=True)
class Site:
    """A place in the source, and the way evaluation came to it.

    It never changes. Freezing it would make it three times as slow to create.
    """

    file: SourceFile
    node: ast.expr | ast.stmt | ast.arg
    statement: ast.stmt | None
    function: Function | None = field(compare=False)
    calls: tuple[tuple[str, ast.AST], ...]
    """The helpers entered since the module's own method: each one's name, and its call."""
    conditions: tuple[Condition, ...] = field(compare=False)
    """Those that arose inside the module."""

    @cached_property
    def span(self) -> Span:
        if isinstance(self.node, ast.stmt):
            return self.file.heading(self.node)
        return self.file.span(self.node)

    @property
    def context(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.calls)


class Argument(msgspec.Struct, frozen=True):
    value: Symbol
    source: ast.expr | str | None = None
    """How the call site wrote it, unless it is a proven constant."""
    is_default: bool = False
    is_connection: bool = False

    @property
    def text(self) -> str:
        if isinstance(self.source, ast.expr):
            return _unparsed(self.source)
        return self.source or self.value.text


@dataclass(eq=False, kw_only=True)
class Block:
    """What declarations and cards have in common."""

    kind: Kind
    type: str
    title: str
    family: Family
    modifier: Modifier | None = None
    arguments: dict[str, Argument] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    site: Site

    @property
    def undecided(self) -> list[Condition]:
        return [condition for condition in self.conditions if condition.role is not Role.DECIDED]


@dataclass(eq=False, kw_only=True)
class Declaration(Block):
    """One value that a module holds. Exclusive branches give several under one name."""

    name: str | None
    """None for an entry that only a position identifies."""
    path: str
    owner: Declaration | None
    children: list[Declaration] = field(default_factory=list)
    created: Site
    """Where the value was made, which a factory puts elsewhere than `site`."""
    assignments: list[Site] = field(default_factory=list)
    module: Module | None = None
    is_ambiguous: bool = False
    """Whether one method assigns it twice."""
    parameters: int | None = None
    shape: tuple[int, ...] | None = None
    """Of a parameter or buffer, where the constructor computed it."""

    @property
    def is_open(self) -> bool:
        """Whether it may hold a member that it does not list by name."""
        if self.module is None:
            return False
        computed = (key for key in self.module.slots if isinstance(key, Symbol))
        is_any_name = any(not key.text.startswith(("f'", 'f"', "'")) for key in computed)
        return is_any_name or self.module.open is not None

    def walk(self) -> Iterator[Declaration]:
        pending = [self]
        while pending:
            yield (declaration := pending.pop())
            pending += reversed(declaration.children)


class Operand(msgspec.Struct, frozen=True):
    port: int
    source: Card | Declaration
    source_port: str
    route: str
    """The conditions that select this source, where no card's guard tells them."""

    @property
    def card(self) -> Card:
        """The source, once the trace is complete and every parameter has its card."""
        assert isinstance(self.source, Card)
        return self.source


@dataclass(eq=False, kw_only=True)
class Card(Block):
    """One call in `forward`. A frame is a card with children."""

    id: str = ""
    frame: Card | None
    children: list[Card] = field(default_factory=list)
    declaration: Declaration | None = None
    values: dict[str, Value] = field(default_factory=dict)
    """What was passed for each of its arguments."""
    operands: list[Operand] = field(default_factory=list)
    ports: list[str] = field(default_factory=list)
    unpacked: dict[int, str] = field(default_factory=dict)
    """For the input `*args`, the parameters that its items are passed on to, by position."""
    is_call: bool = True
    """False for a parameter, and for a module that is declared but never called."""
    yields_several: bool = False
    views: Value = None
    """The tensor that its result is a view of."""
    within: tuple[Condition, ...] = ()
    """All conditions around it, those outside its module included."""
    hides: tuple[Function | Class, ...] = ()
    receiver: Class | None = None
    """The class whose methods the hidden code can reach through `self`."""
    calls: str | None = None
    note: Note | None = None

    @cached_property
    def facts(self) -> frozenset[tuple[Symbol, bool]]:
        return frozenset((condition.test, condition.holds) for condition in self.within)

    def walk(self) -> Iterator[Card]:
        pending = [self]
        while pending:
            yield (card := pending.pop())
            pending += reversed(card.children)


class Coverage(msgspec.Struct):
    visited: set[ast.AST] = msgspec.field(default_factory=set)
    """The statements, names and constants that were evaluated."""
    definitions: set[str] = msgspec.field(default_factory=set)
    """The keys of the top-level definitions that were read."""
    entries: set[str] = msgspec.field(default_factory=set)
    """Those of them that were first read to fill a registry."""
    registries: set[str] = msgspec.field(default_factory=set)
    """The names of the globals that were filled, and of the functions that write them."""
    fillings: list[ast.stmt] = msgspec.field(default_factory=list)
    """The top-level statements that filled them, in order."""
    called: set[ast.AST] = msgspec.field(default_factory=set)
    """The functions that were entered."""
    effects: dict[ast.stmt, list[Symbol]] = msgspec.field(default_factory=dict)
    """Statements that do something no card or declaration shows, and what they do it with."""
    mutations: set[ast.stmt] = msgspec.field(default_factory=set)
    """Statements that change a tensor in place."""
    escaped: set[Function | Class] = msgspec.field(default_factory=set)
    """Code that unknown code may call in ways that were not seen."""
    is_truncated: bool = False
    is_dynamic: bool = False
    """Whether it looks code up by a computed name, so its dependencies cannot all be listed."""

    @property
    def called_names(self) -> set[str]:
        """Unlike `called`, these compare across revisions."""
        return {getattr(node, "name", "") for node in self.called}

    def is_filled_like(self, other: Coverage) -> bool:
        """Whether the same calls and the same decorated names filled their registries."""
        if self.fillings == other.fillings:
            return True
        own, others = (
            [getattr(item, "name", None) or unparsed(item) for item in side.fillings]
            for side in (self, other)
        )
        return own == others


class Reading(msgspec.Struct, frozen=True):
    """Choices that the two sides of a review must make alike, or they would show as changes."""

    unassumed: frozenset[str] = frozenset()
    """Constructor parameters whose default class must not be expanded."""
    options: frozenset[str] = frozenset()
    """Parameters of `forward` that are settings rather than tensors."""
    binds_defaults: bool = True
    """Whether a configured target gives the optional arguments of `forward` their defaults."""


class Trace(msgspec.Struct):
    target: str
    root: Card
    declaration: Declaration
    coverage: Coverage
    notes: list[Note]
    entries: list[Function]
    """The constructor and `forward` of the model, whose parameters are its interface."""
    weights: Weights | None = None
    holders: dict[str, tuple[Declaration, str]] = msgspec.field(default_factory=dict)
    """For each `state_dict` key, the innermost declaration on its path, and the rest of the key."""
    vacant: set[str] = msgspec.field(default_factory=set)
    """The paths of children that are registered as None. Loading ignores the keys below them."""
