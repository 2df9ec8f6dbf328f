"""The service as a process: the command, and the child that a portal starts."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import httpx
import msgspec
import pytest
from msgspec.structs import replace

from layerdiff.capture.launch import Order
from layerdiff.errors import BadArgument, Refusal, UnknownTarget
from layerdiff.portal.settings import read_settings
from layerdiff.service.client import Endpoint
from layerdiff.service.orders import CaptureRequest
from layerdiff.service.refusals import ServiceBusy, ServiceUnavailable
from layerdiff.snapshots.commits import CommitFiles
from tests.conftest import NET
from tests.support.jobs import until
from tests.support.recording import ENABLE, RECORD, processes_with

SHAPES = """{ graph(project: "nets", model: "model.py:Net()", inputs: "2x4") {
  nodes { outputs { shape } } } }"""


@pytest.fixture
def start_service(executable):
    services = []

    def start(*arguments, **variables) -> tuple[subprocess.Popen, Endpoint]:
        service = subprocess.Popen(
            [executable, "capture-service", *arguments],
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        services.append(service)
        greeting = service.stdout.readline()
        assert greeting, service.stderr.read()
        return service, Endpoint(greeting.split()[-1])

    yield start
    for service in services:
        service.kill()
        service.communicate()


def request_for(source: str, model: str = "model.py:Net()") -> bytes:
    sources = CommitFiles({"model.py": source.encode()})
    return msgspec.json.encode(CaptureRequest(Order(model, "2x4"), sources))


def test_with_no_sandbox_shapes_are_inferred_and_no_code_runs(
    nets, portal, client, run_jobs, start_service, tmp_path
):
    ran = tmp_path / "ran"
    nets.commit({"model.py": f"open({str(ran)!r}, 'w')\n{NET}"})
    with tempfile.TemporaryDirectory() as short:
        service, endpoint = start_service("--socket", f"{short}/socket", PATH=short)
        portal.settings = replace(portal.settings, capture_url=endpoint.url)
        assert client.answer(SHAPES)["nodes"][0] == {"outputs": [{"shape": [2, 8]}]}
        assert "bubblewrap" in client.answer('{ captureServiceProblem(project: "nets") }')
        client.answer(ENABLE)
        client.answer(RECORD)
        assert [job.error_code for job in run_jobs()] == ["NO_SANDBOX"]
        assert not ran.exists()

        service.terminate()
        assert "captures will be refused" in service.communicate(timeout=60)[1]
        assert (service.returncode, os.listdir(short)) == (0, [])
    assert client.error(SHAPES.replace("2x4", "3x4"))[0] == "SHAPES_UNAVAILABLE"
    client.answer(RECORD)
    assert [job.error_code for job in run_jobs()] == [ServiceUnavailable.code]


@pytest.mark.usefixtures("python")
def test_a_full_queue_refuses_and_whoever_leaves_frees_a_place(start_service, tmp_path):
    limits = {"LAYERDIFF_CAPTURE_AT_ONCE": "1", "LAYERDIFF_CAPTURE_WAITING": "0"}
    (scratch := tmp_path / "scratch").mkdir()
    _, endpoint = start_service("--port", "0", TMPDIR=str(scratch), **limits)
    url, mark = httpx.URL(endpoint.url), f"Net_{uuid.uuid4().hex}"
    assert url.host == "127.0.0.1"
    endless = request_for("while True: pass", f"model.py:{mark}()")
    with socket.create_connection((url.host, url.port)) as first:
        head = f"POST /captures HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(endless)}\r\n"
        first.sendall(f"{head}\r\n".encode() + endless)
        until(lambda: processes_with(mark))
        with pytest.raises(ServiceBusy, match="LAYERDIFF_CAPTURE_WAITING"):
            endpoint.capture(request_for("#" * 2**22))
        assert endpoint.problem() is None
    until(lambda: not processes_with(mark) and not os.listdir(scratch))

    with pytest.raises(UnknownTarget, match=r"no file other\.py"):
        endpoint.capture(request_for(NET, "other.py:Net()"))
    with pytest.raises(BadArgument, match="no request for a capture"):
        endpoint.capture(b"\x80\x04.")
    page = {"Origin": "http://page.invalid"}
    answer = httpx.post(url.join("/captures"), content=endless, headers=page, trust_env=False)
    assert "no web page" in answer.json()["message"]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_portals_own_service_has_no_secrets_comes_back_and_ends_with_it(tmp_path):
    program = """
from layerdiff.service.child import own_service
from layerdiff.service.settings import ServiceSettings
while True:
    print(own_service(ServiceSettings(python=input())).url, flush=True)"""
    mark = uuid.uuid4().hex
    (tmp_path / "random.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    parent = subprocess.Popen(
        [sys.executable, "-P", "-c", program],
        cwd=tmp_path,
        env=os.environ | {"LAYERDIFF_SECRET_KEY": mark},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )

    def ask() -> str:
        print(f"/{mark}", file=parent.stdin, flush=True)
        return parent.stdout.readline().strip()

    with parent:
        try:
            first = ask()
            assert ask() == first
            (child,) = processes_with(mark)
            assert mark.encode() not in (child / "environ").read_bytes()
            os.kill(int(child.name), signal.SIGKILL)
            until(lambda: ask() != first)
            second = ask()
            assert "LAYERDIFF_CAPTURE_PYTHON" in Endpoint(second).problem()
        finally:
            parent.kill()
    until(lambda: not processes_with(mark))
    assert not any(Path(url.removeprefix("unix:")).parent.exists() for url in (first, second))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "value"), [("URL", "capture:8766"), ("URL", "unix:here"), ("MEMORY_MB", "4G")]
)
def test_a_bad_setting_is_refused_at_start(monkeypatch, name, value):
    monkeypatch.setenv(f"LAYERDIFF_CAPTURE_{name}", value)
    with pytest.raises(Refusal, match=f"LAYERDIFF_CAPTURE_{name}"):
        read_settings()
