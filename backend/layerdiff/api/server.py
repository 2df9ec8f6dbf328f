"""Listens, and runs the portal until it is told to stop."""

import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from layerdiff.api.app import create_app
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
    # Uvicorn raises the signal again once it has stopped. An exit still closes the pool.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with closing(Pool(prepare=prepare_worker)) as pool:
        portal = Portal(settings, pool)
        with closing(portal.store):
            yield portal


def run(listener: socket.socket, portal: Portal) -> None:
    serve(create_app(portal), listener, ws="websockets-sansio", ws_max_size=_MAX_MESSAGE_BYTES)
