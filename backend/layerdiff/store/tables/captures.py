"""Recorded forward calls."""

from sqlalchemy import JSON, BigInteger, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from layerdiff.store.columns import Created, Id, Row


class CaptureRow(Row):
    """What lists and searches need. It repeats parts of the file, which never changes."""

    __tablename__ = "captures"
    __table_args__ = (UniqueConstraint("project_id", "digest"),)

    id: Mapped[Id]
    project_id: Mapped[str] = mapped_column(ForeignKey("projects.id", ondelete="CASCADE"))
    digest: Mapped[str]
    """Of what the file means, however it was spelled."""
    target: Mapped[str]
    model: Mapped[str]
    """The root's `definition`, or the target if the root is one of torch's own modules."""
    inputs: Mapped[str]
    devices: Mapped[list[str]] = mapped_column(JSON)
    training: Mapped[bool]
    failed: Mapped[bool]
    parameters: Mapped[int] = mapped_column(BigInteger)
    flops: Mapped[int] = mapped_column(BigInteger)
    node_count: Mapped[int]
    size: Mapped[int]
    """Of the file, in bytes, before compression."""
    commit: Mapped[str | None]
    """Set if the capture service made it."""
    author: Mapped[str]
    author_id: Mapped[str | None] = mapped_column(ForeignKey("users.id", ondelete="SET NULL"))
    """Null if it was stored with no sign-in, or the account has been removed."""
    created_at: Mapped[Created]
    sources: Mapped[dict[str, str]] = mapped_column(JSON, deferred=True, deferred_raiseload=True)
    """Loaded only where it is asked for: a model may import thousands of files."""


class CaptureFileRow(Row):
    __tablename__ = "capture_files"

    capture_id: Mapped[str] = mapped_column(
        ForeignKey("captures.id", ondelete="CASCADE"), primary_key=True
    )
    content: Mapped[bytes]
