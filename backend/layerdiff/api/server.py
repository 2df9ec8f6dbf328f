"""Opens the portal, and runs it until it is told to stop."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager

from layerdiff.api.app import create_app
from layerdiff.operations.listening import serve
from layerdiff.operations.stopping import Stop
from layerdiff.portal.computations import prepare_worker
from layerdiff.portal.health import Health
from layerdiff.portal.pool import Pool
from layerdiff.portal.portal import Portal
from layerdiff.portal.settings import Settings

# The limit on request bodies does not cover WebSockets.
_MAX_MESSAGE_BYTES = 64 * 1024


@contextmanager
def opened(settings: Settings) -> Iterator[Portal]:
    stop = Stop(settings.grace_seconds, settings.drain_seconds)
    stop.exit_on_sigterm()
    pool = Pool(
        settings.pool_size, settings.deadline_seconds, settings.queue_length, prepare=prepare_worker
    )
    with closing(pool):
        portal = Portal(settings, pool, stop)
        with closing(portal.store):
            yield portal


def run(listener: socket.socket, portal: Portal, worker: Health | None = None) -> None:
    app = create_app(portal, worker=worker)
    serve(app, listener, portal.stop, ws="websockets-sansio", ws_max_size=_MAX_MESSAGE_BYTES)
