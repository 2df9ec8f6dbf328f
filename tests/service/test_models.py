"""Real models, from an editor's request through the portal's own service and its sandbox."""

import socket
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from msgspec.structs import replace

from layerdiff.portal.settings import Settings
from layerdiff.service.child import stop_own_services
from layerdiff.service.settings import ServiceSettings
from layerdiff.snapshots.memory import blob_id
from tests.conftest import NET
from tests.support.recording import CAPTURES, ENABLE, RECORD

pytestmark = pytest.mark.usefixtures("python")

REVIEW = '{ review(project: "nets", base: "EMPTY", head: "HEAD") { models { status } } }'
REACH = """
import os, socket

def connect(family, address):
    with socket.socket(family) as client:
        client.connect(address)
    return True

def has_variable():
    texts = [str(os.environ)] + [read(each) for each in ("/proc/1/environ", "/proc/self/environ")]
    return any({secret!r} in text for text in texts)

def read(file):
    try:
        return open(file, errors="replace").read()
    except OSError:
        return ""

def reached():
    for name, attempt in {{
        "port": lambda: connect(socket.AF_INET, {port!r}),
        "socket": lambda: connect(socket.AF_UNIX, {socket!r}),
        "abstract": lambda: connect(socket.AF_UNIX, {abstract!r}),
        "file": lambda: read({file!r}),
        "link": lambda: read("link.txt"),
        "key": lambda: read({key!r}),
        "variable": has_variable,
    }}.items():
        try:
            if attempt():
                yield name
        except OSError:
            pass
"""


@pytest.fixture
def settings(tmp_path) -> Settings:
    """On SQLite alone, as these are slow. The job's use of the store is tested without torch."""
    return Settings(data=tmp_path / "data")


def net_that(statement: str) -> str:
    return NET.replace("return self.fc(x)", f"x = self.fc(x)\n        {statement}")


@pytest.fixture
def record(nets, client, run_jobs):
    """Commits the files, and gives the finished job."""
    client.answer(ENABLE)

    def run(files: dict[str, str], **asked):
        nets.commit(files)
        client.answer(RECORD, **asked)
        (job,) = run_jobs()
        return job

    return run


def test_a_model_is_recorded_and_reaches_no_listener_file_or_variable(
    nets, client, record, settings, tmp_path, monkeypatch
):
    secret = uuid.uuid4().hex
    monkeypatch.setenv("LAYERDIFF_TEST_SECRET", secret)
    # The service itself is given this one, so only the sandbox keeps it out.
    monkeypatch.setenv("USER", secret)
    stop_own_services()
    (tmp_path / "private.txt").write_text(secret)
    (nets.path / "link.txt").symlink_to(tmp_path / "private.txt")
    monkeypatch.chdir(tmp_path)
    with (
        socket.create_server(("127.0.0.1", 0)) as port,
        socket.create_server("socket", family=socket.AF_UNIX) as named,
        socket.create_server(f"\0{secret}", family=socket.AF_UNIX) as abstract,
    ):
        reach = REACH.format(
            secret=secret,
            port=port.getsockname(),
            socket=str(tmp_path / "socket"),
            abstract=f"\0{secret}",
            file=str(tmp_path / "private.txt"),
            key=str(settings.data / "secret.key"),
        )
        # What it reached would be in its error, and so in the capture.
        model = net_that("assert not (found := [*reached()]), found\n        return x")
        files = {"reach.py": reach, "model.py": f"from reach import reached\n{model}"}
        job = record(files)
        assert job.error is None
        capture = client.get(f"/captures/nets/{job.result}").json()
        assert capture["complete"], capture["notes"]
        for listener in (port, named, abstract):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()

        control = [sys.executable, "-c", "import reach; print(*reach.reached())"]
        monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
        found = subprocess.check_output(control, cwd=nets.path, text=True)
        assert found.split() == ["port", "socket", "abstract", "file", "link", "key", "variable"]
    assert capture["sources"] == {name: blob_id(text.encode()) for name, text in files.items()}
    (layer,) = (node for node in capture["nodes"] if node["path"] == "fc")
    assert layer["outputs"][0]["shape"] == [2, 8]
    assert client.answer(CAPTURES)[0]["commit"] == nets.git("rev-parse", "HEAD")


def test_a_call_that_raises_stores_its_partial_capture(client, record):
    # On the meta device, a weight may be larger than the limit on memory.
    model = net_that("return self.fc(x)").replace("4, 8", "4, 2**28 + 1, bias=False")
    job = record({"model.py": model}, device="meta")
    assert job.error is None
    assert [(each["id"], each["failed"]) for each in client.answer(CAPTURES)] == [
        (job.result, True)
    ]


def test_a_missing_dependency_names_the_setting(record):
    job = record({"model.py": f"import absent_library\n{NET}"})
    assert job.error_code == "CAPTURE_FAILED"
    assert "at model.py:1: No module named 'absent_library'" in job.error
    assert "LAYERDIFF_CAPTURE_PYTHON" in job.error


@pytest.mark.parametrize(
    ("limits", "statement", "error"),
    [
        (
            {"seconds": 3},
            "while True: pass",
            "ran longer than its limit of 3 seconds (LAYERDIFF_CAPTURE_SECONDS)",
        ),
        (
            {},
            "return [x.new_empty(2**28) for _ in range(64)]",
            "needed more memory than its limit of 4,096 MB (LAYERDIFF_CAPTURE_MEMORY_MB)",
        ),
    ],
    ids=["endless", "hungry"],
)
def test_a_runaway_model_is_ended_while_the_portal_answers(
    nets, portal, client, run_jobs, limits, statement, error
):
    portal.settings = replace(portal.settings, service=ServiceSettings(**limits))
    nets.commit({"model.py": net_that(statement)})
    client.answer(ENABLE)
    client.answer(RECORD)
    steps = set()
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(run_jobs)
        while not wait([running], 0.2).done:
            assert client.answer(REVIEW) == {"models": [{"status": "ADDED"}]}
            steps.add(client.answer('{ jobs(project: "nets") { step } }')[0]["step"])
    (job,) = running.result()
    assert "Running the model" in steps
    assert job.error_code == "CAPTURE_LIMIT" and error in job.error
    assert client.answer(CAPTURES) == []
    assert client.answer('{ captureServiceProblem(project: "nets") }') is None
