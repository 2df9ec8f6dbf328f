"""One revision of one model, as a graph."""

from enum import StrEnum

from layerdiff.graph.execution import Execution
from layerdiff.graph.families import Family, Modifier
from layerdiff.graph.records import FORMAT, Note, Record, Span
from layerdiff.graph.shapes import Port, Shapes
from layerdiff.graph.weights import Count, Weights


class Kind(StrEnum):
    INPUT = "input"
    OUTPUT = "output"
    LAYER = "layer"
    """A call of a torch module."""
    MODULE = "module"
    """A frame around other nodes: the root, a class of the repository, or a container."""
    OPERATION = "operation"
    OPAQUE = "opaque"
    """A call whose inside cannot be proven."""
    PARAMETER = "parameter"
    BUFFER = "buffer"
    CONSTANT = "constant"
    """In a capture, a tensor that is not registered, and that no recorded operation made."""
    ATTRIBUTE = "attribute"
    """A plain value on `self`. Changes have this kind; nodes do not."""
    STATEMENT = "statement"
    """Source that no node stands for. Changes have this kind; nodes do not."""


class Node(Record, frozen=True, kw_only=True):
    id: str
    parent: str | None
    """The frame that holds it. Only the root has none."""
    kind: Kind
    path: str | None
    """Registered path: `""` for the root, None for an operation, `*` for an unknown index."""
    type: str
    title: str
    """The attribute name of a module or parameter, or the name of an operation."""
    family: Family
    modifier: Modifier | None = None
    arguments: dict[str, str] = {}
    """Every argument that is not a connection, omitted defaults included."""
    summary: str = ""
    """The arguments that differ from their defaults, short enough for a card."""
    guards: list[str] = []
    """The conditions around it inside its own module."""
    decided_guards: list[str] = []
    """Those of `guards` that constants decided, so that they certainly hold in this graph."""
    span: Span
    call_span: Span | None = None
    """Where a declared module is called. None if it never is."""
    repeat: str | None = None
    """How often it is built, as source text, when a loop of unknown length builds it."""
    assumed: bool = False
    """Whether its class is a constructor default, which a caller may override."""
    inputs: list[str] = []
    """The argument that each incoming port stands for, in port order."""
    calls: str | None = None
    """What an opaque card calls, such as `float → normalize`."""
    parameters: Count | None = None
    """How many parameters it holds, where the weights of a configured model are complete."""
    outputs: list[Port] = []
    """Each tensor that it gives. Empty unless shapes were asked for and could be found."""
    execution: Execution | None = None
    """What it did in a capture. None in a source graph."""


class Edge(Record, frozen=True):
    """One use of a tensor. Edges join cards, never frames."""

    source: str
    target: str
    source_port: str
    """`out`, or the part taken from it, such as `out[1]`."""
    target_port: int


class Graph(Record, frozen=True, kw_only=True):
    format: int = FORMAT
    target: str
    complete: bool
    nodes: list[Node]
    """A frame comes before what it holds, and siblings are in evaluation order."""
    edges: list[Edge]
    weights: Weights | None = None
    """None for a model as written."""
    shapes: Shapes | None = None
    """None unless shapes were asked for."""
    notes: list[Note]


class Model(Record, frozen=True):
    target: str
    name: str
    span: Span


class Factory(Record, frozen=True):
    """A public function that needs no arguments and, by what it returns, builds a model."""

    target: str
    """The call, such as `resnet.py:resnet50()`."""
    name: str
    """The name of the function."""
    span: Span
    """Its definition."""
    builds: str | None
    """The target of the class that it seems to return. Null if unknown, or one of several."""


class ModelList(Record, frozen=True, kw_only=True):
    format: int = FORMAT
    models: list[Model]
    notes: list[Note]
