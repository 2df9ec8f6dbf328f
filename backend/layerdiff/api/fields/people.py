"""Everyone's accounts, for the portal's admins."""

from typing import Annotated

import strawberry
from sqlalchemy import select

from layerdiff.accounts.people import offer_reset, remove_person, set_admin, set_disabled
from layerdiff.api.context import Info
from layerdiff.api.fields.persons import Account, AfterEmail, Email, Search, is_found, own_id
from layerdiff.api.paging import First, page
from layerdiff.store.tables.accounts import UserRow

Filter = Annotated[bool | None, strawberry.argument(description="Null for either.")]


@strawberry.type
class PeopleQueries:
    @strawberry.field(description="Every account, by address.")
    async def people(
        self,
        info: Info,
        search: Search = "",
        is_admin: Filter = None,
        is_disabled: Filter = None,
        first: First = 1000,
        after: AfterEmail = None,
    ) -> list[Account]:
        rows = await info.context.store.run(lambda session: session.scalars(select(UserRow)).all())
        wanted = (
            row
            for row in sorted(rows, key=lambda row: row.email)
            if is_found(row, search)
            and is_admin in (None, row.is_admin)
            and is_disabled in (None, row.is_disabled)
        )
        return [Account(row=row) for row in page(wanted, lambda row: row.email, first, after)]


@strawberry.type
class PeopleMutations:
    @strawberry.field(description="Makes or unmakes an admin of the portal. The last one stays.")
    async def set_admin(
        self,
        info: Info,
        email: Email,
        is_admin: Annotated[bool, strawberry.argument(description="What they are to be.")],
    ) -> Account:
        return Account(row=await info.context.store.run(set_admin, email, is_admin))

    @strawberry.field(description="Locks an account, and ends its sessions, tokens and links.")
    async def disable_person(self, info: Info, email: Email) -> Account:
        return Account(row=await info.context.store.run(set_disabled, email, True))

    @strawberry.field(description="Lets a disabled account sign in again.")
    async def enable_person(self, info: Info, email: Email) -> Account:
        return Account(row=await info.context.store.run(set_disabled, email, False))

    @strawberry.field(description="Deletes an account with its roles, and gives its address.")
    async def remove_person(self, info: Info, email: Email) -> str:
        await info.context.store.run(remove_person, email)
        return email

    @strawberry.field(description="A link that sets the account's password, once, within a day.")
    async def create_password_reset(self, info: Info, email: Email) -> str:
        return info.context.link(await info.context.store.run(offer_reset, email, own_id(info)))
