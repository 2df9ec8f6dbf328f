"""The ways in that use a password. None hashes inside a transaction, which would hold up others."""

from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import update
from sqlalchemy.orm import Session

from layerdiff.accounts.credentials import open_session, prune, revoke
from layerdiff.accounts.invitations import add_invited, redeem
from layerdiff.accounts.links import (
    DeadLink,
    find_link,
    make_link,
    spend,
    withdraw,
    withdraw_resets,
)
from layerdiff.accounts.passwords import hash_password, matches
from layerdiff.accounts.people import account_at, add_person, has_admin
from layerdiff.accounts.spelling import read_email
from layerdiff.errors import Refusal
from layerdiff.portal.portal import Portal
from layerdiff.portal.refusals import Forbidden
from layerdiff.store.tables.accounts import CredentialKind, LinkKind, UserRow

_NO_MATCH = "the e-mail address or the password is wrong"


class WrongPassword(Refusal):
    code = "WRONG_PASSWORD"


@dataclass(frozen=True)
class Entry:
    """A session that has just begun."""

    user: UserRow
    lifetime: timedelta
    secret: str = field(repr=False)


def enter(session: Session, portal: Portal, user: UserRow) -> Entry:
    if user.is_disabled:
        raise Forbidden("this account is disabled; ask an admin of the portal")
    lifetime = timedelta(days=portal.settings.session_days)
    return Entry(user, lifetime, open_session(session, user, lifetime))


def offer_set_up(session: Session) -> str | None:
    """The path of a link, unless there is an admin. Links from other processes stay good."""
    prune(session)
    return None if has_admin(session) else make_link(session, LinkKind.SET_UP)[1]


async def set_up(portal: Portal, secret: str, email: str, name: str, password: str) -> Entry:
    link = await portal.store.run(find_link, secret, LinkKind.SET_UP)
    hashed = await hash_password(password)

    def work(session: Session) -> Entry:
        # All are spent at once, so that two different links cannot both win.
        if link.id not in withdraw(session, kind=LinkKind.SET_UP) or has_admin(session):
            raise DeadLink
        user = add_person(
            session, email, name, password_hash=hashed, is_admin=True, owns_email=True
        )
        return enter(session, portal, user)

    return await portal.store.run(work)


async def sign_in(portal: Portal, email: str, password: str) -> Entry:
    user = await portal.store.run(account_at, read_email(email))
    if not await matches(user.password_hash if user else None, password) or user is None:
        raise WrongPassword(_NO_MATCH)
    return await portal.store.run(
        lambda session: enter(session, portal, _hold_unchanged(session, user))
    )


async def join(portal: Portal, secret: str, name: str, password: str) -> Entry:
    link = await portal.store.run(find_link, secret, LinkKind.INVITATION)
    hashed = await hash_password(password)

    def work(session: Session) -> Entry:
        user = add_invited(session, link, name, password_hash=hashed)
        redeem(session, link, user)
        return enter(session, portal, user)

    return await portal.store.run(work)


async def reset_password(portal: Portal, secret: str, password: str) -> Entry:
    link = await portal.store.run(find_link, secret, LinkKind.PASSWORD_RESET)
    hashed = await hash_password(password)

    def work(session: Session) -> Entry:
        spend(session, link)
        if (user := account_at(session, link.email)) is None:
            raise DeadLink
        return _replace_password(session, portal, user, hashed)

    return await portal.store.run(work)


async def change_password(portal: Portal, user_id: str, current: str, password: str) -> Entry:
    user = await portal.store.run(lambda session: session.get_one(UserRow, user_id))
    if user.password_hash is None:
        raise Forbidden("this account uses single sign-on; an admin's reset link adds a password")
    if not await matches(user.password_hash, current):
        raise WrongPassword("the current password is wrong")
    hashed = await hash_password(password)
    return await portal.store.run(
        lambda session: _replace_password(session, portal, _hold_unchanged(session, user), hashed)
    )


def _hold_unchanged(session: Session, user: UserRow) -> UserRow:
    """Locks the account. Its password may have been changed while the old one was checked."""
    same = update(UserRow).filter_by(id=user.id, password_hash=user.password_hash)
    if not session.scalar(same.values(password_hash=user.password_hash).returning(UserRow.id)):
        raise WrongPassword(_NO_MATCH)
    return session.get_one(UserRow, user.id)


def _replace_password(session: Session, portal: Portal, user: UserRow, hashed: str) -> Entry:
    user.password_hash = hashed
    session.flush()
    revoke(session, user_id=user.id, kind=CredentialKind.SESSION)
    withdraw_resets(session, user)
    return enter(session, portal, user)
