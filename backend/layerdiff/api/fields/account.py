"""The caller's own name and API tokens."""

from datetime import datetime
from typing import Annotated

import strawberry

from layerdiff.accounts import people, tokens
from layerdiff.api.context import Info
from layerdiff.api.fields.persons import Account, Name, own_id
from layerdiff.api.paging import After, First, page
from layerdiff.store.tables.accounts import CredentialRow


@strawberry.type(description="A credential for scripts, without its secret.")
class ApiToken:
    id: str = strawberry.field(description="For revoking it.")
    name: str = strawberry.field(description="What it is for.")
    is_read_only: bool = strawberry.field(description="At most a viewer, with no mutations.")
    created_at: datetime = strawberry.field(description="When it was made.")
    expires_at: datetime | None = strawberry.field(description="Null if it never expires.")
    used_at: datetime | None = strawberry.field(description="Its last use, to within 10 minutes.")


@strawberry.type(description="An API token that has just been made.")
class NewApiToken:
    token: ApiToken = strawberry.field(description="As it is listed.")
    secret: str = strawberry.field(
        description="To send as `Authorization: Bearer SECRET`. It is not shown again."
    )


@strawberry.type
class AccountQueries:
    @strawberry.field(description="Your API tokens, oldest first. Expired ones stay for 30 days.")
    async def api_tokens(
        self, info: Info, first: First = 100, after: After = None
    ) -> list[ApiToken]:
        rows = await info.context.store.run(tokens.list_tokens, info.context.caller.user_id)
        return [_describe(row) for row in page(rows, lambda row: row.id, first, after)]


@strawberry.type
class AccountMutations:
    @strawberry.field(description="Changes your name.")
    async def rename_account(self, info: Info, name: Name) -> Account:
        return Account(row=await info.context.store.run(people.rename, own_id(info), name))

    @strawberry.field(description="Makes a token that acts as you. It needs a session.")
    async def create_api_token(
        self,
        info: Info,
        name: Name,
        days: Annotated[
            int | None, strawberry.argument(description="Until it expires. Null for never.")
        ] = None,
        is_read_only: Annotated[
            bool, strawberry.argument(description="At most a viewer, with no mutations.")
        ] = False,
    ) -> NewApiToken:
        row, secret = await info.context.store.run(
            tokens.create_token, own_id(info), name, days, is_read_only
        )
        return NewApiToken(token=_describe(row), secret=secret)

    @strawberry.field(description="Ends one of your tokens at once, and gives its id.")
    async def revoke_api_token(
        self, info: Info, id: Annotated[str, strawberry.argument(description="The token's id.")]
    ) -> str:
        await info.context.store.run(tokens.revoke_token, info.context.caller.user_id, id)
        return id


def _describe(row: CredentialRow) -> ApiToken:
    return ApiToken(
        id=row.id,
        name=row.name,
        is_read_only=row.is_read_only,
        created_at=row.created_at,
        expires_at=row.expires_at,
        used_at=row.used_at,
    )
