"""What differs between two captures."""

from enum import StrEnum

from layerdiff.graph.captures import Run
from layerdiff.graph.changes import Field, Status
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import FORMAT, Record, Span
from layerdiff.graph.weights import Count


class Aspect(StrEnum):
    """What it is about a call that differs."""

    CALL = "call"
    """Only one capture has it."""
    UNREACHED = "unreached"
    """The other capture's call ended early, so it might have run there too."""
    CLASS = "class"
    """Another class is registered at its path."""
    ENTRY = "entry"
    """Another entry of its list ran in its place."""
    TIES = "ties"
    """Which other weights are the same tensors as its own."""
    ARGUMENTS = "arguments"
    """A layer's settings, or an operation's arguments that are not tensors."""
    STATUS = "status"
    """How it ended."""
    CONNECTIONS = "connections"
    """Which calls it takes its tensors from."""
    DTYPE = "dtype"
    """The dtype of a tensor that it gives."""
    SHAPE = "shape"
    """The shape of a tensor that it gives, or how many it gives."""


class ComparedCall(Record, frozen=True, kw_only=True):
    """A node and its counterpart."""

    before: str | None
    """Its id in the first capture. Null if only the second has it."""
    after: str | None
    """Its id in the second capture. Null if only the first has it."""
    kind: Kind
    """As on its node."""
    title: str
    """As on its node."""
    path: str | None
    """Its registered path. Null for an operation."""
    within: str | None
    """The path of the module whose call holds it, unless that is the model itself."""
    span: Span
    """Where it is called, in the second capture if that has it."""
    fields: list[Field]
    """Its old and new values."""


class Difference(Record, frozen=True, kw_only=True):
    """One way in which calls differ, with all the calls that differ so."""

    status: Status
    """`inputs` if the calls differ only in what they are given, and in what follows from that."""
    aspects: list[Aspect]
    """What differs."""
    title: str
    """What it is about, such as `blocks.*.fc` or `Shapes`."""
    message: str
    """What happened, for people."""
    fields: list[Field]
    """The old and new values that its calls share."""
    calls: list[ComparedCall]
    """In the order in which they ran. A frame that only one side has stands for all it holds."""


class CaptureTotals(Record, frozen=True, kw_only=True):
    """One side of a comparison, in sum."""

    target: str
    """The call or the class that was captured."""
    run: Run
    """How the call was made."""
    complete: bool
    """False if the recording misses something."""
    parameters: Count
    """Each shared tensor counts once."""
    flops: Count
    """Of the whole call."""
    activation_bytes: Count
    """The size of all the new tensors that the call made."""


class CaptureComparison(Record, frozen=True, kw_only=True):
    """Two captures, compared call by call."""

    format: int = FORMAT
    """The version of the JSON document with the same fields."""
    before: CaptureTotals
    """The first capture."""
    after: CaptureTotals
    """The second capture."""
    conditions: list[Field]
    """Which of `model`, `inputs`, `mode`, `gradients`, `device` and `torch` differ."""
    differences: list[Difference]
    """In the order of the call, with shapes and dtypes that are only passed on last."""
