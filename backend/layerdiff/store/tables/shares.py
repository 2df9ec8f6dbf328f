"""Share links, with all that they show."""

from datetime import datetime

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from layerdiff.store.columns import Created, Id, Row, now
from layerdiff.store.tables.projects import ProjectRow


class ShareRow(Row):
    __tablename__ = "shares"

    id: Mapped[Id]
    project_id: Mapped[str] = mapped_column(
        ForeignKey("projects.id", ondelete="CASCADE"), index=True
    )
    project: Mapped[ProjectRow] = relationship(lazy="joined")
    title: Mapped[str]
    base: Mapped[str | None]
    """Null if it shows a graph."""
    head: Mapped[str]
    model: Mapped[str | None]
    call: Mapped[str | None]
    inputs: Mapped[str | None]
    view: Mapped[str]
    """The Canvas's query string, such as the open frames."""
    files: Mapped[list[str]] = mapped_column(JSON)
    author: Mapped[str]
    author_id: Mapped[str | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    """Null if it was made with no sign-in."""
    created_at: Mapped[Created]
    expires_at: Mapped[datetime]
    revoked_at: Mapped[datetime | None]

    @property
    def is_active(self) -> bool:
        return self.revoked_at is None and now() < self.expires_at


class SharePartRow(Row):
    """One answer that a guest may ask for, as it was when the link was made."""

    __tablename__ = "share_parts"

    share_id: Mapped[str] = mapped_column(
        ForeignKey("shares.id", ondelete="CASCADE"), primary_key=True
    )
    question: Mapped[str] = mapped_column(primary_key=True)
    answer: Mapped[bytes]
