"""The cookies that the portal sets. No script can read them."""

from datetime import timedelta

from litestar.datastructures import Cookie

from layerdiff.accounts.credentials import SESSION_COOKIE
from layerdiff.accounts.entry import Entry
from layerdiff.api.context import Connection, Context, public_origin
from layerdiff.errors import Refusal


def cookie(
    connection: Connection, name: str, value: str, lifetime: timedelta, path: str = "/"
) -> Cookie:
    """With no lifetime, it deletes the one that the browser has."""
    return Cookie(
        name,
        path,
        value,
        max_age=int(lifetime.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=public_origin(connection).startswith("https:"),
    )


def session_cookie(connection: Connection, entry: Entry) -> Cookie:
    return cookie(connection, SESSION_COOKIE, entry.secret, entry.lifetime)


def jar_of(context: Context) -> list[Cookie]:
    """The response's cookies. Ask first, so that no link is spent on a session that is lost."""
    if not context.portal.settings.team:
        raise Refusal("this portal has no sign-in; serve it with --team")
    if context.response is None:
        raise Refusal("a WebSocket cannot set a cookie; send this as a POST")
    return context.response.cookies
