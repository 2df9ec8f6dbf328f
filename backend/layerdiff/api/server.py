"""Listens on loopback and runs the portal until it is told to stop."""

import asyncio
import logging
import os
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import closing

import uvicorn

from layerdiff.api.access import is_loopback
from layerdiff.api.app import create_app
from layerdiff.api.jobs import prepare_worker
from layerdiff.api.pool import Pool
from layerdiff.api.portal import Portal
from layerdiff.api.projects import Project
from layerdiff.errors import Refusal

# A review in progress is not worth waiting for once the user has pressed Ctrl-C.
_SHUTDOWN_SECONDS = 2


def listen(host: str, port: int) -> socket.socket:
    if not is_loopback(host):
        raise Refusal(f"there is no sign-in, so --host must be a loopback address, not {host!r}")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        message = f"cannot listen on {host} port {port}: {cause}; choose another with --port"
        raise Refusal(message) from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(listener: socket.socket, projects: Sequence[Project]) -> None:
    # Uvicorn raises the signal again once it has stopped. An exit still closes the pool.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with closing(Pool(prepare=prepare_worker)) as pool:
        settings = uvicorn.Config(
            create_app(Portal(projects, pool)),
            log_level="warning",
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        logging.getLogger("uvicorn.error").addFilter(_is_worth_logging)
        uvicorn.Server(settings).run([listener])


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A request that shutdown cuts short is no fault, and needs no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
