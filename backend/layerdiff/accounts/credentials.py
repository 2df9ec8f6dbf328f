"""Sessions and API tokens: random secrets, of which only a digest is stored."""

import hashlib
import secrets

from sqlalchemy import select
from sqlalchemy.orm import Session

from layerdiff.portal.callers import Caller
from layerdiff.store.columns import now
from layerdiff.store.tables.accounts import CredentialKind, CredentialRow, MembershipRow, UserRow
from layerdiff.store.tables.projects import ProjectRow

SESSION_COOKIE = "layerdiff_session"


def issue(session: Session, user: UserRow, kind: CredentialKind) -> str:
    secret = f"layerdiff_{secrets.token_urlsafe(32)}"
    session.add(CredentialRow(user_id=user.id, kind=kind, digest=digest_of(secret)))
    return secret


def identify(session: Session, kind: CredentialKind, secret: str) -> Caller:
    found = session.scalar(select(CredentialRow).filter_by(kind=kind, digest=digest_of(secret)))
    if found is None or (found.expires_at and found.expires_at <= now()):
        return Caller(refusal=f"this {kind} is unknown, revoked or expired")
    user = session.get_one(UserRow, found.user_id)
    roles = session.execute(
        select(ProjectRow.name, MembershipRow.role).join(MembershipRow).filter_by(user_id=user.id)
    )
    return Caller(
        name=user.name,
        user_id=user.id,
        is_admin=user.is_admin,
        roles=dict(roles.all()),
        session_id=found.id if kind is CredentialKind.SESSION else None,
    )


def digest_of(secret: str) -> str:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
