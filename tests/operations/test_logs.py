"""Request ids, and what a line of the log may hold."""

import json
import logging
from collections.abc import Callable

import pytest

from layerdiff.operations.logs import formatter_for
from layerdiff.operations.settings import LogSettings
from layerdiff.portal import registry

PROJECTS = {"query": "{ projects { name } }"}


@pytest.fixture
def logged(caplog, monkeypatch) -> Callable[[], list[dict]]:
    caplog.set_level(logging.INFO, "layerdiff")
    # Every test shares this handler.
    monkeypatch.setattr(caplog.handler, "formatter", formatter_for(LogSettings(format="json")))
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def test_a_request_has_one_line_under_the_id_that_it_is_answered_with(client, logged):
    given = {"edge-1": True, "two words": False, "x" * 129: False, "": False}
    for identity, is_kept in given.items():
        response = client.post("/graphql", json=PROJECTS, headers={"X-Request-Id": identity})
        assert (response.headers["x-request-id"] == identity) is is_kept
        assert logged()[-1]["request_id"] == response.headers["x-request-id"]
    client.get("/healthz")
    lines = logged()
    assert len({line["request_id"] for line in lines}) == len(lines) == len(given)
    wanted = {"event": "request", "route": "/graphql", "status": 200, "fields": "Query.projects"}
    assert wanted.items() <= lines[0].items()


def test_a_fault_names_the_id_that_finds_its_traceback(client, logged, monkeypatch):
    monkeypatch.setattr(registry, "add_remote", lambda *_: 1 / 0)
    query = 'mutation { addProject(url: "https://a.invalid/b/c") { name } }'
    (error,) = client.query(query)["errors"]
    fault, request = logged()
    assert fault["request_id"] == request["request_id"] == error["extensions"]["requestId"]
    assert fault["request_id"] in error["message"]
    assert ("ZeroDivisionError" in fault["exception"], request["error"]) == (True, "INTERNAL")


def test_no_secret_reaches_the_log(team, logged):
    admin = team.add("ada", is_admin=True)
    client = team.script(admin)
    token = client.headers["authorization"].split()[1]
    share = 'mutation { shareReview(project: "nets", base: "HEAD~1", head: "HEAD") { url } }'
    link = client.answer(share)["url"]
    team.guest(link).answer("{ shared { title } }")
    team.stranger().get(link)
    client.get("/auth/oidc/callback?code=hunter2&state=hunter2", follow_redirects=False)
    client.post("/webhooks/hunter2", content=b"hunter2")
    client.put("/s/hunter2")
    client.query('mutation { signIn(email: "a@b.invalid", password: "hunter2") { name } }')
    client.query('mutation { signIn(password: "hunter2"')
    requests = [line for line in logged() if line["event"] == "request"]
    assert (len(requests), requests[0]["user"]) == (8, admin.id)
    text = json.dumps(logged())
    assert [each for each in (token, link.rpartition("/")[2], "hunter2") if each in text] == []


def test_a_text_cannot_forge_a_line():
    record = logging.makeLogRecord(
        {"msg": "one\nERROR two", "levelname": "INFO", "project": "a\nb"}
    )
    (line,) = formatter_for(LogSettings()).format(record).splitlines()
    assert line.endswith(r'project="a\nb"')
