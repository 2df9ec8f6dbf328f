"""The types and arguments that the fields about people share."""

from datetime import datetime
from typing import Annotated

import strawberry
from sqlalchemy.orm import Session

from layerdiff.accounts.identities import has_identity
from layerdiff.accounts.people import account_at
from layerdiff.api.context import Info
from layerdiff.api.enums import mirror_enum
from layerdiff.store.tables.accounts import AccountLinkRow, LinkKind, Role, UserRow
from layerdiff.store.tables.projects import ProjectRow

Email = Annotated[str, strawberry.argument(description="An e-mail address, in any case.")]
Name = Annotated[str, strawberry.argument(description="Up to 100 characters.")]
Search = Annotated[str, strawberry.argument(description="A part of the name or the address.")]
AfterEmail = Annotated[
    str | None, strawberry.argument(description="The last address of the previous page.")
]


@strawberry.type(description="A person's account, as they and the portal's admins see it.")
class Account:
    row: strawberry.Private[UserRow]

    @strawberry.field(description="Unique in the portal, in lower case. It never changes.")
    def email(self) -> str:
        return self.row.email

    @strawberry.field(description="As others see it.")
    def name(self) -> str:
        return self.row.name

    @strawberry.field(description="Of the portal, and so of every project.")
    def is_admin(self) -> bool:
        return self.row.is_admin

    @strawberry.field(description="A disabled account keeps its roles, and cannot sign in.")
    def is_disabled(self) -> bool:
        return self.row.is_disabled

    @strawberry.field(description="False if it uses single sign-on alone.")
    def has_password(self) -> bool:
        return self.row.password_hash is not None

    @strawberry.field(description="Whether it has signed in through single sign-on.")
    async def has_single_sign_on(self, info: Info) -> bool:
        return await info.context.store.run(has_identity, self.row.id)

    @strawberry.field(description="The address of whoever invited it.")
    def invited_by(self) -> str | None:
        return self.row.invited_by

    @strawberry.field(description="When it was made.")
    def created_at(self) -> datetime:
        return self.row.created_at

    @strawberry.field(description="When it last signed in.")
    def signed_in_at(self) -> datetime | None:
        return self.row.signed_in_at


@strawberry.type(description="A one-time link, without its secret.")
class AccountLink:
    id: str = strawberry.field(description="For revoking it.")
    kind: LinkKind = strawberry.field(
        graphql_type=mirror_enum(LinkKind), description="What it does."
    )
    email: str | None = strawberry.field(description="Whom it is for. Null for set-up.")
    has_account: bool = strawberry.field(description="Whether that address has an account.")
    author: str | None = strawberry.field(description="Who made it. Null if a command did.")
    makes_admin: bool = strawberry.field(description="Whether it invites an admin of the portal.")
    project: str | None = strawberry.field(description="The project that it invites to.")
    role: Role | None = strawberry.field(
        graphql_type=mirror_enum(Role) | None, description="In that project."
    )
    expires_at: datetime = strawberry.field(description="When it stops working.")


def describe_link(session: Session, link: AccountLinkRow) -> AccountLink:
    author = session.get(UserRow, link.author_id) if link.author_id else None
    project = session.get(ProjectRow, link.project_id) if link.project_id else None
    return AccountLink(
        id=link.id,
        kind=link.kind,
        email=link.email,
        has_account=account_at(session, link.email) is not None,
        author=author.name if author else None,
        makes_admin=link.makes_admin,
        project=project.name if project else None,
        role=link.role,
        expires_at=link.expires_at,
    )


def own_id(info: Info) -> str:
    """For a field whose rule asks for a session."""
    assert info.context.caller.user_id is not None
    return info.context.caller.user_id


def is_found(user: UserRow, search: str) -> bool:
    return any(search.casefold() in text.casefold() for text in (user.name, user.email))
