"""Accounts, and what an admin of the portal may do to them."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from layerdiff.accounts.credentials import revoke
from layerdiff.accounts.links import make_link, withdraw, withdraw_beyond_rights, withdraw_resets
from layerdiff.accounts.spelling import check_email, check_name
from layerdiff.portal.refusals import Conflict, NotFound
from layerdiff.store.tables.accounts import LinkKind, UserRow

ADMINS = select(UserRow).filter_by(is_admin=True, is_disabled=False).order_by(UserRow.id)


def has_admin(session: Session) -> bool:
    return session.scalar(ADMINS.limit(1)) is not None


def account_at(session: Session, email: str | None) -> UserRow | None:
    """The address is in its stored form."""
    return session.scalar(select(UserRow).filter_by(email=email))


def find_person(session: Session, email: str) -> UserRow:
    email = check_email(email)
    if user := account_at(session, email):
        return user
    raise NotFound(f"{email} has no account")


def add_person(session: Session, email: str, name: str, **columns: object) -> UserRow:
    email = check_email(email)
    user = UserRow(email=email, name=check_name(name), **columns)
    session.add(user)
    try:
        session.flush()
    except IntegrityError:
        raise Conflict(f"{email} already has an account; sign in to it") from None
    return user


def rename(session: Session, user_id: str, name: str) -> UserRow:
    user = session.get_one(UserRow, user_id)
    user.name = check_name(name)
    return user


def set_admin(session: Session, email: str, is_admin: bool) -> UserRow:
    with _keeping_an_admin(session):
        user = find_person(session, email)
        user.is_admin = is_admin
    withdraw_beyond_rights(session, user)
    return user


def set_disabled(session: Session, email: str, is_disabled: bool) -> UserRow:
    """Its sessions, tokens and links are gone for good: one of them may be the reason."""
    with _keeping_an_admin(session):
        user = find_person(session, email)
        user.is_disabled = is_disabled
    if is_disabled:
        revoke(session, user_id=user.id)
        withdraw(session, email=user.email)
        withdraw_beyond_rights(session, user)
    return user


def remove_person(session: Session, email: str) -> None:
    with _keeping_an_admin(session):
        user = find_person(session, email)
        session.delete(user)
    withdraw(session, email=user.email)


def offer_reset(session: Session, email: str, author_id: str | None) -> str:
    """The path of a link, which replaces any earlier one."""
    user = find_person(session, email)
    if user.is_disabled:
        raise Conflict(f"the account of {user.email} is disabled; enable it first")
    withdraw_resets(session, user)
    return make_link(session, LinkKind.PASSWORD_RESET, email=user.email, author_id=author_id)[1]


@contextmanager
def _keeping_an_admin(session: Session) -> Iterator[None]:
    # A write that changes nothing locks on both databases, so two admins who demote each other
    # take turns.
    admins = ADMINS.with_only_columns(UserRow.id).with_for_update()
    session.execute(update(UserRow).where(UserRow.id.in_(admins)).values(is_admin=UserRow.is_admin))
    had_admin = has_admin(session)
    yield
    if had_admin and not has_admin(session):
        raise Conflict("this is the portal's last admin; make someone else an admin first")
