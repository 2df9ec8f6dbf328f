"""The routes for an orchestrator and for Prometheus, of a server and of a worker alike."""

import hmac
from typing import Any

from litestar import MediaType, Response, get
from litestar.connection import ASGIConnection
from litestar.datastructures import State

from layerdiff.operations.metrics import exposition


@get("/healthz")
async def health(state: State) -> Response[str]:
    return _verdict(state.health.fatal_problem())


@get("/readyz")
async def readiness(state: State) -> Response[str]:
    return _verdict(await state.health.problem())


@get("/metrics")
async def metrics(state: State) -> Response[bytes]:
    await state.health.measure()
    body, headers = exposition()
    return Response(body, headers=headers)


def holds_token(connection: ASGIConnection[Any, Any, Any, Any], token: str) -> bool:
    scheme, _, secret = connection.headers.get("authorization", "").partition(" ")
    is_same = hmac.compare_digest(secret.strip().encode(), token.encode())
    return is_same and scheme.lower() == "bearer"


def _verdict(problem: str | None) -> Response[str]:
    return Response(problem or "ok", status_code=503 if problem else 200, media_type=MediaType.TEXT)
