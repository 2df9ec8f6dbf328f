"""One-time links: set-up, invitations and password resets."""

import secrets
from datetime import timedelta

from sqlalchemy import delete, or_, select, update
from sqlalchemy.orm import Session

from layerdiff.accounts.credentials import digest_of
from layerdiff.errors import Refusal
from layerdiff.store.columns import now
from layerdiff.store.tables.accounts import AccountLinkRow, LinkKind, MembershipRow, Role, UserRow
from layerdiff.store.tables.shares import ShareRow

_PAGES = {
    LinkKind.SET_UP: "/set-up",
    LinkKind.INVITATION: "/invitation",
    LinkKind.PASSWORD_RESET: "/reset-password",
}
_LIFETIMES = {
    LinkKind.SET_UP: timedelta(days=1),
    LinkKind.INVITATION: timedelta(days=7),
    LinkKind.PASSWORD_RESET: timedelta(days=1),
}


class DeadLink(Refusal):
    code = "DEAD_LINK"

    def __init__(self) -> None:
        super().__init__("this link is unknown, used, revoked or expired; ask for a new one")


def make_link(session: Session, kind: LinkKind, **columns: object) -> tuple[AccountLinkRow, str]:
    """With its path. The secret is the fragment, which a browser sends to no server or proxy."""
    secret = secrets.token_urlsafe(32)
    expires_at = now() + _LIFETIMES[kind]
    link = AccountLinkRow(kind=kind, digest=digest_of(secret), expires_at=expires_at, **columns)
    session.add(link)
    session.flush()
    return link, f"{_PAGES[kind]}#{secret}"


def find_link(session: Session, secret: str, kind: LinkKind | None = None) -> AccountLinkRow:
    link = session.scalar(select(AccountLinkRow).filter_by(digest=digest_of(secret)))
    if link is None or link.expires_at <= now() or kind not in (None, link.kind):
        raise DeadLink
    return link


def spend(session: Session, link: AccountLinkRow) -> None:
    """Of two that race, one deletes the row and the other is refused."""
    if not withdraw(session, id=link.id):
        raise DeadLink


def withdraw(session: Session, **columns: object) -> list[str]:
    """Deletes the links with these values, and gives their ids."""
    matching = delete(AccountLinkRow).filter_by(**columns)
    return list(session.scalars(matching.returning(AccountLinkRow.id)))


def withdraw_resets(session: Session, user: UserRow) -> None:
    withdraw(session, kind=LinkKind.PASSWORD_RESET, email=user.email)


def withdraw_beyond_rights(session: Session, author: UserRow) -> None:
    """Else someone could keep a link, and use it to return after losing the role."""
    shares = (
        update(ShareRow).filter_by(author_id=author.id, revoked_at=None).values(revoked_at=now())
    )
    if author.is_disabled:
        withdraw(session, author_id=author.id)
        session.execute(shares)
    elif not author.is_admin:
        held = select(MembershipRow.project_id).filter_by(user_id=author.id)
        project = AccountLinkRow.project_id
        is_managed = project.in_(held.filter_by(role=Role.ADMIN))
        theirs = delete(AccountLinkRow).filter_by(author_id=author.id)
        session.execute(theirs.where(or_(project.is_(None), ~is_managed)))
        edited = held.where(MembershipRow.role != Role.VIEWER)
        session.execute(shares.where(ShareRow.project_id.not_in(edited)))
