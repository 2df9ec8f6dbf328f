"""Serves an app on a socket, until the process is told to stop."""

import asyncio
import errno
import logging
import os
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

import uvicorn
from litestar import Litestar

from layerdiff.errors import Refusal
from layerdiff.operations.stopping import Stop

# Longer than proxies keep an idle connection, or one may send a request just as it is closed.
_KEEP_ALIVE_SECONDS = 130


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


@contextmanager
def listen_at(file: Path) -> Iterator[socket.socket]:
    """On a unix socket. One that a killed process left behind is replaced."""
    file = file.absolute()
    with socket.socket(socket.AF_UNIX) as visitor, socket.socket(socket.AF_UNIX) as listener:
        try:
            if file.is_socket() and visitor.connect_ex(str(file)) == errno.ECONNREFUSED:
                file.unlink()
            listener.bind(str(file))
        except OSError as error:
            raise Refusal(f"cannot listen at {file}: {error.strerror or error}") from error
        listener.listen()
        try:
            yield listener
        finally:
            file.unlink(missing_ok=True)


def address_of(listener: socket.socket) -> str:
    if listener.family == socket.AF_UNIX:
        return f"unix:{listener.getsockname()}"
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(app: Litestar, listener: socket.socket, stop: Stop, **options: Any) -> None:
    settings = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        lifespan="off",
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        **options,
    )
    logging.getLogger("uvicorn.error").addFilter(_is_worth_logging)
    _Server(settings, stop).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, settings: uvicorn.Config, stop: Stop) -> None:
        super().__init__(settings)
        self._stop = stop

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._stop.is_orderly |= sig == signal.SIGTERM
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._stop.begin()
        await asyncio.sleep(self._stop.drain_seconds)
        self.config.timeout_graceful_shutdown = self._stop.grace_seconds
        await super().shutdown(sockets)


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A request that shutdown cuts short is no fault, and needs no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
