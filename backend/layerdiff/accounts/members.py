"""Who has which role in a project."""

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from layerdiff.accounts.links import withdraw, withdraw_beyond_rights
from layerdiff.accounts.people import find_person
from layerdiff.portal.refusals import Conflict, NotFound
from layerdiff.portal.registry import find_project
from layerdiff.store.tables.accounts import MembershipRow, Role, UserRow


def list_members(session: Session, project: str) -> list[tuple[UserRow, Role]]:
    members = select(UserRow, MembershipRow.role).join(MembershipRow)
    found = session.execute(members.filter_by(project_id=find_project(session, project).id))
    # Sorted here, as the two databases order punctuation differently.
    return sorted(((user, role) for user, role in found), key=lambda member: member[0].email)


def set_member(session: Session, project: str, email: str, role: Role) -> UserRow:
    user, project_id = find_person(session, email), find_project(session, project).id
    _store_role(session, user, project_id, role)
    _settle_links(session, user, project_id)
    return user


def remove_member(session: Session, project: str, email: str) -> None:
    user, project_id = find_person(session, email), find_project(session, project).id
    membership = delete(MembershipRow).filter_by(user_id=user.id, project_id=project_id)
    if not session.scalar(membership.returning(MembershipRow.user_id)):
        raise NotFound(f"{user.email} is not a member of {project}")
    _settle_links(session, user, project_id)


def raise_role(session: Session, user: UserRow, project_id: str, role: Role) -> None:
    held = session.get(MembershipRow, (user.id, project_id))
    if held is None or not held.role.includes(role):
        _store_role(session, user, project_id, role)


def _store_role(session: Session, user: UserRow, project_id: str, role: Role) -> None:
    session.merge(MembershipRow(user_id=user.id, project_id=project_id, role=role))
    try:
        session.flush()
    except IntegrityError:
        raise Conflict("someone else has just changed this member; try again") from None


def _settle_links(session: Session, user: UserRow, project_id: str) -> None:
    """An older invitation must not undo what was just decided."""
    withdraw(session, email=user.email, project_id=project_id)
    withdraw_beyond_rights(session, user)
