"""All that a worker serves: its probes and metrics."""

import socket
import threading
from typing import Any

from litestar import Litestar, Router
from litestar.connection import ASGIConnection
from litestar.datastructures import State
from litestar.exceptions import NotAuthorizedException
from litestar.handlers import BaseRouteHandler

from layerdiff.api import probes
from layerdiff.api.authorization import holds_token
from layerdiff.operations.listening import serve
from layerdiff.operations.requests import observe
from layerdiff.operations.stopping import Stop
from layerdiff.portal.health import Health


def serve_probes(listener: socket.socket, health: Health, token: str | None) -> None:
    """In the background, for as long as the process lasts: also while it hands its jobs back."""

    async def guard(connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
        if token and not holds_token(connection.headers, token):
            raise NotAuthorizedException("Send LAYERDIFF_METRICS_TOKEN as a bearer token.")

    metrics = Router("/", route_handlers=[probes.metrics], guards=[guard])
    app = Litestar(
        [probes.health, probes.readiness, metrics],
        state=State({"health": health}),
        openapi_config=None,
        logging_config=None,
    )
    arguments = observe(app), listener, Stop()
    threading.Thread(target=serve, args=arguments, kwargs={"ws": "none"}, daemon=True).start()
