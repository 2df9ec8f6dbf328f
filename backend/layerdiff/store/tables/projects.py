"""Projects, and the hosts that they may come from."""

from datetime import datetime

from sqlalchemy import false
from sqlalchemy.orm import Mapped, mapped_column

from layerdiff.forges.addresses import ForgeKind
from layerdiff.store.columns import Created, Id, Row


class ProjectRow(Row):
    """Has either a `folder`, or an `origin` and a `path`."""

    __tablename__ = "projects"

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[Created]
    folder: Mapped[str | None]
    """The top of a repository on the server's disk."""
    origin: Mapped[str | None]
    """Such as `https://github.com`."""
    path: Mapped[str | None]
    """On that host, such as `owner/name`."""
    sealed_token: Mapped[str | None]
    """The forge credential, encrypted."""
    tips: Mapped[str | None]
    """A digest of its branches and tags at the last good refresh. A mirror with another is old."""
    fetched_at: Mapped[datetime | None]
    """Of the last good refresh."""
    problem: Mapped[str | None]
    """Why the last refresh failed."""
    runs_captures: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Whether the capture service may run its code."""


class ForgeHostRow(Row):
    __tablename__ = "forge_hosts"

    origin: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[ForgeKind]
