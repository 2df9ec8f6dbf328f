"""What a resolver knows about its request."""

from typing import Any, TypeAlias

import strawberry
from litestar.connection import ASGIConnection
from strawberry.litestar import BaseContext

from layerdiff.accounts.credentials import SESSION_COOKIE, identify
from layerdiff.accounts.tokens import identify_script
from layerdiff.api.authorization import scheme_and_secret
from layerdiff.api.throttle import Throttle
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


def throttle_of(connection: Connection) -> Throttle:
    throttle: Throttle = connection.app.state.throttle
    return throttle


def client_address(connection: Connection) -> str:
    return connection.client.host if connection.client else ""


def public_origin(connection: Connection) -> str:
    scheme = "https" if connection.scope["scheme"] in ("https", "wss") else "http"
    own = f"{scheme}://{connection.headers.get('host', '')}"
    return portal_of(connection).settings.public_url or own


async def identify_caller(connection: Connection) -> Caller:
    """A share link comes first: its page shows a member what a guest would see."""
    portal = portal_of(connection)
    scheme, secret = scheme_and_secret(connection.headers)
    if scheme == "share":
        return await portal.store.run(identify_guest, portal.keys, secret)
    if not portal.settings.team:
        return portal.local_user
    if scheme == "bearer":
        return await identify_script(portal.store, secret)
    if cookie := connection.cookies.get(SESSION_COOKIE):
        return await portal.store.run(identify, CredentialKind.SESSION, cookie)
    return Caller()
