"""People, what they may do, and how they prove who they are."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint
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


class LinkKind(StrEnum):
    """What a one-time link does."""

    SET_UP = "set-up"
    """Makes the first admin."""
    INVITATION = "invitation"
    """Makes an account, or gives a role to one."""
    PASSWORD_RESET = "password reset"
    """Sets an account's password."""


class UserRow(Row):
    __tablename__ = "users"

    id: Mapped[Id]
    email: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    is_admin: Mapped[bool] = mapped_column(default=False)
    is_disabled: Mapped[bool] = mapped_column(default=False)
    owns_email: Mapped[bool] = mapped_column(default=False)
    """False for an invited account: no mail is sent, so anyone may have opened the link."""
    invited_by: Mapped[str | None]
    """An address, which outlives its account."""
    password_hash: Mapped[str | None]
    created_at: Mapped[Created]
    signed_in_at: Mapped[datetime | None]


class IdentityRow(Row):
    """An account's identity at a provider of single sign-on."""

    __tablename__ = "identities"
    __table_args__ = (UniqueConstraint("user_id", "issuer"),)

    issuer: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))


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
    name: Mapped[str] = mapped_column(default="")
    is_read_only: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]
    expires_at: Mapped[datetime | None]
    used_at: Mapped[datetime | None]


class AccountLinkRow(Row):
    """A one-time link. Using or revoking it deletes it."""

    __tablename__ = "account_links"

    id: Mapped[Id]
    kind: Mapped[LinkKind]
    digest: Mapped[str] = mapped_column(unique=True)
    """Of the secret, which is not kept."""
    email: Mapped[str | None] = mapped_column(index=True)
    """Whom it is for. Null for set-up."""
    author_id: Mapped[str | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    """Null if a command made it."""
    makes_admin: Mapped[bool] = mapped_column(default=False)
    project_id: Mapped[str | None] = mapped_column(ForeignKey("projects.id", ondelete="CASCADE"))
    role: Mapped[Role | None]
    created_at: Mapped[Created]
    expires_at: Mapped[datetime]
