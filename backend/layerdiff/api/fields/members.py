"""The members of a project."""

from typing import Annotated

import strawberry

from layerdiff.accounts.members import list_members, remove_member, set_member
from layerdiff.api.context import Info
from layerdiff.api.enums import mirror_enum
from layerdiff.api.fields.arguments import ProjectName
from layerdiff.api.fields.persons import AfterEmail, Email, Search, is_found
from layerdiff.api.paging import First, page
from layerdiff.store.tables.accounts import Role, UserRow

GivenRole = Annotated[
    Role, strawberry.argument(graphql_type=mirror_enum(Role), description="In the project.")
]


@strawberry.type(description="Someone with a role in a project.")
class Member:
    email: str = strawberry.field(description="Unique in the portal.")
    name: str = strawberry.field(description="As they gave it.")
    role: Role = strawberry.field(graphql_type=mirror_enum(Role), description="In the project.")
    is_disabled: bool = strawberry.field(description="Whether their account is disabled.")
    invited_by: str | None = strawberry.field(description="Who invited them to the portal.")


@strawberry.type
class MemberQueries:
    @strawberry.field(description="By address. The portal's admins need not be members.")
    async def members(
        self,
        info: Info,
        project: ProjectName,
        search: Search = "",
        role: Annotated[
            Role | None,
            strawberry.argument(
                graphql_type=mirror_enum(Role) | None, description="Only those with this role."
            ),
        ] = None,
        first: First = 1000,
        after: AfterEmail = None,
    ) -> list[Member]:
        wanted = (
            _describe(user, held)
            for user, held in await info.context.store.run(list_members, project)
            if is_found(user, search) and (role is None or held == role.value)
        )
        return page(wanted, lambda member: member.email, first, after)


@strawberry.type
class MemberMutations:
    @strawberry.field(description="Adds someone who has an account, or changes their role.")
    async def set_member(
        self, info: Info, project: ProjectName, email: Email, role: GivenRole
    ) -> Member:
        given = Role(role.value)
        return _describe(await info.context.store.run(set_member, project, email, given), given)

    @strawberry.field(description="Takes someone's role away at once, and gives their address.")
    async def remove_member(self, info: Info, project: ProjectName, email: Email) -> str:
        await info.context.store.run(remove_member, project, email)
        return email


def _describe(user: UserRow, role: Role) -> Member:
    return Member(
        email=user.email,
        name=user.name,
        role=role,
        is_disabled=user.is_disabled,
        invited_by=user.invited_by,
    )
