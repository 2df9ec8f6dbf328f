"""Listens on loopback and runs the portal until it is told to stop."""

import os
import socket
from collections.abc import Sequence

import uvicorn

from layerdiff.api.access import is_loopback
from layerdiff.api.app import create_app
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
    pool = Pool()
    app = create_app(Portal(projects, pool))
    # A `finally` would not do: uvicorn ends the process by raising SIGTERM again.
    app.on_shutdown.append(pool.close)
    settings = uvicorn.Config(
        app,
        log_level="warning",
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    uvicorn.Server(settings).run([listener])
