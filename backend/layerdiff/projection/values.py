"""What the evaluator computes with.

Constants and tuples are the host's own. Everything that can change is a `Cell`, so that the
writes of two branches can be undone and merged. What is not known is a `Symbol`.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import msgspec

from layerdiff.arrays import Array
from layerdiff.catalog import Layer
from layerdiff.graph.records import Note
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.syntax import FunctionNode

if TYPE_CHECKING:
    from layerdiff.projection.trace import Argument, Card, Declaration, Site

Value: TypeAlias = object
SCALARS = (type(None), bool, int, float, complex, str, bytes, type(...))


class Marker(Enum):
    MISSING = auto()
    """No value: an unset variable, attribute or key."""
    ITEMS = auto()
    """The slot that holds the items of a list or the entries of a container."""

    __hash__ = object.__hash__  # That of an enumeration is written in Python, and `ITEMS` is a key.


MISSING = Marker.MISSING
ITEMS = Marker.ITEMS


class Symbol(msgspec.Struct, frozen=True):
    """An unknown, described by how it was computed. Equal symbols are the same value.

    Evaluation makes and amends so many that a dataclass would take a fifth of its time.
    """

    text: str
    key: str
    """Equal for equal meanings, across revisions. Tensors and modules are placeholders in it."""
    reads: tuple[object, ...] = ()
    """The cards, modules and parameters that those placeholders stand for."""
    atomic: bool = True
    """Whether the text can be an operand without parentheses."""
    not_none: bool = False
    stride: tuple[int, int] | None = None
    """`(step, offset)` for a number that is known to be `offset` plus a multiple of `step`."""
    negates: Symbol | None = None
    conjuncts: tuple[Symbol, ...] = ()
    origin: Origin | None = None
    """The unknown call that gave it."""
    hides: tuple[Function | Class, ...] = ()
    """Code of the repository that calling it may run."""
    assumed: Value = MISSING
    """What it is when the model gets its default arguments. Used only to pick a class to draw."""
    declaration: Declaration | None = None
    receiver: tuple[Value, str] | None = None
    """For an attribute of an unknown, that unknown and the attribute's name."""
    form: tuple[str, tuple[Value, ...]] | None = None
    """The template and the operands that it was combined from."""
    called: tuple[Value, Arguments] | None = None
    """For the result of a call, the callee and its arguments."""
    array: Array | None = None
    """For a tensor that a configured constructor computes, its shape and perhaps its contents."""
    weight: Parameter | None = None
    """For a weight that a torch layer made itself, which one it is."""
    is_data: bool = False
    """Whether it is certainly neither a module nor a parameter."""
    may_be_weight: bool = False
    """Whether only the device decides if it is a parameter or a copy of one."""

    def __eq__(self, other: object) -> bool:
        return type(other) is Symbol and self.key == other.key and self.reads == other.reads

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.key, self.reads))


amended = msgspec.structs.replace
"""`dataclasses.replace` for a symbol, and for the other records that are made in such numbers."""


class Origin(msgspec.Struct, frozen=True):
    callee: Symbol
    arguments: dict[str, Argument]
    site: Site
    why: str
    """Why the call was not expanded, if it was the repository's own."""


class Role(Enum):
    BRANCH = auto()
    DECIDED = auto()
    """Constants decided it. It is shown, but it is no part of the meaning."""
    LOOP = auto()
    CONTEXT = auto()
    DEFAULT = auto()
    """The class of a layer is a default, which the model's user may override."""


@dataclass(frozen=True, eq=False)
class Condition:
    text: str
    test: Symbol
    """Never a negation. For a loop, its number of rounds."""
    holds: bool = True
    role: Role = Role.BRANCH
    statement: ast.stmt | None = None
    opposite_text: str = ""
    rounds: str = ""
    """For a loop, its number of rounds in the words of its source."""
    is_deduced: bool = False
    """Whether it took an undecided condition around it, and not constants alone, to decide it."""

    @cached_property
    def key(self) -> str:
        return f"{self.role.name} {self.holds} {self.test.key}"

    def opposite(self) -> Condition:
        return Condition(
            self.opposite_text,
            self.test,
            not self.holds,
            self.role,
            self.statement,
            self.text,
            is_deduced=self.is_deduced,
        )


@dataclass(eq=False, slots=True)
class Choice:
    """No `Struct`, whose metaclass would slow the `isinstance` that nearly every value meets."""

    condition: Condition
    yes: Value
    no: Value
    description: Symbol | None = None
    name: str | None = None
    wording: ast.expr | None = None
    """The `and` or `or` that made it, which reads better than the conditional it amounts to."""
    options: tuple[Value, ...] | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Sometimes:
    """An item that a sequence holds only under conditions, or any number of times."""

    value: Value
    conditions: tuple[Condition, ...]


class Spread(msgspec.Struct, frozen=True):
    """The dictionary key for `**unknown`."""

    symbol: Symbol


class Tensor(msgspec.Struct, frozen=True):
    """What a card gives, or a part of that."""

    card: Card
    port: str = "out"
    carried: bool = False
    """Inside a loop that is walked once: replaced by the loop's own result in later rounds."""


@dataclass(eq=False)
class Parameter:
    """A parameter or buffer."""

    type: str
    arguments: dict[str, Argument]
    site: Site
    is_buffer: bool = False
    declaration: Declaration | None = None
    array: Array | None = None
    """None if its shape is not known."""
    registration: Registration | None = None
    """For an `nn.Buffer`, what a plain assignment registers it as."""
    data: Value = None
    """What it was made from."""
    requires_grad: bool | None = True
    """While the model is being built."""
    is_moved: bool = False
    """Whether its module was sent to another type or device."""


class Range(tuple[int, ...]):
    """The numbers of a `range`, which is no tuple to code that asks."""


class Cell:
    is_global = False

    def __init__(self, born: int) -> None:
        self.slots: dict[Hashable, Value] = {}
        self.born = born


class Scope(Cell):
    def __init__(self, born: int, definition: Definition, parent: Scope | None = None) -> None:
        super().__init__(born)
        self.definition = definition
        """The top-level definition whose code runs here."""
        self.file: SourceFile = definition.file
        self.parent = parent
        self.function: Function | None = None
        self.owner: Class | None = None
        """Set for a class body."""
        self.outer_names: set[str] = set()
        self.global_names: set[str] = set()
        self.is_comprehension = False

    def find(self, name: str) -> Value:
        """A variable of this scope or of the functions around it."""
        scope: Scope | None = self
        while scope:
            if name in scope.slots and (scope is self or scope.owner is None):
                return scope.slots[name]
            scope = scope.parent
        return MISSING


class List(Cell):
    def __init__(self, born: int, items: tuple[Value, ...], is_set: bool = False) -> None:
        super().__init__(born)
        self.slots[ITEMS] = items
        self.is_set = is_set
        self.reads_left: int | None = None
        """Set for a generator, which is evaluated at once but can be read only once."""
        self.source: Callable[[], Iterator[Value]] | None = None
        """For an iterator or a view, what gives each item as it is when it is asked for."""
        self.has_effects = False
        """Whether making the items changed something that other code can see."""


class Dict(Cell):
    factory: Value = None
    """For a `defaultdict`, what makes a missing entry."""
    is_copy = False
    """Whether writing to the real one would change something else, as a partial call."""
    is_plain = False
    """Whether it is certainly no `OrderedDict`."""
    mirrors: Module | None = None
    """The module whose table of children or weights this is a copy of."""


class Instance(Cell):
    def __init__(self, born: int, cls: Class | None, name: str) -> None:
        super().__init__(born)
        self.cls = cls
        self.type = name
        self.registry: str | None = None
        """Its name, if it is a global with an empty table that other code will fill."""
        self.is_unique = False
        """Whether a configured target made it, and it is equal only to itself."""
        self.is_record = False
        """Whether its fields can be read by position, as those of a named tuple."""
        self.contents: Value = MISSING
        """For a subclass of a built-in type, the dictionary, list, string or number that it is."""


class Enumerated(Instance):
    """A member of an enumeration. As a key, one that is also a string or number equals that."""

    def __hash__(self) -> int:
        return id(self) if self.contents is MISSING else hash(self.contents)

    def __eq__(self, other: object) -> bool:
        plain = other.contents if isinstance(other, Enumerated) else other
        return self is other or (self.contents is not MISSING and self.contents == plain)


class Module(Instance):
    def __init__(self, born: int, cls: Class | None, name: str, site: Site) -> None:
        super().__init__(born, cls, name)
        self.site = site
        self.layer: Layer | None = None
        """The torch class that it is, or that it derives from."""
        self.arguments: dict[str, Argument] = {}
        self.layer_arguments: dict[str, Argument] = {}
        self.layer_site: Site | None = None
        self.options: dict[str, Value] = {}
        """The values behind `layer_arguments`, which torch keeps as attributes."""
        self.assignments: dict[Hashable, list[tuple[Value, Site]]] = {}
        self.reassigned: set[Hashable] = set()
        self.declaration: Declaration | None = None
        self.is_held = False
        """Whether some module holds it."""
        self.was_called = False
        self.open: str | None = None
        """Why it may declare more than can be seen."""
        self.labels: list[Condition] = []
        """What was assumed when it was made."""
        self.base: Declaration | None = None
        """For a subclass of a torch layer, the part that it inherits."""
        self.inherited = Cell(born)
        """In a configured model, the members that torch's own code gave it."""
        self.roles = Cell(born)
        """For the names that were registered in a certain way, their `Registration`."""
        self.load_hooks: list[Note] = []
        self.has_call_hooks = False
        self.version = 0
        """Changes with every write to it."""
        self.is_training: bool | None = True
        """Its mode while the model is being built. In `forward` the mode is never decided."""


class Registration(Enum):
    BUFFER = auto()
    TRANSIENT = auto()
    """A buffer that is not persistent."""
    CHILD = auto()
    """It held a module, and is None now."""
    PARAMETER = auto()
    """It is a parameter's place, and None now."""
    BYPASSED = auto()
    """It was stored past `Module.__setattr__`, so torch does not know of it."""


class Named(msgspec.Struct, frozen=True):
    """A container's entry that is kept as the attribute of this name."""

    name: Hashable


@dataclass(eq=False)
class Function:
    node: FunctionNode | ast.Lambda
    scope: Scope
    defaults: dict[str, Value] = field(default_factory=dict)
    binding: str = "instance"
    """`instance`, `static`, `class` or `property`."""
    context: Condition | None = None
    """Set by a decorator such as `torch.no_grad()`."""
    setter: Function | None = None
    attributes: dict[str, Value] = field(default_factory=dict)
    results: dict[Hashable, Value] | None = None
    """For a cached function, what it gave for which arguments."""

    @property
    def name(self) -> str:
        return "lambda" if isinstance(self.node, ast.Lambda) else self.node.name


class Class(msgspec.Struct, eq=False):
    node: ast.ClassDef
    scope: Scope
    order: list[Value] = msgspec.field(default_factory=list)
    """The method resolution order, itself first."""
    members: dict[str, list[ast.stmt]] = msgspec.field(default_factory=dict)
    values: dict[str, Value] = msgspec.field(default_factory=dict)
    """The members that have been evaluated."""
    is_dataclass: bool = False
    is_keyword_only: bool = False
    is_frozen: bool = False
    member_names: set[str] = msgspec.field(default_factory=set)
    """The names that it or an ancestor in the repository defines."""
    unfollowed: str | None = None
    """What may change how its instances are made, such as an unknown decorator."""
    enumerated: dict[str, Enumerated] = msgspec.field(default_factory=dict)
    """For an enumeration, the members that have been asked for."""
    written_names: dict[str, str] = msgspec.field(default_factory=dict)
    """For each private member, the name that the class body gives it."""

    def private(self, name: str) -> str:
        return f"_{self.name.lstrip('_')}{name}"

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def type(self) -> str:
        return f"{self.scope.file.module_name}.{self.node.name}"


class Bound(msgspec.Struct, frozen=True):
    function: Function
    receiver: Value


class Method(msgspec.Struct, frozen=True, eq=False):
    """A method that the evaluator itself provides, of a tensor, container or torch module."""

    receiver: Value
    name: str


class Super(msgspec.Struct, frozen=True):
    after: Class | None
    """None for `object` itself."""
    receiver: Value
    is_torchs: bool = False
    """Whether it stands for `nn.Module`, whatever `after` is."""


class Arguments(msgspec.Struct):
    positional: list[Value] = msgspec.field(default_factory=list)
    keywords: dict[str | Spread, Value] = msgspec.field(default_factory=dict)
    sources: dict[int, ast.expr] = msgspec.field(default_factory=dict)
    """The expression at the call site, by the `id` of its value."""

    @property
    def values(self) -> list[Value]:
        return [*self.positional, *self.keywords.values()]

    def with_positional(self, *positional: Value) -> Arguments:
        return Arguments(list(positional), self.keywords, self.sources)


class Partial(msgspec.Struct, frozen=True, eq=False):
    function: Value
    arguments: Arguments
    is_unique: bool = False
    """As for an `Instance`."""


def items_of(holder: Cell | tuple[Value, ...]) -> tuple[Value, ...]:
    items = holder if isinstance(holder, tuple) else holder.slots.get(ITEMS, ())
    assert isinstance(items, tuple)
    return items


def is_definite(items: tuple[Value, ...] | list[Value]) -> bool:
    return not any(isinstance(item, Sometimes) for item in items)
