"""What the recorder saw, before it is classified.

The recorder may run in a Python that has torch and none of Layerdiff's dependencies, so these are
plain dataclasses.
"""

from dataclasses import dataclass, field
from typing import Literal

MAX_STEPS = 40_000
"""Some twenty times a 7B transformer. It leaves room below a file's limit for list frames."""

Place = tuple[str, int, int, int, int]
"""The fields of a span."""

Fault = Literal["target", "inputs", "model"]
"""What has to change for there to be a recording."""


@dataclass(slots=True)
class Slot:
    """A tensor, without its values."""

    name: str
    shape: list[int]
    dtype: str


@dataclass(slots=True)
class Operand:
    slot: Slot
    """Named by its argument path, which starts with a number if it was passed by position."""
    sources: list[tuple[int, str]]
    """Steps and their ports: what made the tensor, and what wrote to its memory since.

    A frame's has none, as edges join cards.
    """


@dataclass(slots=True)
class Raised:
    type: str
    message: str
    place: Place


@dataclass(slots=True)
class Step:
    """A future node."""

    id: int
    parent: int | None
    kind: str
    type: str
    place: Place
    name: str = ""
    path: str | None = None
    aliases: list[str] = field(default_factory=list)
    call_place: Place | None = None
    instance: int | None = None
    """Equal for the calls of one module."""
    definition: str | None = None
    function: str | None = None
    """The torch function that an operation was written as."""
    arguments: dict[str, str] = field(default_factory=dict)
    operands: list[Operand] = field(default_factory=list)
    outputs: list[Slot] = field(default_factory=list)
    operators: list[str] = field(default_factory=list)
    parameters: int | None = None
    flops: int = 0
    activation_bytes: int = 0
    status: str = "ran"
    error: Raised | None = None


@dataclass(slots=True)
class Registered:
    """A module at one of its paths."""

    path: str
    type: str
    parameters: int
    list_place: Place | None
    """Its declaration, if it is a list of modules."""


@dataclass(slots=True)
class Holdings:
    """The model's weights after the call."""

    modules: list[Registered]
    state: dict[str, list[int]]
    tied: list[list[str]]
    doubts: list[str]


@dataclass(slots=True)
class Recording:
    steps: list[Step]
    """The root first, a frame before what it holds, a card after those that feed it."""
    holdings: Holdings
    notes: list[tuple[Place, str]]
    failed_step: int | None
    inputs: str
    devices: list[str]
    training: bool
    gradients: bool
    torch: str
    python: str
    sources: dict[str, str]
    libraries: dict[str, str]


@dataclass(slots=True)
class Outcome:
    """What the recorder's process answers: a recording, or why there is none."""

    recording: Recording | None = None
    problem: str = ""
    fault: Fault = "model"
