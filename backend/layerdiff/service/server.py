"""The service's routes, and the queues in front of them."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, TypeAlias

import msgspec
from litestar import Litestar, MediaType, Request, Response, post, route
from litestar.datastructures import State
from litestar.exceptions import HTTPException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge
from litestar.types import Scope

from layerdiff.capture import process
from layerdiff.capture.messages import Answer
from layerdiff.errors import BadArgument, Refusal
from layerdiff.operations.listening import serve
from layerdiff.operations.metrics import exposition
from layerdiff.operations.requests import note, observe
from layerdiff.operations.stopping import Stop
from layerdiff.service.messages import MAX_SHAPES_BYTES, Health, Refused
from layerdiff.service.orders import MAX_CAPTURE_REQUEST_BYTES, CaptureRequest
from layerdiff.service.recording import probe, record
from layerdiff.service.refusals import NoSandbox, ServiceBusy
from layerdiff.service.settings import ServiceSettings, variable

_Request: TypeAlias = Request[Any, Any, State]

_UPLOAD_SECONDS = 120

_log = logging.getLogger(__name__)


class _Queue:
    def __init__(self, settings: ServiceSettings) -> None:
        self._settings = settings
        self._running = asyncio.Semaphore(settings.at_once)
        self._admitted = 0

    @asynccontextmanager
    async def turn(self, request: _Request) -> AsyncIterator[bytes]:
        """Gives the body, which is read only now, so that whoever waits takes no memory."""
        if "origin" in request.headers:
            raise BadArgument("the capture service answers no web page")
        if self._admitted >= self._settings.at_once + self._settings.waiting:
            raise ServiceBusy(
                f"the capture service is busy, and its queue of {self._settings.waiting} is full "
                f"({variable('waiting')}); try again later"
            )
        self._admitted += 1
        try:
            async with self._running:
                yield await _body(request)
        finally:
            self._admitted -= 1


async def _body(request: _Request) -> bytes:
    try:
        return await asyncio.wait_for(request.body(), _UPLOAD_SECONDS)
    except TimeoutError:
        raise BadArgument(f"the request did not arrive in {_UPLOAD_SECONDS} seconds") from None
    except RequestEntityTooLarge:
        raise BadArgument("the request is larger than the capture service takes") from None


@route("/healthz", http_method=["GET", "HEAD"])
async def _health(state: State) -> Health:
    # The cause may have been put right since.
    if state.problem:
        async with state.probing:
            state.problem = await _find_problem(state.settings)
    return Health(state.problem)


@route("/metrics", http_method=["GET", "HEAD"])
async def _metrics() -> Response[bytes]:
    body, headers = exposition()
    return Response(body, headers=headers)


@post("/captures", request_max_body_size=MAX_CAPTURE_REQUEST_BYTES)
async def _capture(request: _Request, state: State) -> Response[bytes]:
    async with state.captures.turn(request) as body:
        try:
            asked = msgspec.json.decode(body, type=CaptureRequest)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BadArgument(f"this is no request for a capture: {error}") from None
        file = await _while_wanted(request, record(state.settings, asked))
    return Response(file, status_code=200, media_type=MediaType.JSON)


@post("/shapes", request_max_body_size=MAX_SHAPES_BYTES, status_code=200)
async def _shapes(request: _Request, state: State) -> Answer:
    async with state.shapes.turn(request) as body:
        return await asyncio.to_thread(process.run_encoded, body)


async def _while_wanted(request: _Request, work: Coroutine[Any, Any, bytes]) -> bytes:
    """A worker that dies must not leave its model running beside its successor's."""
    working = asyncio.create_task(work)
    # After the body, the only message is that the client has gone.
    leaving = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
    finally:
        leaving.cancel()
        working.cancel()
        await asyncio.wait([working])
    return b"" if working.cancelled() else working.result()


async def _find_problem(settings: ServiceSettings) -> str | None:
    try:
        await probe(settings)
    except Refusal as refusal:
        return str(refusal)
    return None


def _refuse(request: _Request, refusal: Refusal) -> Response[Refused]:
    note(request.scope, error=refusal.code)
    status = 503 if isinstance(refusal, ServiceBusy | NoSandbox) else 400
    message = str(refusal).encode(errors="replace").decode()
    return Response(Refused(refusal.code, message), status_code=status)


async def _log_fault(error: Exception, scope: Scope) -> None:
    if not isinstance(error, HTTPException | Refusal):
        _log.error("the capture service failed at %s", scope.get("path_template"), exc_info=error)


def run(
    listener: socket.socket,
    settings: ServiceSettings,
    greet: Callable[[str | None], None] = lambda _problem: None,
) -> None:
    """`greet` is told why there can be no captures, or None."""
    problem = asyncio.run(_find_problem(settings))
    greet(problem)
    state = {
        "settings": settings,
        "problem": problem,
        "probing": asyncio.Lock(),
        # Apart, so that a page's shapes never wait for a long capture.
        "captures": _Queue(settings),
        "shapes": _Queue(settings),
    }
    app = Litestar(
        [_health, _metrics, _capture, _shapes],
        state=State(state),
        exception_handlers={Refusal: _refuse},
        after_exception=[_log_fault],
        openapi_config=None,
        logging_config=None,
    )
    serve(observe(app), listener, Stop(), ws="none")
