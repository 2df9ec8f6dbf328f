"""Sessions and API tokens: random secrets, of which only a digest is stored."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from layerdiff.portal.callers import Caller
from layerdiff.store.columns import now
from layerdiff.store.tables.accounts import (
    AccountLinkRow,
    CredentialKind,
    CredentialRow,
    MembershipRow,
    Role,
    UserRow,
)
from layerdiff.store.tables.projects import ProjectRow

SESSION_COOKIE = "layerdiff_session"

# Long enough for its owner to see why a script has stopped.
_EXPIRED_TOKENS_STAY = timedelta(days=30)


def issue(session: Session, user: UserRow, kind: CredentialKind, **columns: object) -> str:
    secret = f"layerdiff_{secrets.token_urlsafe(32)}"
    session.add(CredentialRow(user_id=user.id, kind=kind, digest=digest_of(secret), **columns))
    return secret


def find_credential(session: Session, secret: str) -> CredentialRow | None:
    return session.scalar(select(CredentialRow).filter_by(digest=digest_of(secret)))


def identify(session: Session, kind: CredentialKind, secret: str) -> Caller:
    return caller_with(session, kind, find_credential(session, secret))


def caller_with(session: Session, kind: CredentialKind, found: CredentialRow | None) -> Caller:
    stranger = Caller(refusal=f"this {kind} is unknown, revoked or expired")
    if found is None or found.kind is not kind or (found.expires_at and found.expires_at <= now()):
        return stranger
    user = session.get(UserRow, found.user_id)
    if user is None or user.is_disabled:
        return stranger
    memberships = select(ProjectRow.name, MembershipRow.role).join(MembershipRow)
    roles = dict(session.execute(memberships.filter_by(user_id=user.id)).all())
    if found.is_read_only:
        readable = session.scalars(select(ProjectRow.name)) if user.is_admin else roles
        roles = dict.fromkeys(readable, Role.VIEWER)
    return Caller(
        name=user.name,
        user_id=user.id,
        is_admin=user.is_admin and not found.is_read_only,
        roles=roles,
        session_id=found.id if kind is CredentialKind.SESSION else None,
        is_read_only=found.is_read_only,
    )


def open_session(session: Session, user: UserRow, lifetime: timedelta) -> str:
    prune(session)
    user.signed_in_at = now()
    return issue(session, user, CredentialKind.SESSION, expires_at=now() + lifetime)


def revoke(session: Session, /, **columns: object) -> int:
    """Deletes the credentials with these values, and counts them."""
    matching = delete(CredentialRow).filter_by(**columns)
    return len(session.scalars(matching.returning(CredentialRow.id)).all())


def prune(session: Session) -> None:
    """Done at each sign-in, which is what adds most rows."""
    for kind, grace in (
        (CredentialKind.SESSION, timedelta()),
        (CredentialKind.TOKEN, _EXPIRED_TOKENS_STAY),
    ):
        of_kind = delete(CredentialRow).filter_by(kind=kind)
        session.execute(of_kind.where(CredentialRow.expires_at <= now() - grace))
    session.execute(delete(AccountLinkRow).where(AccountLinkRow.expires_at <= now()))


def digest_of(secret: str) -> str:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
