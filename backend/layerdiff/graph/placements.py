"""Where the changes of a review lie on a capture."""

from enum import StrEnum

from layerdiff.graph.diagram import Diagram
from layerdiff.graph.records import Record


class ReviewSide(StrEnum):
    """One of the two revisions of a review."""

    BEFORE = "before"
    """The base."""
    AFTER = "after"
    """The head."""


class Obstacle(StrEnum):
    """Why a change is not located in a capture."""

    OTHER_SNAPSHOT = "other_snapshot"
    """The capture is of neither side, or of files that both sides share."""
    OTHER_MODEL = "other_model"
    """The capture holds no call of the reviewed class."""
    OTHER_SIDE = "other_side"
    """It is an addition and the capture is of the old side, or the reverse."""
    OTHER_CALL = "other_call"
    """It follows from the review's call, and the captured model was not proven to share it."""
    OTHER_DECLARATION = "other_declaration"
    """The module at its path was made by another declaration, as in another branch."""
    SHARED = "shared"
    """The module or tensor is registered at several paths."""
    AMBIGUOUS = "ambiguous"
    """It concerns only some of the calls or declarations that look alike in the capture."""
    UNPROVEN = "unproven"
    """Its line was not edited, and ran where the source graph does not reach, as in a subclass."""
    UNOBSERVED = "unobserved"
    """The capture recorded no call of it."""
    NO_CARD = "no_card"
    """Nothing in a capture stands for it, as for a plain attribute or a statement."""


class Placement(Record, frozen=True, kw_only=True):
    """One change on a capture."""

    nodes: list[str] = []
    """The ids of the captured nodes that it lies on. Empty if it is not located."""
    obstacle: Obstacle | None = None
    """Why it is not located, or, if it has nodes, why some others were left out."""
    explanation: str = ""
    """The obstacle in one sentence."""


class PlacedReview(Record, frozen=True, kw_only=True):
    """One model's changes on a capture, which stays as it was recorded."""

    side: ReviewSide | None
    """The only side that has every file of the capture's `sources`. Null if none or both do."""
    explanation: str
    """Which side the capture is of, or why it is of neither, in one sentence."""
    placements: list[Placement]
    """One for each of the model's changes, in their order."""
    sources: dict[str, str]
    """The capture's own: each file of the project that it loaded, with its git blob id."""
    diagram: Diagram
    """The capture's own diagram, with a status on the tiles that changes lie on."""
