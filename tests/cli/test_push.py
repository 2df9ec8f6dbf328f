"""Pushing to a portal that runs in a thread. No test here runs a model."""

import re
import socket
import tempfile
import threading
from pathlib import Path

import pytest
import uvicorn
from litestar.response.base import ASGIResponse

from layerdiff import push
from layerdiff.api.app import create_app
from layerdiff.capture import launch
from layerdiff.capture.files import load_capture, read_capture
from layerdiff.captures.pushing import Destination
from layerdiff.errors import PushFailed
from layerdiff.forges.addresses import BadAddress
from layerdiff.store.tables.accounts import Role
from tests.support.captures import document, encoded

CAPTURE = read_capture(encoded(document()))


class Front:
    """Stands where a proxy would: it passes requests on, or gives `answer` itself."""

    def __init__(self, app):
        self.app, self.answer, self.paths = app, None, []

    async def __call__(self, scope, receive, send):
        self.paths.append(scope["path"])
        app = self.answer or self.app
        await app(scope, receive, send)


@pytest.fixture
def front(portal):
    front = Front(create_app(portal))
    server = uvicorn.Server(uvicorn.Config(front, lifespan="off", log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        front.origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
        front.page = f"{front.origin}/p/nets"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield front
        server.should_exit = True
        thread.join()


@pytest.fixture
def file(tmp_path):
    CAPTURE.save(file := tmp_path / "net.json")
    return file


@pytest.fixture
def record(layerdiff, nets, monkeypatch, tmp_path):
    """Runs `layerdiff capture`, with `meanwhile` in place of the model."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def run(*options, meanwhile=lambda: None):
        monkeypatch.setattr(launch, "record_here", lambda *_: (meanwhile(), CAPTURE)[1])
        return layerdiff("capture", nets.path, "--model=model.py:Net", "--inputs=2x4", *options)

    return run


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv("LAYERDIFF_TOKEN", raising=False)


def token_of(team, role):
    return team.script(team.add(role, nets=role)).headers["authorization"].split()[1]


def test_each_way_to_push_stores_the_same_capture(
    layerdiff, record, team, front, file, monkeypatch
):
    token = token_of(team, Role.EDITOR)
    first = push(CAPTURE, front.page, token=token)
    assert (first.url, first.already_stored) == (f"{front.page}/capture/{first.id}", False)

    monkeypatch.setenv("LAYERDIFF_TOKEN", f"{token}\r\n")
    again = f"Already stored at {first.url}\n"
    assert layerdiff("push", file, f"{front.page}/captures?model=x") == (0, again, "")
    assert layerdiff("push", file, front.page, "--format=json").json()["id"] == first.id
    assert record("--push", front.page).out.endswith(again)
    piped = record("--push", front.page, "--format=json")
    assert (read_capture(piped.out.encode()), piped.err) == (CAPTURE, again)
    assert token not in repr(Destination.parse(front.page))


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("", "the address of a project's page"),
        ("portal.invalid/p/nets", "the address of a project's page"),
        ("https://portal.invalid/", "the address of a project's page"),
        ("https://portal.invalid:99999/p/nets", "the address of a project's page"),
        ("https://ada:secret@portal.invalid/p/nets", "no user or password"),
        ("http://portal.invalid/p/nets", "plain http, which would expose the token"),
        ("http://localhost.invalid/p/nets", "plain http, which would expose the token"),
    ],
)
def test_a_bad_address_is_refused_before_any_request(address, cause):
    with pytest.raises(BadAddress, match=cause) as caught:
        Destination.parse(address)
    assert "secret" not in str(caught.value)


def test_the_model_does_not_run_if_the_push_would_be_refused(record, team, front, monkeypatch):
    for token, project, cause in [
        ("", "nets", "needs an API token; set LAYERDIFF_TOKEN"),
        ("two words", "nets", "token is malformed"),
        ("layerdiff_revoked", "nets", "refused: .*token"),
        (token_of(team, Role.VIEWER), "nets", "needs the editor role in nets"),
        (token_of(team, Role.EDITOR), "absent", "unknown project 'absent'"),
    ]:
        monkeypatch.setenv("LAYERDIFF_TOKEN", token)
        outcome = record("--push", f"{front.origin}/p/{project}", meanwhile=pytest.fail)
        assert outcome.status == 2 and re.search(cause, outcome.err), outcome.err


def test_a_token_goes_through_no_redirect_and_no_proxy(front, monkeypatch):
    monkeypatch.setenv("http_proxy", front.origin)
    monkeypatch.setenv("no_proxy", "")
    front.answer = ASGIResponse(status_code=307, headers={"Location": "/elsewhere"})
    with pytest.raises(PushFailed, match="follows no redirect"):
        push(CAPTURE, front.page, token="secret")
    assert front.paths == ["/graphql"]  # A proxy would have been asked for a whole URL.


def test_a_recording_outlives_a_failed_push(record, front, tmp_path):
    def failing(status, *options):
        def meanwhile():
            front.answer = ASGIResponse(body="<html>", status_code=status)

        front.answer = None
        outcome = record("--push", front.page, *options, meanwhile=meanwhile)
        kept = Path(re.search("kept in (.*), for `layerdiff push`", outcome.err)[1])
        assert (outcome.status, load_capture(kept)) == (2, CAPTURE)
        assert "model.py:Net()" in outcome.out
        return outcome.err, kept

    assert "allows no upload this large" in failing(413)[0]
    assert "does not answer as a Layerdiff portal" in failing(200)[0]
    said, kept = failing(502, "--output", tmp_path / "own.json")
    assert "status 502" in said and kept.name == "own.json"


def test_a_portal_that_is_away_and_a_file_that_is_no_capture_are_named(layerdiff, file):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        page = f"http://127.0.0.1:{closed.getsockname()[1]}/p/nets"
        assert "cannot reach http://127.0.0.1" in layerdiff("push", file, page).err
        file.write_text("{")
        assert "net.json: the file is cut short" in layerdiff("push", file, page).err
