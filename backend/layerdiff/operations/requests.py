"""Gives each request an id, and each answer a line in the log and a count in the metrics."""

import asyncio
import logging
import re
import time
import uuid
from http import HTTPMethod

from litestar import Litestar
from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from layerdiff.operations import metrics
from layerdiff.operations.context import REQUEST_ID_HEADER, labelled

_PROBES = {"/healthz", "/readyz", "/metrics"}
CLIENT_LEFT = 499
"""As nginx logs it."""

_HEADER = REQUEST_ID_HEADER.lower().encode()
_WELL_FORMED = re.compile(rb"[A-Za-z0-9][A-Za-z0-9_.:=-]{0,127}")
_NOTES = "log_fields"

_log = logging.getLogger(__name__)


def note(scope: Scope, **fields: str) -> None:
    """Adds to the request's line in the log."""
    scope["state"].setdefault(_NOTES, {}).update(fields)


def observe(app: Litestar) -> Litestar:
    """Around the router, as Litestar's middleware never sees a request that matches no route."""
    app.asgi_handler = _Observer(app.asgi_handler)
    return app


class _Observer:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request_id, status, started = _id_of(scope), CLIENT_LEFT, time.perf_counter()

        async def answer(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start" or message["type"] == "websocket.accept":
                status = message["status"] if message["type"] == "http.response.start" else 101
                message["headers"] = [*message.get("headers", ()), (_HEADER, request_id.encode())]
            elif message["type"] == "websocket.close" and status == CLIENT_LEFT:
                status = 403  # What the server makes of a close before the handshake.
            await send(message)

        under_way = metrics.CONNECTIONS.labels(_kind(scope))
        with labelled(request_id=request_id), under_way.track_inprogress():
            try:
                await self._app(scope, receive, answer)
            except asyncio.CancelledError:
                # At the end of a stop's grace. The server answers for a request that has not.
                status = 500 if status == CLIENT_LEFT else status
                raise
            finally:
                _record(scope, status, time.perf_counter() - started)


def _kind(scope: Scope) -> str:
    return "websocket" if scope["type"] == ScopeType.WEBSOCKET else "request"


def _id_of(scope: Scope) -> str:
    given = next((value for name, value in scope["headers"] if name == _HEADER), b"")
    return given.decode() if _WELL_FORMED.fullmatch(given) else uuid.uuid4().hex


def _record(scope: Scope, status: int, seconds: float) -> None:
    # The route, and never the address: a path may hold a share link, and a query a sign-on's code.
    route = (scope["path_template"] or "/") if "path_template" in scope else "none"
    method = str(scope.get("method", "GET"))
    method = method if method in HTTPMethod.__members__ else "OTHER"
    metrics.REQUESTS.labels(method, route, status).inc()
    if _kind(scope) == "request":
        metrics.REQUEST_SECONDS.labels(route).observe(seconds)
    client = scope.get("client")
    fields = {"method": method, "route": route, "status": status, "seconds": round(seconds, 4)}
    fields |= {"client": client[0] if client else "", **scope["state"].get(_NOTES, {})}
    is_routine = route in _PROBES and status == 200
    _log.log(logging.DEBUG if is_routine else logging.INFO, _kind(scope), extra=fields)
