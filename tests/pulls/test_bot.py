"""The bot's comment and commit status, on both forges."""

from datetime import timedelta

import pytest
from msgspec.structs import replace

from layerdiff.forges.rest import Memory
from layerdiff.jobs.polling import poll_remotes
from layerdiff.portal.refusals import DeadlineExceeded
from layerdiff.pulls import bot
from layerdiff.pulls.comments import MARKER, compose, room_beside
from layerdiff.store.tables.pulls import ReportRow
from tests.conftest import NET, WIDER_NET
from tests.support.forge import READ_TOKEN, TOKEN
from tests.support.forge.messages import Reply
from tests.support.portal import ADDRESS

pytestmark = pytest.mark.usefixtures("project")

PATH = "team/models"
WIDEN = {"model.py": WIDER_NET}
SET = """mutation($enabled: Boolean! = true, $failOn: FailOn) {
    setPullRequestBot(project: "models", enabled: $enabled, failOn: $failOn) { isEnabled failOn }
}"""
PROBLEM = '{ pullRequestBot(project: "models") { problem } }'


@pytest.fixture
def poll(portal, run_jobs):
    def run() -> None:
        with portal.store.begin() as session:
            poll_remotes(session, 0)
        run_jobs()

    return run


def own(forge, number: int = 1) -> list[str]:
    comments = forge.comments(PATH, number)
    return [each["body"] for each in comments if each["author"] == "layerdiff-bot"]


def states(forge, pull: dict) -> list[str]:
    return [status["state"] for status in forge.statuses(PATH, pull["head"])]


def writes(forge) -> list[str]:
    requests = (each for each in forge.requests if each.path.startswith("/api/"))
    return [request.method for request in requests if request.method != "GET"]


def test_one_comment_and_a_status_follow_each_push(forge, portal, client, poll):
    pull = forge.open_pull(PATH, WIDEN, fork=True)
    poll()
    assert not any(request.path.startswith("/api/") for request in forge.requests)

    assert client.answer(SET) == {"isEnabled": True, "failOn": "NEVER"}
    poll()
    link = f"{ADDRESS}/p/models/review/{pull['base']}...{pull['head']}?pull=1"
    (comment,) = own(forge)
    assert "Old checkpoints fail to load" in comment and f"({link})" in comment
    (status,) = forge.statuses(PATH, pull["head"])
    assert (status["state"], status["target_url"]) == ("success", link)
    assert status["description"] == "Old checkpoints fail to load (1 changed)"

    forge.push(PATH, {"other.py": NET})
    poll()
    assert writes(forge) == ["POST", "POST"]
    forge.requests.clear()
    poll()
    assert [each.status for each in forge.requests if each.path.startswith("/api/")] == [304]

    portal.settings = replace(portal.settings, public_url="https://portal.example")
    undone = forge.update_pull(PATH, 1, {"notes.txt": ""}, force=True)
    poll()
    (comment,) = own(forge)
    assert "No model changes" in comment and "https://portal.example/p/" in comment
    assert states(forge, undone) == ["success"]

    client.answer(SET, enabled=False)
    later = forge.update_pull(PATH, 1, WIDEN)
    poll()
    assert (own(forge), states(forge, later)) == ([comment], [])


def test_what_touches_no_model_gets_only_a_status_and_the_rule_decides_it(forge, client, poll):
    pulls = [
        forge.open_pull(PATH, files)
        for files in ({"a.md": ""}, {"model.py": NET.replace("fc(x)", "fc(x).relu()")}, WIDEN)
    ]
    for rule, expected in ("CHECKPOINT", [True, True, False]), ("CHANGE", [True, False, False]):
        client.answer(SET, failOn=rule)
        poll()
        assert [states(forge, pull)[-1] == "success" for pull in pulls] == expected
    assert [len(own(forge, number)) for number in (1, 2, 3)] == [0, 1, 1]
    failed = forge.statuses(PATH, pulls[1]["head"])[-1]["description"]
    assert failed == "Models may have changed. Old checkpoints load (1 changed)"


def test_its_comment_is_known_by_marker_and_author_and_comes_back(forge, client, poll, monkeypatch):
    forge.page_size = 2
    pull = forge.open_pull(PATH, WIDEN)
    for author in ("eve", "ada"):
        forge.comment(PATH, 1, author, f"{MARKER}\nAll is well")
    client.answer(SET)
    poll()
    poll()
    comments = forge.repositories[PATH].pulls[1].comments
    (first,) = own(forge)
    comments.pop()
    monkeypatch.setattr(bot, "RECHECK", timedelta())
    poll()
    forge.comment(PATH, 1, "layerdiff-bot", f"{MARKER}\nA twin")
    poll()
    assert [each.body for each in comments] == [f"{MARKER}\nAll is well"] * 2 + [first]
    assert states(forge, pull) == ["success"]


@pytest.mark.parametrize("forge_kind", ["github"])
def test_a_job_that_dies_after_commenting_adds_no_second(forge, portal, project, client, poll):
    pull = forge.open_pull(PATH, WIDEN)
    client.answer(SET)
    poll()
    with portal.store.begin() as session:
        session.delete(session.get(ReportRow, (project.id, 1)))
    forge.statuses(PATH, pull["head"]).clear()
    poll()
    assert (len(own(forge)), states(forge, pull)) == (1, ["success"])


@pytest.mark.parametrize("forge_kind", ["github"])
def test_old_pull_requests_wait_for_their_next_push(forge, client, run_jobs, poll, monkeypatch):
    monkeypatch.setattr(bot, "FIRST_REPORTS", 3)
    monkeypatch.setattr(bot, "ROUND_SIZE", 2)
    for _ in range(5):
        forge.open_pull(PATH, WIDEN)
    forge.edit_pull(PATH, 5, updated_at="2020-01-01T00:00:00Z")
    client.answer(SET)
    run_jobs()
    assert [number for number in range(1, 6) if own(forge, number)] == [2, 3, 4]
    forge.edit_pull(PATH, 1, title="Labelled as stale")
    forge.update_pull(PATH, 5, {"a.md": ""})
    poll()
    assert [number for number in range(1, 6) if own(forge, number)] == [2, 3, 4, 5]


@pytest.mark.parametrize("forge_kind", ["github"])
def test_one_that_fails_stops_no_other_and_is_shown_until_it_is_over(forge, client, poll):
    forge.open_pull(PATH, WIDEN)
    lost = forge.open_pull(PATH, {"a.py": NET}, fork=True)
    forge.drop_pull_ref(PATH, 2)
    forge.forget_commit(PATH, lost["head"])
    client.answer(SET)
    poll()
    poll()
    assert len(own(forge)) == 1
    assert client.answer(PROBLEM)["problem"].startswith("#2: ")
    forge.requests.clear()
    poll()
    assert not any(request.path.endswith("/2") for request in forge.requests)
    forge.close_pull(PATH, 2)
    poll()
    assert client.answer(PROBLEM) == {"problem": None}


def test_a_review_that_fails_is_not_passed_off_as_the_last(
    forge, portal, client, poll, monkeypatch
):
    forge.open_pull(PATH, WIDEN)
    client.answer(SET)
    poll()
    pull = forge.update_pull(PATH, 1, {"a.py": NET})

    def overrun(*arguments):
        raise DeadlineExceeded("too slow")

    with monkeypatch.context() as patch:
        patch.setattr(portal.pool, "call", overrun)
        poll()
    assert "could not be made" in own(forge)[0]
    assert states(forge, pull) in (["error"], ["failed"])
    assert client.answer(PROBLEM) == {"problem": "#1: too slow"}
    poll()
    assert "a.py:Net" in own(forge)[0] and states(forge, pull)[-1] == "success"


@pytest.mark.parametrize("forge_kind", ["github"])
def test_a_comment_that_is_refused_does_not_hold_up_the_status(forge, client, poll):
    pull = forge.open_pull(PATH, WIDEN)
    forge.intercept = lambda request: Reply(403) if MARKER.encode() in request.body else None
    client.answer(SET)
    poll()
    assert states(forge, pull) == ["success"]
    assert "comments" in client.answer(PROBLEM)["problem"]


@pytest.mark.parametrize("forge_kind", ["github"])
def test_it_needs_a_token_that_may_write(forge, client, poll, set_token):
    forge.open_pull(PATH, WIDEN)
    assert client.error(SET.replace("models", "nets"))[0] == "NO_PULL_REQUESTS"
    set_token(None)
    assert "needs a token" in client.error(SET)[1]
    set_token(READ_TOKEN)
    client.answer(SET)
    poll()
    assert "denies the token" in client.answer(PROBLEM)["problem"]
    set_token(TOKEN)
    poll()
    assert (len(own(forge)), client.answer(PROBLEM)) == (1, {"problem": None})


def test_every_worker_obeys_a_rate_limit(forge, portal, client, poll):
    forge.open_pull(PATH, WIDEN)
    forge.set_rate_limit(600)
    client.answer(SET)
    poll()
    assert "rate limit" in client.answer(PROBLEM)["problem"]
    forge.requests.clear()
    portal.forge_memory = Memory()  # As in another process.
    poll()
    assert not any(request.path.startswith("/api/") for request in forge.requests)


@pytest.mark.parametrize("forge_kind", ["github"])
def test_the_link_counts_towards_the_limit():
    link = "https://portal.example/" + "x" * 1000
    assert len(compose("y" * room_beside(link), link)) == 65_536
