"""Who is asking, and the ways to sign in."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Annotated

import strawberry
from sqlalchemy.orm import Session as Transaction

from layerdiff.accounts import entry
from layerdiff.accounts.credentials import SESSION_COOKIE, revoke
from layerdiff.accounts.invitations import redeem
from layerdiff.accounts.links import find_link
from layerdiff.accounts.people import has_admin
from layerdiff.accounts.spelling import read_email
from layerdiff.api import sign_on
from layerdiff.api.attempts import count_attempt, forget_attempts
from layerdiff.api.context import Info
from layerdiff.api.cookies import cookie, jar_of, session_cookie
from layerdiff.api.fields.persons import Account, AccountLink, Email, Name, describe_link, own_id
from layerdiff.store.tables.accounts import LinkKind, UserRow

Secret = Annotated[str, strawberry.argument(description="What follows the `#` in the link.")]
NewPassword = Annotated[str, strawberry.argument(description="12 to 256 characters.")]
Password = Annotated[str, strawberry.argument(description="The account's password.")]


@strawberry.type(description="Who is asking, and how one may sign in.")
class Session:
    requires_sign_in: bool = strawberry.field(
        description="False on loopback without `--team`, where whoever asks is an admin."
    )
    needs_set_up: bool = strawberry.field(
        description="Whether the link that `serve` printed has yet to make the first admin."
    )
    single_sign_on: str | None = strawberry.field(
        description="The provider's name. Null if passwords are the only way in."
    )
    is_admin: bool = strawberry.field(description="Whether you may act as an admin of the portal.")
    is_read_only: bool = strawberry.field(description="Whether every mutation is refused.")
    account: Account | None = strawberry.field(description="Yours. Null if you are not signed in.")


@strawberry.type
class EntryQueries:
    @strawberry.field(description="Who you are, and how one may sign in. Anyone may ask.")
    async def session(self, info: Info) -> Session:
        caller, settings = info.context.caller, info.context.portal.settings

        def read(session: Transaction) -> tuple[bool, UserRow | None]:
            user = session.get(UserRow, caller.user_id) if caller.user_id else None
            return has_admin(session), user

        is_set_up, user = await info.context.store.run(read) if settings.team else (True, None)
        return Session(
            requires_sign_in=settings.team,
            needs_set_up=not is_set_up,
            single_sign_on=settings.oidc_name if settings.team and settings.oidc_issuer else None,
            is_admin=caller.is_admin,
            is_read_only=caller.is_read_only,
            account=Account(row=user) if user else None,
        )

    @strawberry.field(description="What a one-time link would do. Asking does not use it up.")
    async def account_link(self, info: Info, secret: Secret) -> AccountLink:
        return await info.context.store.run(
            lambda session: describe_link(session, find_link(session, secret))
        )


@strawberry.type
class EntryMutations:
    @strawberry.field(description="Makes the first admin, and sets the session's cookie.")
    async def set_up(
        self, info: Info, secret: Secret, email: Email, name: Name, password: NewPassword
    ) -> Account:
        portal = info.context.portal
        return await _enter(info, lambda: entry.set_up(portal, secret, email, name, password))

    @strawberry.field(description="Sets the session's cookie.")
    async def sign_in(self, info: Info, email: Email, password: Password) -> Account:
        portal, account = info.context.portal, read_email(email)
        return await _enter(info, lambda: entry.sign_in(portal, email, password), account)

    @strawberry.field(description="Makes the invited account, and sets the session's cookie.")
    async def join(self, info: Info, secret: Secret, name: Name, password: NewPassword) -> Account:
        return await _enter(info, lambda: entry.join(info.context.portal, secret, name, password))

    @strawberry.field(description="Ends the account's sessions, and sets a new one's cookie.")
    async def reset_password(self, info: Info, secret: Secret, password: NewPassword) -> Account:
        portal = info.context.portal
        return await _enter(info, lambda: entry.reset_password(portal, secret, password))

    @strawberry.field(description="Ends your sessions, and sets a new one's cookie. Tokens stay.")
    async def change_password(
        self, info: Info, current: Password, password: NewPassword
    ) -> Account:
        portal, user_id = info.context.portal, own_id(info)
        return await _enter(
            info, lambda: entry.change_password(portal, user_id, current, password), user_id
        )

    @strawberry.field(description="Takes up an invitation of the address that you signed in with.")
    async def accept_invitation(self, info: Info, secret: Secret) -> Account:
        def accept(session: Transaction) -> UserRow:
            user = session.get_one(UserRow, own_id(info))
            redeem(session, find_link(session, secret, LinkKind.INVITATION), user)
            return user

        return Account(row=await info.context.store.run(accept))

    @strawberry.field(description="The provider's address to open, in the browser that asked.")
    async def start_single_sign_on(
        self,
        info: Info,
        return_to: Annotated[
            str, strawberry.argument(description="A path in the portal. Anything else means `/`.")
        ] = "/",
        invitation: Annotated[
            str | None, strawberry.argument(description="The secret of an invitation to take up.")
        ] = None,
    ) -> str:
        jar, connection = jar_of(info.context), info.context.connection
        count_attempt(connection)
        if invitation is not None:
            await info.context.store.run(find_link, invitation, LinkKind.INVITATION)
        address, attempt = await sign_on.begin(connection, return_to, invitation)
        jar.append(attempt)
        return address

    @strawberry.field(description="Ends this session. False if there was none.")
    async def sign_out(self, info: Info) -> bool:
        jar, session_id = jar_of(info.context), info.context.caller.session_id
        jar.append(cookie(info.context.connection, SESSION_COOKIE, "", timedelta()))
        return session_id is not None and bool(await info.context.store.run(revoke, id=session_id))


async def _enter(
    info: Info, attempt: Callable[[], Awaitable[entry.Entry]], account: str | None = None
) -> Account:
    """Attempts are counted here, for each field, as aliases put many in one request."""
    jar, connection = jar_of(info.context), info.context.connection
    count_attempt(connection, account)
    entered = await attempt()
    forget_attempts(connection, account or entered.user.email)
    if replaced := info.context.caller.session_id:
        await info.context.store.run(revoke, id=replaced)
    jar.append(session_cookie(connection, entered))
    return Account(row=entered.user)
