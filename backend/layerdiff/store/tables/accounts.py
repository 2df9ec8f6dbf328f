"""People, what they may do, and how they prove who they are."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from layerdiff.store.columns import Created, Id, Row


class Role(StrEnum):
    """What a member may do in one project. Each role includes those before it."""

    VIEWER = "viewer"
    """Reads models, reviews and pull requests."""
    EDITOR = "editor"
    """Also follows models, saves arrangements, refreshes and shares links."""
    ADMIN = "admin"
    """Also changes the project's settings and members, and removes it."""

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class CredentialKind(StrEnum):
    SESSION = "session"
    TOKEN = "token"


class UserRow(Row):
    __tablename__ = "users"

    id: Mapped[Id]
    email: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    is_admin: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]


class MembershipRow(Row):
    __tablename__ = "memberships"

    user_id: Mapped[str] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), primary_key=True
    )
    project_id: Mapped[str] = mapped_column(
        ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    role: Mapped[Role]


class CredentialRow(Row):
    __tablename__ = "credentials"

    id: Mapped[Id]
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    kind: Mapped[CredentialKind]
    digest: Mapped[str] = mapped_column(unique=True)
    """Of the secret, which is not kept."""
    created_at: Mapped[Created]
    expires_at: Mapped[datetime | None]
