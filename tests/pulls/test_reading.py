"""Pull requests over GraphQL, on both forges."""

import logging
import shutil

import pytest

from layerdiff.pulls import reading
from layerdiff.store.tables.accounts import Role
from tests.conftest import NET, WIDER_NET
from tests.support.forge import TOKEN
from tests.support.forge.messages import Reply, json_reply

pytestmark = pytest.mark.usefixtures("project")

PATH = "team/models"
WIDEN = {"model.py": WIDER_NET}
PINNED = '{ pullRequest(project: "models", number: 1) { number url base head } }'
LIST = """query($state: PullRequestState = OPEN, $first: Int! = 30, $after: Int) {
    pullRequests(project: "models", state: $state, first: $first, after: $after) { number }
}"""
REVIEW = """query($base: String!, $head: String!) {
    review(project: "models", base: $base, head: $head) { models { target status } }
}"""
UPDATED = """query($base: String!, $head: String!) {
    pullRequestUpdated(project: "models", number: 1, base: $base, head: $head)
}"""
FIND = "query($url: String!) { findPullRequest(url: $url) { project number } }"
WIDENED = {"models": [{"target": "model.py:Net", "status": "CHANGED"}]}


def sides(pull: dict) -> dict:
    return {"base": pull["base"], "head": pull["head"]}


def test_a_fork_is_reviewed_from_where_it_left_a_base_that_moved(forge, client, stored):
    opened = forge.open_pull(PATH, WIDEN, "Widen <b>it</b>", "wider", fork=True, draft=True)
    forge.push(PATH, {"other.py": NET})
    pull = forge.update_pull(PATH, 1, {"notes.txt": "wider"})
    forge.edit_pull(PATH, 1, is_fork_deleted=True)
    before = stored()
    assert client.answer(PINNED) == pull | {"base": opened["base"]}
    assert client.answer(REVIEW, **sides(pull)) == WIDENED
    fields = "title author state isDraft isFork baseBranch headBranch"
    described = client.answer(PINNED.replace("number url base head", fields))
    assert list(described.values()) == [
        "Widen <b>it</b>",
        "ada",
        "OPEN",
        True,
        True,
        "main",
        "wider",
    ]
    assert client.answer(UPDATED, **sides(pull)) is False
    assert client.answer(LIST) == [{"number": 1}]
    assert stored() == before


@pytest.mark.parametrize("how", ["merge", "squash", "rebase", "close"])
def test_one_that_has_ended_shows_what_it_changed(forge, client, how):
    forge.open_pull(PATH, WIDEN)
    pull = forge.update_pull(PATH, 1, {"notes.txt": "wider"})
    forge.push(PATH, {"other.py": NET})
    if how == "close":
        forge.close_pull(PATH, 1)
        forge.delete_branch(PATH, "change-1")
    else:
        forge.merge_pull(PATH, 1, how)
    forge.drop_pull_ref(PATH, 1)
    assert client.answer(PINNED) == pull
    assert client.answer(LIST, state="CLOSED" if how == "close" else "MERGED") == [{"number": 1}]
    assert client.answer(LIST, state="MERGED" if how == "close" else "CLOSED") == []
    # Also where all that is known of the base branch is a tip that holds the merge.
    tip = forge.push(PATH, {"later.py": ""})
    forge.edit_pull(PATH, 1, base_tip=tip, is_prepared=False)
    assert client.answer(PINNED) == pull


def test_a_push_is_an_update_and_a_moved_base_is_none(forge, client, monkeypatch):
    first = forge.open_pull(PATH, WIDEN)
    assert client.answer(PINNED) == first
    forge.requests.clear()
    monkeypatch.setattr(reading, "FRESH_SECONDS", 3600)
    assert [client.answer(UPDATED, **sides(first)) for _ in range(3)] == [False] * 3
    assert forge.requests == []

    monkeypatch.setattr(reading, "FRESH_SECONDS", 0)
    assert client.answer(UPDATED, **sides(first)) is False
    assert [request.status for request in forge.requests] == [304]
    forge.edit_pull(PATH, 1, base_tip=forge.push(PATH, {"other.py": NET}))
    assert client.answer(UPDATED, **sides(first)) is False

    forced = forge.update_pull(PATH, 1, {"model.py": NET + "\n"}, force=True)
    assert client.answer(UPDATED, **sides(first)) is True
    assert client.answer(PINNED) == forced
    assert client.answer(UPDATED, **sides(forced)) is False
    assert client.answer(REVIEW, **sides(first)) == WIDENED


@pytest.mark.parametrize("forge_kind", ["github"])
def test_a_pinned_review_opens_after_a_force_push_and_a_wiped_mirror(forge, client, portal):
    first = forge.open_pull(PATH, WIDEN, fork=True)
    forge.update_pull(PATH, 1, {"notes.txt": ""}, force=True)
    shutil.rmtree(portal.settings.data / "mirrors")
    assert client.answer(REVIEW, **sides(first)) == WIDENED


@pytest.mark.parametrize("forge_kind", ["github"])
def test_a_commit_that_is_gone_is_said_to_be(forge, client):
    pull = forge.open_pull(PATH, WIDEN, fork=True)
    forge.drop_pull_ref(PATH, 1)
    forge.forget_commit(PATH, pull["head"])
    assert client.error(PINNED)[0] == "MISSING_REF"
    assert client.error(REVIEW, **sides(pull))[0] == "UNKNOWN_REVISION"
    forge.requests.clear()
    assert client.error(REVIEW, **sides(pull))[0] == "UNKNOWN_REVISION"
    assert forge.requests == []


def test_the_list_is_paged_and_a_link_leads_nowhere_else(forge, elsewhere, client):
    forge.page_size = 2
    for _ in range(6):
        forge.open_pull(PATH, WIDEN)
    forge.close_pull(PATH, 4)

    def numbers(**arguments) -> list[int]:
        return [pull["number"] for pull in client.answer(LIST, **arguments)]

    assert (numbers(first=2), len(forge.requests)) == ([6, 5], 1)
    assert numbers(first=2, after=4) == [3, 2]
    assert numbers(state=None) == [6, 5, 4, 3, 2, 1]
    forge.origin = elsewhere.origin  # As behind a proxy, its links name another host.
    assert (numbers(), elsewhere.requests) == ([6, 5, 3, 2, 1], [])


def test_a_spent_rate_limit_is_obeyed(forge, client):
    forge.set_rate_limit(600)
    for query in (PINNED, LIST):
        code, message = client.error(query)
        assert code == "FORGE_RATE_LIMITED"
        assert 540 < int(message.split()[-2]) <= 600
    assert len(forge.requests) == 1


def test_each_failure_has_its_code(forge, elsewhere, client, set_token):
    assert client.error(PINNED)[0] == "FORGE_NOT_FOUND"
    for reply in (
        Reply(200, b"<html>"),
        json_reply({"number": "one"}),
        Reply(503),
        Reply(307, headers={"Location": elsewhere.origin}),
    ):
        forge.intercept = lambda request, reply=reply: reply
        assert client.error(PINNED)[0] == "FORGE_UNREACHABLE"
    assert elsewhere.requests == []
    forge.intercept = lambda request: None
    mistype = 'mutation { setProjectToken(project: "models", token: "mistyped") { name } }'
    assert client.error(mistype)[0] == "FORGE_DENIED"
    assert client.error(PINNED)[0] == "FORGE_NOT_FOUND"
    # A forge that is away cannot say so, and a token may also expire later.
    forge.set_offline()
    set_token("mistyped")
    forge.set_offline(False)
    assert client.error(PINNED)[0] == "FORGE_DENIED"
    forge.set_offline()
    assert client.error(PINNED)[0] == "FORGE_UNREACHABLE"
    assert client.error(PINNED.replace("models", "nets"))[0] == "NO_PULL_REQUESTS"


def test_a_renamed_repository_is_followed_within_its_host(forge, client):
    pull = forge.open_pull(PATH, WIDEN)
    hosted = forge.repositories[PATH]
    hosted.path, hosted.folder = "team/new", hosted.folder.rename(hosted.folder.with_stem("new"))
    forge.intercept = lambda request: (
        Reply(301, headers={"Location": request.target.replace("models", "new")})
        if "models" in request.path
        else None
    )
    assert client.answer(PINNED) == pull


@pytest.mark.parametrize("forge_kind", ["github"])
def test_a_host_that_is_no_longer_allowed_is_left_alone(forge, client):
    pull = forge.open_pull(PATH, WIDEN)
    client.answer("mutation($url: String!) { removeForgeHost(url: $url) }", url=forge.origin)
    for query in (PINNED, LIST):
        assert client.error(query)[0] == "HOST_NOT_ALLOWED"
    assert client.error(REVIEW, **sides(pull))[0] == "HOST_NOT_ALLOWED"
    assert forge.requests == []


def test_a_url_is_found_only_among_the_callers_projects(forge, elsewhere, team):
    url = forge.open_pull(PATH, WIDEN)["url"]
    viewer = team.browser(team.add("vera", models=Role.VIEWER))
    pasted = url.replace("team/", "Team/") + "/files#top"
    assert viewer.answer(FIND, url=pasted) == {"project": "models", "number": 1}
    assert viewer.error(FIND, url=forge.origin)[0] == "BAD_ADDRESS"
    foreign = url.replace(forge.origin, elsewhere.origin)
    code, message = viewer.error(FIND, url=foreign)
    assert code == "NO_MATCHING_PROJECT"
    outsider = team.browser(team.add("otto", nets=Role.ADMIN))
    assert outsider.error(FIND, url=url) == (code, message.replace(elsewhere.origin, forge.origin))
    assert forge.requests == elsewhere.requests == []


def test_the_token_is_only_ever_in_a_header(forge, client, portal, stored, caplog):
    caplog.set_level(logging.DEBUG)
    pull = forge.open_pull(PATH, WIDEN)
    assert client.answer(PINNED) == pull
    assert forge.requests[0].token == TOKEN
    forge.intercept = lambda request: json_reply({"message": f"{TOKEN} lacks a scope"}, 403)
    code, message = client.error(PINNED)
    assert code == "FORGE_DENIED" and message.endswith("[token] lacks a scope")
    targets = [request.target for request in forge.requests]
    assert TOKEN not in repr([caplog.text, stored(), targets])
    files = [file for file in portal.settings.data.rglob("*") if file.is_file()]
    assert not any(TOKEN.encode() in file.read_bytes() for file in files)
