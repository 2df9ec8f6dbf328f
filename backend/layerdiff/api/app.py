"""The routes: GraphQL, a health check, and the Canvas for everything else."""

import asyncio
import logging
from pathlib import Path
from typing import Any

from litestar import Litestar, MediaType, Request, Response, get, route
from litestar.datastructures import CacheControlHeader, MutableScopeHeaders, State
from litestar.exceptions import HTTPException
from litestar.static_files import create_static_files_router
from litestar.types import Message, Scope

from layerdiff.api import sign_on, transfers, webhooks
from layerdiff.api.admission import Throttle
from layerdiff.api.endpoint import GraphQL
from layerdiff.api.guards import guard_route
from layerdiff.api.origins import guard_origin
from layerdiff.errors import Refusal
from layerdiff.portal.portal import Portal

CANVAS = Path(__file__).with_name("canvas")
CANVAS_MISSING = "The Canvas is not built. Run `./just build` in Layerdiff's checkout."

MAX_BODY_BYTES = 16 * 1024 * 1024
"""Room for the most text that overlays may hold, escaped as JSON."""

CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'self'",
        # The editor writes its own style sheet, and an exported picture carries its styles.
        "style-src 'self' 'unsafe-inline'",
        # A PNG is drawn from an SVG in memory, which holds its fonts.
        "img-src 'self' blob: data:",
        "font-src 'self' data:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)
"""The Canvas shows text from repositories, so the browser is told to trust no other host."""

_log = logging.getLogger(__name__)


@get("/healthz", media_type=MediaType.TEXT)
async def _health() -> str:
    return "ok"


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


async def _secure(message: Message, _: Scope) -> None:
    """Static files get no `response_headers`, and a worker obeys the policy of its own script."""
    if message["type"] == "http.response.start":
        headers = MutableScopeHeaders.from_message(message)
        headers["X-Content-Type-Options"] = "nosniff"
        # An address may hold a share link or an invitation.
        headers["Referrer-Policy"] = "same-origin"
        headers["Content-Security-Policy"] = CONTENT_SECURITY_POLICY


async def _log_fault(error: Exception, scope: Scope) -> None:
    if not isinstance(error, HTTPException | Refusal):
        _log.error("%s failed", scope.get("path_template"), exc_info=error)


def create_app(portal: Portal, canvas: Path = CANVAS) -> Litestar:
    assets = create_static_files_router(
        "/assets",
        [canvas / "assets"],
        # The name of each asset holds a hash of its content.
        cache_control=CacheControlHeader(max_age=365 * 24 * 3600, immutable=True),
    )
    return Litestar(
        [GraphQL, _health, sign_on.callback, webhooks.receive, transfers.routes, assets, _page],
        guards=[guard_origin, guard_route],
        state=State({"portal": portal, "canvas": canvas, "throttle": Throttle()}),
        before_send=[_secure],
        after_exception=[_log_fault],
        request_max_body_size=MAX_BODY_BYTES,
        openapi_config=None,
        logging_config=None,
    )
