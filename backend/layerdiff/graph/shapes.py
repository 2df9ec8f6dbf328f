"""The shapes of the tensors that flow through a graph, for one set of inputs."""

from enum import StrEnum

from layerdiff.graph.records import Note, Record, Span
from layerdiff.graph.weights import Count


class Port(Record, frozen=True):
    """One tensor that a node gives."""

    name: str
    """`out`, or the part of the result that it is, such as `out[1]` or `out['logits']`."""
    shape: list[Count]
    """Empty for a scalar. In a capture, a ragged or symbolic size is -1."""
    dtype: str
    """As torch writes it, such as `torch.float32`."""


class ShapeOrigin(StrEnum):
    """How the shapes were found."""

    INFERRED = "inferred"
    """From the graph's own operations on the meta device. The model's code did not run."""
    CAPTURED = "captured"
    """From a recorded forward call."""


class Mismatch(Record, frozen=True):
    """The first operation that torch rejects for these inputs."""

    node: str
    """The id of its card."""
    message: str
    """The shapes that met, and torch's reason."""
    span: Span
    """Where it is called."""


class Shapes(Record, frozen=True, kw_only=True):
    """What the `outputs` of a graph's nodes rest on."""

    origin: ShapeOrigin
    """How they were found."""
    inputs: str
    """The argument list of the forward call, as it was given."""
    mismatch: Mismatch | None = None
    """Where the inputs do not fit. Nodes before it keep their shapes."""
    notes: list[Note] = []
    """Why some nodes have no shapes."""
