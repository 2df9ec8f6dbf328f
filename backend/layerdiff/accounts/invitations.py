"""Invitations to the portal or to one project."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from layerdiff.accounts.links import make_link, spend, withdraw
from layerdiff.accounts.members import raise_role
from layerdiff.accounts.people import account_at, add_person
from layerdiff.accounts.spelling import check_email
from layerdiff.portal.refusals import Conflict, Forbidden, NotFound
from layerdiff.portal.registry import find_project
from layerdiff.store.columns import now
from layerdiff.store.tables.accounts import AccountLinkRow, LinkKind, UserRow


def invite(
    session: Session, author_id: str, email: str, project: str | None, **grants: object
) -> tuple[AccountLinkRow, str]:
    """It replaces an earlier invitation of this address to the same place."""
    email = check_email(email)
    if account_at(session, email):
        advice = "; add it as a member" if project else ""
        raise Conflict(f"{email} already has an account{advice}")
    project_id = None if project is None else find_project(session, project).id
    withdraw(session, kind=LinkKind.INVITATION, email=email, project_id=project_id)
    return make_link(
        session,
        LinkKind.INVITATION,
        email=email,
        author_id=author_id,
        project_id=project_id,
        **grants,
    )


def open_invitations(session: Session, **columns: object) -> list[AccountLinkRow]:
    matching = select(AccountLinkRow).filter_by(kind=LinkKind.INVITATION, **columns)
    current = matching.where(AccountLinkRow.expires_at > now())
    return list(session.scalars(current.order_by(AccountLinkRow.created_at, AccountLinkRow.id)))


def within(session: Session, project: str | None) -> dict[str, object]:
    """The columns that select a project's invitations. With no project, they select all."""
    return {} if project is None else {"project_id": find_project(session, project).id}


def revoke_invitation(session: Session, link_id: str, project: str | None) -> None:
    if not withdraw(session, kind=LinkKind.INVITATION, id=link_id, **within(session, project)):
        raise NotFound("there is no such invitation; it may have been used or revoked")


def add_invited(
    session: Session, invitation: AccountLinkRow, name: str, **columns: object
) -> UserRow:
    """Always a new account, so that an invitation never opens one that exists."""
    author = session.scalar(select(UserRow.email).filter_by(id=invitation.author_id))
    return add_person(session, invitation.email or "", name, invited_by=author, **columns)


def redeem(session: Session, invitation: AccountLinkRow, user: UserRow) -> None:
    """It only ever adds to what an account may do."""
    if user.email != invitation.email:
        raise Forbidden(f"this invitation is for {invitation.email}, and you are {user.email}")
    spend(session, invitation)
    if invitation.makes_admin:
        user.is_admin = True
    if invitation.project_id and invitation.role:
        raise_role(session, user, invitation.project_id, invitation.role)
