"""Who may talk to the portal: with no sign-in, only this machine and the portal's own pages."""

import ipaddress
from typing import Any
from urllib.parse import urlsplit

from litestar.connection import ASGIConnection
from litestar.exceptions import PermissionDeniedException
from litestar.handlers import BaseRouteHandler


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


async def require_local(
    connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler
) -> None:
    """Any web page can send requests to loopback, under its own origin or a rebound name."""
    host = connection.headers.get("host", "")
    if not is_loopback(_host_name(host)):
        raise PermissionDeniedException("The Host header must be localhost or a loopback address.")
    origin = connection.headers.get("origin")
    if origin is not None and origin != f"http://{host}":
        raise PermissionDeniedException("Requests from another origin are not allowed.")


def _host_name(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""
