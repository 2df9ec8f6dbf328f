"""The routes: GraphQL, probes, and the Canvas for everything else."""

import asyncio
import logging
from pathlib import Path
from typing import Any

from litestar import Litestar, MediaType, Request, Response, Router, route
from litestar.datastructures import CacheControlHeader, State
from litestar.exceptions import HTTPException
from litestar.handlers import BaseRouteHandler
from litestar.static_files import create_static_files_router
from litestar.types import Scope

from layerdiff.api import probes, sign_on, transfers, webhooks
from layerdiff.api.compression import Compression, allow_compression
from layerdiff.api.context import Connection
from layerdiff.api.endpoint import GraphQL
from layerdiff.api.guards import guard_route
from layerdiff.api.headers import secure
from layerdiff.api.origins import guard_origin
from layerdiff.api.statuses import REFUSALS
from layerdiff.api.throttle import Throttle
from layerdiff.errors import Refusal
from layerdiff.operations.requests import observe
from layerdiff.portal.health import Health
from layerdiff.portal.portal import Portal

CANVAS = Path(__file__).with_name("canvas")
CANVAS_MISSING = (
    "The Canvas is not built. Run `./just build` in Layerdiff's checkout, "
    "or install again with Node and without LAYERDIFF_BUILD_CANVAS=false."
)

MAX_BODY_BYTES = 16 * 1024 * 1024
"""Room for the most text that overlays may hold, escaped as JSON."""

_log = logging.getLogger(__name__)


@route(
    ["/", "/{address:path}"],
    http_method=["GET", "HEAD"],
    cache_control=CacheControlHeader(no_cache=True),
)
async def _page(request: Request[Any, Any, State]) -> Response[str]:
    """The Canvas routes in the browser, and an address may look like a file: `v1.0...v1.1`."""
    try:
        page = await asyncio.to_thread((request.app.state.canvas / "index.html").read_text, "utf-8")
    except FileNotFoundError:
        return Response(CANVAS_MISSING, status_code=503, media_type=MediaType.TEXT)
    return Response(page, media_type=MediaType.HTML)


async def _compressible(connection: Connection, _: BaseRouteHandler) -> None:
    allow_compression(connection.scope)


async def _log_fault(error: Exception, scope: Scope) -> None:
    if not isinstance(error, HTTPException | Refusal):
        _log.error("%s failed", scope.get("path_template"), exc_info=error)


def create_app(portal: Portal, canvas: Path = CANVAS, worker: Health | None = None) -> Litestar:
    assets = create_static_files_router(
        "/assets",
        [canvas / "assets"],
        # The name of each asset holds a hash of its content.
        cache_control=CacheControlHeader(max_age=365 * 24 * 3600, immutable=True),
        guards=[_compressible],
    )
    metrics = Router("/", route_handlers=[probes.metrics], exception_handlers=REFUSALS)
    operations = probes.health, probes.readiness, metrics
    health = Health(portal, worker)
    state = {"portal": portal, "canvas": canvas, "throttle": Throttle(), "health": health}
    app = Litestar(
        [GraphQL, *operations, sign_on.callback, webhooks.receive, transfers.routes, assets, _page],
        guards=[guard_origin, guard_route],
        state=State(state),
        before_send=[secure],
        after_exception=[_log_fault],
        request_max_body_size=MAX_BODY_BYTES,
        openapi_config=None,
        logging_config=None,
    )
    app.asgi_handler = Compression(app.asgi_handler)
    return observe(app)
