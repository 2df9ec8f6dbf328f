"""Invitations to the portal, and to one project."""

from typing import Annotated

import strawberry
from sqlalchemy.orm import Session

from layerdiff.accounts.invitations import invite, open_invitations, revoke_invitation, within
from layerdiff.api.context import Info
from layerdiff.api.fields.arguments import ProjectName
from layerdiff.api.fields.members import GivenRole
from layerdiff.api.fields.persons import AccountLink, Email, describe_link, own_id
from layerdiff.api.paging import After, First, page
from layerdiff.store.tables.accounts import Role

InvitationId = Annotated[str, strawberry.argument(description="The id of an invitation.")]


@strawberry.type(description="An invitation that has just been made.")
class NewInvitation:
    invitation: AccountLink = strawberry.field(description="As it is listed.")
    url: str = strawberry.field(description="To hand to the person. It is not shown again.")


@strawberry.type
class InvitationQueries:
    @strawberry.field(description="Every open invitation, oldest first.")
    async def invitations(
        self, info: Info, first: First = 1000, after: After = None
    ) -> list[AccountLink]:
        return await info.context.store.run(_list, None, first, after)

    @strawberry.field(description="The open invitations to a project, oldest first.")
    async def project_invitations(
        self, info: Info, project: ProjectName, first: First = 1000, after: After = None
    ) -> list[AccountLink]:
        return await info.context.store.run(_list, project, first, after)


@strawberry.type
class InvitationMutations:
    @strawberry.field(description="Invites someone to the portal, for 7 days. No mail is sent.")
    async def invite(
        self,
        info: Info,
        email: Email,
        is_admin: Annotated[bool, strawberry.argument(description="Of the portal.")] = False,
    ) -> NewInvitation:
        return await info.context.store.run(_invite, info, email, None, makes_admin=is_admin)

    @strawberry.field(description="Invites someone with no account to a project, for 7 days.")
    async def invite_to_project(
        self, info: Info, project: ProjectName, email: Email, role: GivenRole
    ) -> NewInvitation:
        return await info.context.store.run(_invite, info, email, project, role=Role(role.value))

    @strawberry.field(description="Ends any invitation, and gives its id.")
    async def revoke_invitation(self, info: Info, id: InvitationId) -> str:
        await info.context.store.run(revoke_invitation, id, None)
        return id

    @strawberry.field(description="Ends an invitation to a project, and gives its id.")
    async def revoke_project_invitation(
        self, info: Info, project: ProjectName, id: InvitationId
    ) -> str:
        await info.context.store.run(revoke_invitation, id, project)
        return id


def _list(
    session: Session, project: str | None, first: int, after: str | None
) -> list[AccountLink]:
    rows = open_invitations(session, **within(session, project))
    return [describe_link(session, row) for row in page(rows, lambda row: row.id, first, after)]


def _invite(
    session: Session, /, info: Info, email: str, project: str | None, **grants: object
) -> NewInvitation:
    link, path = invite(session, own_id(info), email, project, **grants)
    return NewInvitation(invitation=describe_link(session, link), url=info.context.link(path))
