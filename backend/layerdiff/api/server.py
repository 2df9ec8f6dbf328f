"""Listens, and runs the portal until it is told to stop."""

import asyncio
import logging
import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

import uvicorn

from layerdiff.api.app import create_app
from layerdiff.errors import Refusal
from layerdiff.portal.computations import prepare_worker
from layerdiff.portal.pool import Pool
from layerdiff.portal.portal import Portal
from layerdiff.portal.settings import Settings

# A review in progress is not worth waiting for once the user has pressed Ctrl-C.
_SHUTDOWN_SECONDS = 2
# The limit on request bodies does not cover WebSockets.
_MAX_MESSAGE_BYTES = 64 * 1024


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        message = f"cannot listen on {host} port {port}: {cause}; choose another with --port"
        raise Refusal(message) from error
    # Connections inherit it. Without it, each answer on a kept one waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def opened(settings: Settings) -> Iterator[Portal]:
    # Uvicorn raises the signal again once it has stopped. An exit still closes the pool.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with closing(Pool(prepare=prepare_worker)) as pool:
        portal = Portal(settings, pool)
        with closing(portal.store):
            yield portal


def run(listener: socket.socket, portal: Portal) -> None:
    settings = uvicorn.Config(
        create_app(portal),
        log_level="warning",
        lifespan="off",
        ws="websockets-sansio",
        ws_max_size=_MAX_MESSAGE_BYTES,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    logging.getLogger("uvicorn.error").addFilter(_is_worth_logging)
    uvicorn.Server(settings).run([listener])


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A request that shutdown cuts short is no fault, and needs no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
