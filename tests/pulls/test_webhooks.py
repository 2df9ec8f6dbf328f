import pytest

from tests.conftest import WIDER_NET

pytestmark = pytest.mark.usefixtures("project")

PATH = "team/models"
CREATE = 'mutation { createWebhook(project: "models") { url secret } }'
READ = '{ webhook(project: "models") { url deliveredAt } }'


@pytest.fixture
def webhook(client) -> dict[str, str]:
    assert client.answer(READ) is None
    return client.answer(CREATE)


@pytest.fixture
def deliver(forge, client, webhook):
    def post(number=None, secret=webhook["secret"], url=webhook["url"], tail="") -> int:
        delivery = forge.delivery(PATH, secret, number)
        body = delivery["body"] + tail
        return client.post(url, content=body, headers=delivery["headers"]).status_code

    return post


def test_a_push_refreshes_the_project(forge, client, deliver, run_jobs):
    commit = forge.push(PATH, {"model.py": WIDER_NET})
    assert [deliver(), deliver(), deliver(1)] == [202] * 3
    assert forge.requests == []
    assert [job.kind for job in run_jobs()] == ["refresh"]
    head = '{ project(name: "models") { commit(rev: "HEAD") { id } } }'
    assert client.answer(head) == {"commit": {"id": commit}}
    assert client.answer(READ)["deliveredAt"]


def test_the_bot_believes_the_forge_and_not_the_payload(forge, client, deliver, run_jobs, request):
    client.answer('mutation { setPullRequestBot(project: "models", enabled: true) { isEnabled } }')
    run_jobs()
    forge.open_pull(PATH, {"model.py": WIDER_NET})
    request.getfixturevalue("team").stranger()
    assert deliver(number=77) == 202
    assert [job.error for job in run_jobs()] == [None]
    assert len(forge.comments(PATH, 1)) == 1


def test_what_is_not_genuine_changes_nothing(forge, client, webhook, deliver, stored):
    before = stored()
    assert webhook["secret"] not in repr(before)
    assert deliver(secret="guess") == deliver(url="/webhooks/unknown") == 401
    for headers in ({}, {"X-Gitlab-Token": b"\xe9"}, {"X-Hub-Signature-256": b"\xe9"}):
        assert client.post(webhook["url"], headers=headers).status_code == 401
    if forge.kind == "github":
        assert deliver(tail=" ") == 401
    assert stored() == before


@pytest.mark.parametrize("forge_kind", ["github"])
def test_a_new_secret_keeps_the_url_and_ends_the_old_one(client, webhook, deliver):
    renewed = client.answer(CREATE)
    assert renewed["url"] == webhook["url"] == client.answer(READ)["url"]
    assert (deliver(), deliver(secret=renewed["secret"])) == (401, 202)
    client.answer('mutation { removeWebhook(project: "models") }')
    assert (client.answer(READ), deliver(secret=renewed["secret"])) == (None, 401)
