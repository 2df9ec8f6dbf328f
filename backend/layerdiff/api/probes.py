"""The routes for an orchestrator and for Prometheus, of a server and of a worker alike."""

from litestar import MediaType, Response, route
from litestar.datastructures import State

from layerdiff.operations.metrics import exposition


@route("/healthz", http_method=["GET", "HEAD"])
async def health(state: State) -> Response[str]:
    return _verdict(state.health.fatal_problem())


@route("/readyz", http_method=["GET", "HEAD"])
async def readiness(state: State) -> Response[str]:
    return _verdict(await state.health.problem())


@route("/metrics", http_method=["GET", "HEAD"])
async def metrics(state: State) -> Response[bytes]:
    await state.health.measure()
    body, headers = exposition()
    return Response(body, headers=headers)


def _verdict(problem: str | None) -> Response[str]:
    return Response(problem or "ok", status_code=503 if problem else 200, media_type=MediaType.TEXT)
