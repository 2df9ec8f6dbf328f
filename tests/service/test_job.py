"""Asking for a capture, with a stand-in for the service."""

import base64
import json
import os

from layerdiff.jobs.recording import MAX_UNFINISHED
from layerdiff.service import client as service_client
from layerdiff.store.tables.accounts import Role
from tests.conftest import NET, WIDER_NET
from tests.support.captures import document, edge, encoded
from tests.support.forge import TOKEN
from tests.support.jobs import until
from tests.support.recording import CAPTURES, ENABLE, RECORD

DISABLE = 'mutation { disableCaptures(project: "nets") { runsCaptures } }'
JOBS = '{ jobs(project: "nets") { kind state result } }'


def test_it_is_off_until_enabled_and_is_checked_again(client, stand_in, run_jobs):
    assert client.answer('{ project(name: "nets") { runsCaptures } }') == {"runsCaptures": False}
    assert client.error(RECORD)[0] == "CAPTURES_OFF"
    assert client.answer(ENABLE) == {"runsCaptures": True}
    client.answer(RECORD)
    assert client.answer(DISABLE) == {"runsCaptures": False}
    assert [job.error_code for job in run_jobs()] == ["CAPTURES_OFF"]
    assert stand_in.requests == []


def test_the_commit_that_was_asked_for_is_sent_and_stored(
    nets, client, team, settings, stand_in, run_jobs
):
    team.browser(team.add("root", is_admin=True)).answer(ENABLE)
    editor = team.script(team.add("ada", nets=Role.EDITOR))
    first = nets.git("rev-parse", "HEAD~1")
    # Longer than PostgreSQL can index.
    inputs = f"2x4, tag='{os.urandom(3000).hex()}'"
    asked = {"rev": "main~1", "inputs": inputs, "device": "meta", "train": True}
    assert editor.answer(RECORD, **asked) == editor.answer(RECORD, **asked)
    nets.commit({"model.py": ""})
    run_jobs()
    (request,) = stand_in.requests
    order = {"model": "model.py:Net()", "inputs": inputs, "device": "meta", "training": True}
    assert request["order"] == order
    assert request["sources"]["files"] == {"model.py": base64.b64encode(NET.encode()).decode()}
    assert str(settings.data.resolve()) in request["hidden"]
    (stored,) = editor.answer(CAPTURES)
    assert (stored["commit"], stored["author"]) == (first, "ada")
    assert editor.answer(JOBS) == [
        {"kind": "CAPTURE", "state": "SUCCEEDED", "result": stored["id"]}
    ]


def test_bad_requests_make_no_job(client):
    client.answer(ENABLE)
    for variables, code in [
        ({"rev": "WORKTREE"}, "UNKNOWN_REVISION"),
        ({"rev": "nowhere"}, "UNKNOWN_REVISION"),
        ({"model": "Net"}, "UNKNOWN_TARGET"),
        ({"model": "../model.py:Net()"}, "UNKNOWN_TARGET"),
        ({"inputs": "1x("}, "BAD_INPUTS"),
        ({"inputs": "'\ud800'"}, "BAD_ARGUMENT"),
        ({"inputs": "1," * 6000}, "BAD_ARGUMENT"),
        ({"device": "--help"}, "BAD_ARGUMENT"),
        ({"device": "cuda"}, "BAD_ARGUMENT"),
    ]:
        assert client.error(RECORD, **variables)[0] == code, variables
    assert client.answer(JOBS) == []
    for size in range(MAX_UNFINISHED):
        client.answer(RECORD, inputs=f"{size}x4")
    assert client.error(RECORD, inputs="99x4")[0] == "CAPTURE_SERVICE_BUSY"
    assert len(client.answer(JOBS)) == MAX_UNFINISHED


def test_an_answer_is_not_trusted_and_a_failure_is_not_retried(
    client, stand_in, run_jobs, monkeypatch
):
    monkeypatch.setattr(service_client, "MAX_CAPTURE_BYTES", 10_000)
    client.answer(ENABLE)
    forged = json.dumps({"code": "UNAUTHENTICATED", "message": "\0\x1b[2J" + "x" * 5000}).encode()
    cases = [
        (200, encoded(document())[:-9], "BAD_CAPTURE"),
        (200, encoded(document() | {"edges": [edge("x", "nowhere")]}), "BAD_CAPTURE"),
        (200, encoded(document(sources={"../../secret.py": ""})), "BAD_CAPTURE"),
        (200, b" " * 10_001, "CAPTURE_FAILED"),
        (400, forged, "CAPTURE_FAILED"),
        (502, b"<h1>Bad gateway</h1>", "CAPTURE_SERVICE_UNAVAILABLE"),
    ]
    for status, body, code in cases:
        stand_in.answer = status, body
        client.answer(RECORD)
        (job,) = run_jobs()
        assert (job.error_code, job.attempts, job.result) == (code, 1, None)
        assert job.error.isprintable() and len(job.error) < 2000
    assert len(stand_in.requests) == len(cases)
    assert client.answer(CAPTURES) == []


def test_no_review_webhook_or_bot_starts_one(forge, client, add_remote, stand_in, run_jobs):
    add_remote("models")
    run_jobs()
    client.answer(ENABLE, project="models")
    client.answer(f'mutation {{ setProjectToken(project: "models", token: "{TOKEN}") {{ name }} }}')
    client.answer('mutation { setPullRequestBot(project: "models", enabled: true) { isEnabled } }')
    client.answer('mutation { followModel(project: "models", model: "model.py:Net") { id } }')
    webhook = client.answer('mutation { createWebhook(project: "models") { url secret } }')
    forge.push("team/models", {"model.py": WIDER_NET})
    forge.open_pull("team/models", {"model.py": NET})
    for number in (None, 1):
        delivery = forge.delivery("team/models", webhook["secret"], number)
        client.post(webhook["url"], content=delivery["body"], headers=delivery["headers"])
    kinds = {job.kind for job in run_jobs()}
    review = '{ review(project: "models", base: "HEAD~1", head: "HEAD") { models { status } } }'
    assert client.answer(review) == {"models": [{"status": "CHANGED"}]}
    assert len(forge.comments("team/models", 1)) == 1
    assert "refresh" in kinds and "capture" not in kinds
    assert (run_jobs(), stand_in.requests) == ([], [])

    client.answer(RECORD, project="models")
    assert [job.error for job in run_jobs()] == [None]
    assert len(stand_in.requests) == 1


def test_a_long_capture_holds_up_no_other_job(client, stand_in, start_worker, monkeypatch):
    def states() -> list[str]:
        return [job["state"] for job in client.answer(JOBS)]

    monkeypatch.setenv("LAYERDIFF_CAPTURE_URL", stand_in.url)
    stand_in.may_answer.clear()
    client.answer(ENABLE)
    client.answer(RECORD)
    start_worker(3600)
    until(lambda: stand_in.requests)
    client.answer('mutation { refreshProject(project: "nets") { id } }')
    until(lambda: states() == ["SUCCEEDED", "RUNNING"])
    stand_in.may_answer.set()
    until(lambda: states() == ["SUCCEEDED"] * 2)
