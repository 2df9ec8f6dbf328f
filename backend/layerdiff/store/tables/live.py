"""Live graphs, their last good drawings and their histories."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from layerdiff.store.columns import Created, Id, Row


class LiveGraphRow(Row):
    __tablename__ = "live_graphs"
    __table_args__ = (UniqueConstraint("project_id", "branch", "model"),)

    id: Mapped[Id]
    project_id: Mapped[str] = mapped_column(ForeignKey("projects.id", ondelete="CASCADE"))
    model: Mapped[str]
    branch: Mapped[str]
    followed_by: Mapped[str]
    created_at: Mapped[Created]

    revision: Mapped[int] = mapped_column(default=1)
    revised_at: Mapped[Created]
    commit: Mapped[str]
    """The one that is drawn."""
    engine: Mapped[str]
    """The version of Layerdiff that drew it."""
    drawn_at: Mapped[Created]
    call: Mapped[str | None]
    """The target whose parameters are counted."""
    first_call: Mapped[str | None]
    """The first such target. It is tried at each commit, and another serves only if it fails."""
    parameters: Mapped[str | None]
    """In digits, as a count may pass 64 bits."""
    problem: Mapped[str | None]
    """Why the branch's tip is not the commit that is drawn."""

    tip: Mapped[str]
    """Where the branch was last seen."""
    has_branch: Mapped[bool] = mapped_column(default=True)
    unread_from: Mapped[int]
    unread_to: Mapped[int]
    """The history has yet to read the depths from `unread_from` down to, but not, this one."""
    is_history_cut: Mapped[bool]
    """Whether some commits lie beyond the history's limit."""

    arrangement_version: Mapped[int] = mapped_column(default=0)
    arranged_by: Mapped[str | None]
    arranged_at: Mapped[datetime | None]
    open: Mapped[str] = mapped_column(default="")
    unfold: Mapped[str] = mapped_column(default="")
    move: Mapped[str] = mapped_column(default="")


class LiveDrawingRow(Row):
    """All that a live graph's page shows, so that it needs no repository."""

    __tablename__ = "live_drawings"

    live_graph_id: Mapped[str] = mapped_column(
        ForeignKey("live_graphs.id", ondelete="CASCADE"), primary_key=True
    )
    graph: Mapped[bytes]
    """JSON: a `DrawnGraph`."""
    tile_ids: Mapped[bytes]
    """JSON: by the id of each node, the one that its tile keeps from revision to revision."""
    sources: Mapped[bytes]
    """MessagePack: by path, the content of each file that drawing it parsed."""


class EntryKind(StrEnum):
    """What an entry of a history says of its commit."""

    CHANGED = "changed"
    """The model changed."""
    UNRESOLVED = "unresolved"
    """Code that the model may use was edited, and no change was confirmed or ruled out."""
    ADDED = "added"
    """The model appeared under this name."""
    REMOVED = "removed"
    """The model was removed or renamed."""
    UNREADABLE = "unreadable"
    """The model could not be read or compared."""
    RESTORED = "restored"
    """The model can be read again, and is as it was before."""
    JUMP = "jump"
    """The branch was force-pushed, or moved too far at once. It spans the whole move."""


class LiveEntryRow(Row):
    __tablename__ = "live_entries"
    __table_args__ = (UniqueConstraint("live_graph_id", "head", "is_jump"),)

    id: Mapped[Id]
    live_graph_id: Mapped[str] = mapped_column(ForeignKey("live_graphs.id", ondelete="CASCADE"))
    head: Mapped[str]
    is_jump: Mapped[bool]
    depth: Mapped[int]
    """How many first parents lead from `head` to the end of its history."""
    kind: Mapped[EntryKind]
    revision: Mapped[int | None]
    """The one that it began, if it did."""
    finding: Mapped[bytes]
    """JSON: a `Finding`."""
