"""Both revisions of a model in one picture, so that every view shares one layout."""

from layerdiff.graph.changes import ModelReview, Status
from layerdiff.graph.nodes import Node
from layerdiff.graph.records import Record


class Tile(Record, frozen=True, kw_only=True):
    """A node and its counterpart. At least one side is present."""

    id: str
    parent: str | None
    before: Node | None
    after: Node | None
    status: Status | None = None
    """The tile's own status. A frame does not take on that of its children."""
    copies: int = 1
    """How many identical neighbours this tile stands for, itself included."""
    copy_of: str | None = None
    """In an unfolded diagram, the first of the identical neighbours that it belongs to."""


class Link(Record, frozen=True, kw_only=True):
    """An edge between tiles. A frame is an end only where it replaces a card."""

    source: str
    target: str
    source_port: str
    target_port: int
    """On the new side, if that has the link."""
    old_target_port: int | None = None
    """Set if a key that was added to or removed from the result has renumbered the port."""
    before: bool
    after: bool
    status: Status | None = None
    """Added, removed, or unresolved if it touches an unresolved tile."""


class Diagram(Record, frozen=True, kw_only=True):
    tiles: list[Tile]
    """The root first, a frame before what it holds, siblings in evaluation order."""
    links: list[Link]
    change_tiles: list[list[str]] = []
    """For each change of the model, its tiles. An edit that no card stands for has none."""
    unfolded: "Diagram | None" = None
    """The same with every copy, if there are any. A copy holds like tiles in the same order."""


class ModelDiff(Record, frozen=True, kw_only=True):
    model: ModelReview
    diagram: Diagram
    """Has no tiles if neither side could be read."""
