import asyncio
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from msgspec.structs import replace

from layerdiff.service.child import stop_own_services
from layerdiff.service.recording import probe
from layerdiff.service.refusals import NoSandbox
from layerdiff.service.sandbox.running import run_sandboxed
from layerdiff.service.settings import ServiceSettings
from tests.support.captures import document, encoded


@pytest.fixture(scope="session")
def python():
    """The interpreter, where it can run in a sandbox."""
    try:
        return asyncio.run(probe(ServiceSettings()))
    except NoSandbox as refusal:
        pytest.skip(str(refusal))


@pytest.fixture
def sandboxed(python, tmp_path):
    """Runs a program with no torch, which is quick. Its sources are `tmp_path / "sources"`."""
    sources = tmp_path / "sources"
    sources.mkdir()

    def run(program: str, python=python, hidden=(), **limits) -> str:
        command = [python.executable, "-c", program]
        settings = ServiceSettings(**limits)
        finished = asyncio.run(run_sandboxed(settings, python, command, sources, hidden))
        assert finished.status == 0, finished.stderr.decode()
        return finished.stdout.decode().strip()

    return run


@pytest.fixture(scope="module", autouse=True)
def own_services():
    yield
    stop_own_services()


class StandIn(ThreadingHTTPServer):
    """A capture service that runs nothing, and answers as it is told."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.answer = 200, encoded(document())
        self.may_answer = threading.Event()
        self.may_answer.set()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.server.requests.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        self.server.may_answer.wait()
        status, body = self.server.answer
        with suppress(ConnectionError):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_) -> None:
        pass


@pytest.fixture
def stand_in(portal):
    with StandIn() as service:
        threading.Thread(target=service.serve_forever, args=[0.01], daemon=True).start()
        portal.settings = replace(portal.settings, capture_url=service.url)
        yield service
        service.may_answer.set()
        service.shutdown()
