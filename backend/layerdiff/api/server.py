"""Listens, and runs the portal until it is told to stop."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager

from layerdiff.api.app import create_app
from layerdiff.operations.stopping import Stop
from layerdiff.portal.computations import prepare_worker
from layerdiff.portal.pool import Pool
from layerdiff.portal.portal import Portal
from layerdiff.portal.settings import Settings
from layerdiff.service.listening import address_of, listen, serve

__all__ = ["address_of", "listen", "opened", "run"]

# The limit on request bodies does not cover WebSockets.
_MAX_MESSAGE_BYTES = 64 * 1024


@contextmanager
def opened(settings: Settings) -> Iterator[Portal]:
    stop = Stop(settings.grace_seconds, settings.drain_seconds)
    stop.exit_on_sigterm()
    size = settings.pool_size, settings.deadline_seconds, settings.queue_length
    with closing(Pool(*size, prepare=prepare_worker)) as pool:
        portal = Portal(settings, pool, stop)
        with closing(portal.store):
            yield portal


def run(listener: socket.socket, portal: Portal) -> None:
    app = create_app(portal)
    serve(app, listener, portal.stop, ws="websockets-sansio", ws_max_size=_MAX_MESSAGE_BYTES)
