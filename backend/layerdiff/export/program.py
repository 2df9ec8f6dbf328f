"""A model as a small program: what export prints, and what shape inference interprets."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from layerdiff.catalog import Passing
from layerdiff.graph.records import Note, Span


class Form(Enum):
    CONSTANT = auto()
    VARIABLE = auto()
    GLOBAL = auto()
    """A dotted name that `allowed.py` lists."""
    ATTRIBUTE = auto()
    CALL = auto()
    """The callee, then its arguments."""
    KEYWORD = auto()
    """An argument by name. A second part is its default."""
    STARRED = auto()
    OPERATOR = auto()
    CONDITIONAL = auto()
    """The test, then the two values."""
    INDEX = auto()
    SLICE = auto()
    TUPLE = auto()
    LIST = auto()
    DICT = auto()
    """Keys and values in turn."""
    RECORD = auto()
    """A named tuple, or a dataclass if `value` is true. Its parts are keywords."""
    BUILD = auto()
    """A new instance of the `Unit` in `value`."""
    INVOKE = auto()
    """The `Routine` in `value`, run on the first part with the others as arguments."""
    INHERITED = auto()
    """The `forward` of the torch layer that `self` derives from."""
    REPEAT = auto()
    """A list: an item that is evaluated again for each entry, then their number."""
    UNKNOWN = auto()
    """What cannot be reproduced. `value` is a `Note` that says why. A part has the same shape."""


@dataclass(frozen=True)
class Term:
    """An expression."""

    form: Form
    name: str = ""
    parts: tuple[Term, ...] = ()
    value: Any = field(default=None, compare=False)

    def walk(self) -> Iterator[Term]:
        """Itself and all that it holds, operands in the order in which Python evaluates them."""
        yield self
        for part in self.parts:
            yield from part.walk()

    def rewritten(self, rule: Callable[[Term], Term | None]) -> Term:
        """With each outermost term replaced for which the rule gives something."""
        return rule(self) or replace(self, parts=tuple(part.rewritten(rule) for part in self.parts))

    @property
    def variables(self) -> list[str]:
        return [term.name for term in self.walk() if term.form is Form.VARIABLE and term != SELF]

    @property
    def obstacle(self) -> Note | None:
        return next((term.value for term in self.walk() if term.form is Form.UNKNOWN), None)


@dataclass(frozen=True)
class Entry:
    """The `value` of an attribute or index that picks a module out of a container."""

    position: int
    length: int
    is_named: bool
    """Whether the container is a dictionary."""
    can_be_sliced: bool


class Action(Enum):
    ASSIGN = auto()
    """Without a target, the value is only evaluated."""
    UPDATE = auto()
    """`target op= value`, with the operator's sign in `Step.sign`."""
    IF = auto()
    WITH = auto()
    FOR = auto()
    ASSERT = auto()
    RAISE = auto()
    RETURN = auto()
    SHOW = auto()
    """Tells what a card stands for that computes nothing itself."""


@dataclass(eq=False)
class Step:
    """A statement. A variable is assigned once on each path, and then at most updated.

    Until it is tidied, nothing follows a branch that returns.
    """

    action: Action
    value: Term
    target: Term | None = None
    body: list[Step] = field(default_factory=list)
    otherwise: list[Step] = field(default_factory=list)
    sign: str = ""
    card: str = ""
    """The id of the card that it computes."""
    span: Span | None = None
    is_pure: bool = False
    """Whether it can be left out if nothing reads its target."""
    is_fact: bool = False
    """Whether it reads no tensor's contents, so that it gives the same at any time."""

    @property
    def bodies(self) -> tuple[list[Step], list[Step]]:
        return self.body, self.otherwise

    @property
    def terms(self) -> Iterator[Term]:
        """All that its value and its target are made of, without its bodies."""
        yield from self.value.walk()
        yield from self.target.walk() if self.target else ()

    @property
    def assigned(self) -> list[str]:
        is_local = self.target is not None and self.target.form in (Form.VARIABLE, Form.TUPLE)
        return self.target.variables if self.target and is_local else []

    @property
    def read(self) -> list[str]:
        if self.target and (self.action is Action.UPDATE or not self.assigned):
            return [*self.value.variables, *self.target.variables]
        return self.value.variables


@dataclass
class Slot:
    """A parameter of a routine."""

    variable: Term
    passing: Passing = Passing.POSITIONAL
    default: Term | None = None


@dataclass(eq=False)
class Routine:
    """One call of a module's method, with its constants filled in."""

    name: str
    slots: list[Slot] = field(default_factory=list)
    body: list[Step] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    """What the source calls its variables."""
    hints: dict[str, str] = field(default_factory=dict)
    """Names for values that the source does not name, should they need one."""


@dataclass(eq=False)
class Unit:
    """One module that is more than a torch layer."""

    name: str
    base: Term
    """The call that would build its torch class alone."""
    constructor: Routine
    routines: list[Routine]
    is_container: bool
    """Whether it is one of torch's containers, and no class of the repository."""
    arguments: dict[str, str]
    """The constants that its constructor was given, as source text."""
    members: set[str]
    """The names on the module that are spoken for."""


@dataclass
class Program:
    unit: Unit
    entry: Routine | None
    """None if the model has no `forward` that could be followed."""
    stops: list[Note]
    """Why evaluation ended early, if it did."""
    doubts: list[Note]
    """What the model does beside its steps, as far as that may change a result."""
    fixed: list[str]
    """The parameters of `forward` that are left at their defaults."""


SELF = Term(Form.VARIABLE, "self")
_ONE_TERM = 8
ORDERED = "collections.OrderedDict"


def constant(value: object) -> Term:
    return Term(Form.CONSTANT, repr(value), value=value)


def dotted(name: str) -> Term:
    return Term(Form.GLOBAL, name)


def attribute(owner: Term, name: str) -> Term:
    return Term(Form.ATTRIBUTE, name, (owner,))


def index(owner: Term, key: Term) -> Term:
    return Term(Form.INDEX, parts=(owner, key))


def call(callee: Term, *arguments: Term) -> Term:
    return Term(Form.CALL, parts=(callee, *arguments))


def keyword(name: str, value: Term) -> Term:
    return Term(Form.KEYWORD, name, (value,))


def operation(sign: str, *operands: Term) -> Term:
    return Term(Form.OPERATOR, sign, operands)


def tuple_of(items: Iterable[Term]) -> Term:
    parts = tuple(items)
    if all(part.form is Form.CONSTANT for part in parts):
        return constant(tuple(part.value for part in parts))
    return Term(Form.TUPLE, parts=parts)


_OPPOSITES = {"is": "is not", "in": "not in", "==": "!="}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}


def negated(test: Term) -> Term:
    """A term that is true where the test is false, as people would write it."""
    if test.form is Form.OPERATOR:
        if test.name == "not":
            return test.parts[0]
        if test.name in _OPPOSITES:
            return replace(test, name=_OPPOSITES[test.name])
        if test.name == "and" and all(part.name in ("not", *_OPPOSITES) for part in test.parts):
            return operation("or", *map(negated, test.parts))
    return operation("not", test)


def outline(body: list[Step], rule: Callable[[Term], Term | None] | None = None) -> Hashable:
    """Equal for bodies that print alike, after the rule if there is one."""

    def seen(term: Term | None) -> Term | None:
        return term.rewritten(rule) if term and rule else term

    def of_step(step: Step) -> Hashable:
        bodies = (outline(inner, rule) for inner in step.bodies)
        return step.action, step.sign, seen(step.value), seen(step.target), *bodies

    return tuple(map(of_step, body))


def all_steps(body: list[Step]) -> Iterator[Step]:
    for step in body:
        yield step
        yield from all_steps(step.body)
        yield from all_steps(step.otherwise)


def rewrite(body: list[Step], rule: Callable[[Term], Term | None]) -> None:
    for step in all_steps(body):
        step.value = step.value.rewritten(rule)
        step.target = step.target and step.target.rewritten(rule)


def substituting(values: Mapping[str, Term]) -> Callable[[Term], Term | None]:
    """The rule that puts each variable's value in its place. It sees later additions."""
    return lambda term: values.get(term.name) if term.form is Form.VARIABLE else None


def as_one_term(steps: list[Step], result: Term) -> Term | None:
    """The result with the steps written into it, if none of them changes anything."""
    values: dict[str, Term] = {}
    rule = substituting(values)
    for step in steps:
        if not step.is_pure or len(steps) > _ONE_TERM:
            return None
        values[step.assigned[0]] = step.value.rewritten(rule)
    return result.rewritten(rule)


def all_units(unit: Unit) -> Iterator[Unit]:
    """Each unit after those that it builds."""
    for term in (unit.base, *(step.value for step in all_steps(unit.constructor.body))):
        for part in term.walk():
            if part.form is Form.BUILD:
                yield from all_units(part.value)
    yield unit
