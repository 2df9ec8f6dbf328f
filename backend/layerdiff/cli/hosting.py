"""The commands that run a portal. They import it only when they run."""

import time
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from layerdiff.cli.portal_options import DEFAULT_PORT, SERVICE_PORT, Data, Database, Port, PublicUrl
from layerdiff.cli.sides import local_folder
from layerdiff.errors import Refusal
from layerdiff.export.phrases import inert

if TYPE_CHECKING:
    from layerdiff.portal.portal import Portal

_SIGNAL_SECONDS = 0.2
_RETRY_SECONDS = 1


def serve(
    *repo: str,
    host: str = "127.0.0.1",
    port: Port = DEFAULT_PORT,
    data: Data = None,
    team: bool = False,
    database_url: Database = None,
    public_url: PublicUrl = None,
    no_worker: bool = False,
) -> None:
    """Serve the portal.

    Parameters
    ----------
    repo
        Git repositories to add as projects. An empty portal with no sign-in gets a sample.
    host
        The address to listen on. Any but loopback requires sign-in.
    port
        The port to listen on. 0 picks a free one.
    team
        Require sign-in.
    no_worker
        Leave fetching and other jobs to `layerdiff worker`.
    """
    from msgspec.structs import replace

    from layerdiff.api import server
    from layerdiff.api.app import CANVAS, CANVAS_MISSING
    from layerdiff.jobs.worker import keep_sweeping, working
    from layerdiff.operations.listening import address_of, listen
    from layerdiff.portal.loopback import host_name, is_loopback
    from layerdiff.portal.settings import read_settings

    _begin()
    folders = [local_folder(each) for each in repo]
    settings = read_settings(data=data, database_url=database_url, public_url=public_url)
    hosts = (host, host_name(settings.public_url) if settings.public_url else host)
    if team or not all(map(is_loopback, hosts)):
        settings = replace(settings, team=True)
    with listen(host, port) as listener, server.opened(settings) as portal:
        names = inert(", ".join(_add_projects(portal, folders))) or "Layerdiff"
        if not (CANVAS / "index.html").exists():
            _warn(CANVAS_MISSING)
        if no_worker:
            keep_sweeping(portal)
        with nullcontext() if no_worker else working(settings, portal.stop) as running:
            # Only now: whoever has seen the address may count on it to outlast an outage.
            print(f"Serving {names} at {address_of(listener)}", flush=True)
            _prepare_sign_in(portal, address_of(listener))
            server.run(listener, portal, running)


def worker(
    *,
    host: str = "127.0.0.1",
    port: Port | None = None,
    data: Data = None,
    database_url: Database = None,
    public_url: PublicUrl = None,
) -> None:
    """Run a portal's jobs, such as fetching. Any number of workers may share one store.

    Parameters
    ----------
    host
        The address to listen on, if there is a port.
    port
        Serve /healthz, /readyz and /metrics on this port. 0 picks a free one.
    """
    from layerdiff.jobs.worker import working
    from layerdiff.operations.stopping import Stop
    from layerdiff.portal.settings import read_settings

    _begin()
    settings = read_settings(data=data, database_url=database_url, public_url=public_url)
    stop = Stop(settings.grace_seconds)
    stop.exit_on_sigterm()
    listener = None
    if port is not None:
        from layerdiff.api.worker_probes import serve_probes
        from layerdiff.operations.listening import address_of, listen

        listener = listen(host, port)
    with working(settings, stop) as running:
        if listener:
            serve_probes(listener, running, settings.metrics_token)
        probes = f", with probes at {address_of(listener)}" if listener else ""
        print(f"Running jobs until Ctrl-C{probes}", flush=True)
        # A signal that lands on another thread is handled only once this one wakes.
        while not running.ended.wait(_SIGNAL_SECONDS):
            pass
    raise Refusal("the worker could not start")


def capture_service(
    *,
    host: str = "127.0.0.1",
    port: Port = SERVICE_PORT,
    socket: Annotated[Path | None, Parameter(metavar="FILE")] = None,
    python: Annotated[str | None, Parameter(metavar="PATH")] = None,
) -> None:
    """Record models in a sandbox, and infer shapes, for a portal's LAYERDIFF_CAPTURE_URL.

    Parameters
    ----------
    host
        The address to listen on. There is no sign-in: whoever reaches it can use the sandbox.
    port
        The port to listen on. 0 picks a free one.
    socket
        Listen on this unix socket instead.
    python
        The Python that has torch and the models' dependencies. By default, this one.
    """
    from layerdiff.operations.listening import address_of, listen, listen_at
    from layerdiff.operations.stopping import Stop
    from layerdiff.service.server import run
    from layerdiff.service.settings import read_service_settings

    _begin(reads_models=False)
    settings = read_service_settings(python=python)
    Stop().exit_on_sigterm()
    with listen_at(socket) if socket else listen(host, port) as listener:

        def greet(problem: str | None) -> None:
            if problem:
                _warn(f"captures will be refused: {problem}")
            print(f"Serving captures and shapes at {address_of(listener)}", flush=True)

        run(listener, settings, greet)


def _begin(reads_models: bool = True) -> None:
    from layerdiff.operations.logs import start_logging
    from layerdiff.portal.environment import cache_problem, unknown_variables

    start_logging()
    for warning in unknown_variables():
        _warn(warning)
    if reads_models and (problem := cache_problem()):
        _warn(problem)


def _warn(message: str) -> None:
    import logging

    logging.getLogger(__name__).warning("%s", message)


def _prepare_sign_in(portal: "Portal", address: str) -> None:
    """Waits for a store that is away, as a new portal is of no use without its first link."""
    from layerdiff.cli.sign_in import prepare_sign_in
    from layerdiff.store.database import StoreUnavailable

    while True:
        with suppress(StoreUnavailable):
            return prepare_sign_in(portal, address)
        time.sleep(_RETRY_SECONDS)


def _add_projects(portal: "Portal", folders: list[Path]) -> list[str]:
    from sqlalchemy import select

    from layerdiff.portal.registry import serve_folder
    from layerdiff.store.tables.projects import ProjectRow

    with portal.store.begin() as session:
        if not (folders or portal.settings.team or session.scalar(select(ProjectRow.id))):
            folders = [_sample(portal.settings.data)]
        return list(dict.fromkeys(serve_folder(session, each).name for each in folders))


def _sample(folder: Path) -> Path:
    from layerdiff.sample import create_sample

    try:
        return create_sample(folder)
    except OSError as error:
        raise Refusal(f"cannot create the sample in {folder}: {error.strerror}") from error
