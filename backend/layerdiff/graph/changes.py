"""What differs between two revisions."""

from enum import StrEnum

from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import FORMAT, Note, Record, Span
from layerdiff.graph.weights import WeightsChange


class Status(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    MODIFIED = "modified"
    INPUTS = "inputs"
    UNRESOLVED = "unresolved"


class Reason(StrEnum):
    ARGUMENTS = "arguments"
    TYPE = "type"
    EXPRESSION = "expression"
    CONDITION = "condition"
    HELPER = "helper"
    DEFAULT = "default"
    DECLARATION = "declaration"
    INPUTS = "inputs"


class ModelStatus(StrEnum):
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    ADDED = "added"
    REMOVED = "removed"
    RENAMED = "renamed"
    INCOMPLETE = "incomplete"
    AFFECTED = "affected"


class Field(Record, frozen=True):
    """An old and a new value as source text. None means that the side has no such field."""

    name: str
    before: str | None
    after: str | None


class NodePair(Record, frozen=True):
    before: str | None
    after: str | None


class Change(Record, frozen=True, kw_only=True):
    status: Status
    reasons: list[Reason]
    kind: Kind
    path: str | None
    type: str
    title: str
    within: str | None = None
    """The path of the module whose `forward` makes the call, unless that is the model itself."""
    places: list[str] = []
    """If a loop repeats it: each copy's `path`, or for an operation each copy's `within`."""
    message: str
    """What happened, for people, such as `Execution condition changed`."""
    fields: list[Field]
    """An unresolved edit has one field, `source`, which may run over several lines."""
    before: Span | None
    after: Span | None
    nodes: list[NodePair]
    """Empty when no card stands for the edit."""
    matched_by_place: bool = False
    reached: bool | None = None
    """Whether the call in the model's `weights` builds or runs it. None if that is not known."""
    through_call: bool = False
    """Whether the class as written is unchanged here, and only the call in `weights` shows it."""


class ModelReview(Record, frozen=True, kw_only=True):
    target: str
    status: ModelStatus
    renamed_from: str | None = None
    edited: bool = False
    """Whether the class itself was edited, rather than something that it depends on."""
    complete: bool
    changes: list[Change] = []
    weights: WeightsChange | None = None
    """None if no call that builds the model was found."""
    built_in: list[str] = []
    """For a model with no call: the reviewed models whose complete weights hold an instance."""
    notes: list[Note] = []
    """The limits of this model's coverage."""


class ChangedFile(Record, frozen=True):
    """A file and its blob id on each side, None where it is absent."""

    path: str
    before: str | None
    after: str | None


class Review(Record, frozen=True, kw_only=True):
    format: int = FORMAT
    base: str
    head: str
    models: list[ModelReview]
    files: list[ChangedFile]
    notes: list[Note]
    """Remarks on the repository that concern no one model."""
