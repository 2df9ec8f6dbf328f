"""What happened during one evaluation, in order. The trace keeps only what a review compares."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from layerdiff.catalog import Operator, Passing
from layerdiff.export.lowering.identities import outside_name
from layerdiff.graph.records import Note
from layerdiff.projection.trace import Card, Site
from layerdiff.projection.values import MISSING, Arguments, Condition, Module, Symbol, Value
from layerdiff.source.codebase import External


@dataclass(eq=False, kw_only=True)
class Event:
    site: Site
    conditions: tuple[Condition, ...]
    """The branches, loops and contexts around it: within its frame, or all in a constructor."""


@dataclass(eq=False, kw_only=True)
class Drawn(Event):
    card: Card
    callee: Operator | Module
    arguments: Arguments
    is_infix: bool


@dataclass(eq=False, kw_only=True)
class Entered(Event):
    card: Card
    module: Module
    method: str
    arguments: list[tuple[str, Value]]
    """Each with the name of its parameter."""
    result: Value = MISSING
    """`MISSING` if it raises."""


@dataclass(eq=False, kw_only=True)
class Computed(Event):
    symbol: Symbol
    """With its containers as they were at the time."""
    original: Symbol
    frame: Card | None
    """None in a constructor."""
    is_fact: bool
    """Whether it depends on no tensor's contents."""
    is_update: bool = False
    """Whether it is the result of `+=` or the like."""


@dataclass(eq=False, kw_only=True)
class Unpacked(Event):
    whole: Value
    items: list[tuple[str, Value]]


@dataclass(eq=False, kw_only=True)
class Effect(Event):
    label: str
    values: tuple[Value, ...]


@dataclass
class Input:
    """A parameter of the model's `forward`."""

    name: str
    value: Value
    passing: Passing
    default: Value


@dataclass
class Journal:
    building: list[Event] = field(default_factory=list)
    """Those of constructors and of code that runs at import."""
    frames: dict[Card, list[Event]] = field(default_factory=dict)
    calls: dict[Card, Entered] = field(default_factory=dict)
    computed: dict[Hashable, Computed] = field(default_factory=dict)
    names: dict[tuple[Card | None, Hashable], str] = field(default_factory=dict)
    """The variable that a value was first put in, in each frame."""
    inputs: list[Input] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    refilled: dict[Module, Site] = field(default_factory=dict)
    """The containers whose entries the repository's code has set."""
    constructed: int = 0
    """The time at which construction ended."""


def note_at(site: Site, message: str) -> Note:
    return Note(site.span.file, site.span.line, message)


def callee_of(event: Effect) -> Value:
    """What an effect calls, or None if it is no call."""
    match event.label, event.values:
        case "call", (Symbol(called=(callee, _)),):
            name = outside_name(callee)
            return External(name) if name else callee
    return None
