"""The installed command, in processes of its own."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest


@pytest.fixture
def executable() -> Path:
    """The installed command, for what only a process of its own can show."""
    return Path(sys.executable).with_name("layerdiff")


@pytest.fixture
def logging_restored() -> Iterator[None]:
    """For a server's command that runs in this process, which would go on logging its way."""
    handlers, hook = set(logging.root.handlers), threading.excepthook
    yield
    for handler in set(logging.root.handlers) - handlers:
        logging.root.removeHandler(handler)
    logging.captureWarnings(False)
    threading.excepthook = hook


@pytest.fixture
def serve(executable, tmp_path, database_url):
    servers: list[subprocess.Popen[str]] = []

    def start(*arguments, cwd=None) -> tuple[subprocess.Popen[str], str]:
        server = subprocess.Popen(
            [executable, "serve", "--port", "0", *arguments],
            cwd=cwd,
            env=os.environ | {"PYTHONSAFEPATH": "", "LAYERDIFF_DATA": str(tmp_path / "data")},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A test run in the background ignores SIGINT, and its children would inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        servers.append(server)
        greeting = server.stdout.readline()
        assert greeting, server.stderr.read()
        return server, greeting.split()[-1]

    yield start
    for server in servers:
        server.kill()
        server.communicate()


@pytest.fixture
def start_worker(settings):
    workers: list[subprocess.Popen[str]] = []

    def start(takeover_seconds: int, *arguments: str, **variables: str) -> subprocess.Popen[str]:
        worker = subprocess.Popen(
            [sys.executable, "-m", "layerdiff", "worker", "--data", settings.data, *arguments],
            env=os.environ | variables | {"LAYERDIFF_TAKEOVER_SECONDS": str(takeover_seconds)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        workers.append(worker)
        return worker

    yield start
    for worker in workers:
        worker.kill()
        worker.communicate()
