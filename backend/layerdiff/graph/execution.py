"""What a captured node did, beside what a source graph could say of it."""

from enum import StrEnum

from layerdiff.graph.records import Record, Span
from layerdiff.graph.shapes import Port
from layerdiff.graph.weights import Count


class ExecutionStatus(StrEnum):
    """How a recorded call ended."""

    RAN = "ran"
    """It returned."""
    FAILED = "failed"
    """It raised, and its `error` says what."""
    INTERRUPTED = "interrupted"
    """A call inside it failed, or the recording reached its limit, so it never returned."""


class Failure(Record, frozen=True):
    """An exception."""

    type: str
    """Its class, such as `RuntimeError`."""
    message: str
    """Its text, shortened, and without the contents of printed tensors."""
    span: Span
    """The model's own line that raised it, or that called torch."""

    def __str__(self) -> str:
        return f"{self.type}: {self.message}" if self.message else self.type


class Execution(Record, frozen=True, kw_only=True):
    """One recorded call."""

    status: ExecutionStatus
    """How it ended."""
    error: Failure | None = None
    """Set if it failed. The model may have caught it and gone on."""
    operands: list[Port] = []
    """The tensor at each incoming port, in port order, named by its full argument path."""
    operators: list[str] = []
    """The ATen operators that a card ran, each once, in order."""
    flops: Count = 0
    """Of matrix products, convolutions, attention and recurrent layers. A frame has the sum."""
    activation_bytes: Count = 0
    """The size of the new tensors that a card gives, so none for a view. A frame has the sum."""
    definition: str | None = None
    """The class of a module that is not torch's, as a target, such as `model.py:Block`."""
    aliases: list[str] = []
    """The other paths at which the same module, parameter or buffer is registered."""
    call: int = 1
    """Which call of its module this is, from 1."""
    calls: int = 1
    """How often its module was called."""
