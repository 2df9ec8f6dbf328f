"""What a resolver knows about its request."""

from typing import Any, TypeAlias

import strawberry
from litestar.connection import ASGIConnection
from strawberry.litestar import BaseContext

from layerdiff.accounts.credentials import SESSION_COOKIE, identify
from layerdiff.accounts.tokens import identify_script
from layerdiff.portal.callers import Caller
from layerdiff.portal.portal import Portal
from layerdiff.shares.links import identify_guest
from layerdiff.store.database import Store
from layerdiff.store.tables.accounts import CredentialKind

Connection: TypeAlias = ASGIConnection[Any, Any, Any, Any]


class Context(BaseContext):
    caller: Caller = Caller()
    """A stranger until an operation starts."""
    fields: frozenset[str] = frozenset()
    """The root fields that have been reached."""
    is_writing: bool = False
    """Whether one of them is a mutation."""

    @property
    def connection(self) -> Connection:
        connection = self.request or self.websocket
        assert connection is not None
        return connection

    @property
    def portal(self) -> Portal:
        return portal_of(self.connection)

    @property
    def store(self) -> Store:
        return self.portal.store

    def link(self, path: str) -> str:
        """An address to hand out."""
        return public_origin(self.connection) + path


Info: TypeAlias = strawberry.Info[Context, None]


def portal_of(connection: Connection) -> Portal:
    portal: Portal = connection.app.state.portal
    return portal


def public_origin(connection: Connection) -> str:
    scheme = "https" if connection.scope["scheme"] in ("https", "wss") else "http"
    own = f"{scheme}://{connection.headers.get('host', '')}"
    return portal_of(connection).settings.public_url or own


async def identify_caller(connection: Connection) -> Caller:
    """A share link comes first: its page shows a member what a guest would see."""
    portal = portal_of(connection)
    scheme, _, secret = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "share":
        return await portal.store.run(identify_guest, portal.keys, secret.strip())
    if not portal.settings.team:
        return portal.local_user
    if scheme.lower() == "bearer":
        return await identify_script(portal.store, secret.strip())
    if cookie := connection.cookies.get(SESSION_COOKIE):
        return await portal.store.run(identify, CredentialKind.SESSION, cookie)
    return Caller()
