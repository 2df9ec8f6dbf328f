"""Keeps other sites' pages out: a browser sends their requests too, with its user's cookies."""

from litestar.exceptions import PermissionDeniedException
from litestar.handlers import BaseRouteHandler

from layerdiff.api.context import Connection, portal_of
from layerdiff.portal.loopback import host_name, is_loopback


async def guard_origin(connection: Connection, _: BaseRouteHandler) -> None:
    settings = portal_of(connection).settings
    host = connection.headers.get("host", "")
    # With no sign-in, a page could reach loopback under a name of its own that it has rebound.
    if not settings.team and not is_loopback(host_name(f"//{host}")):
        raise PermissionDeniedException("The Host header must be localhost or a loopback address.")
    own = (None, f"http://{host}", f"https://{host}", settings.public_url)
    if connection.headers.get("origin") not in own:
        raise PermissionDeniedException("Requests from another origin are not allowed.")
