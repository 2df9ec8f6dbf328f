import pytest

from layerdiff.graph.captures import MAX_CAPTURE_BYTES
from layerdiff.portal.callers import Caller
from layerdiff.store.tables.accounts import Role
from tests.support.accounts import CREATE_TOKEN, holding
from tests.support.captures import document, encoded, upload

FILE = encoded(document())


def refusal(client, content=FILE, project="nets", **headers) -> tuple[int, str]:
    response = client.post(f"/captures/{project}", content=content, headers=headers)
    return response.status_code, response.json()["code"]


def test_a_refused_upload_says_why_and_stores_nothing(client, stored):
    before = stored()
    response = client.post("/captures/nets", content=FILE[:-9])
    assert (response.status_code, response.json()) == (
        400,
        {
            "code": "BAD_CAPTURE",
            "message": "the file is cut short: its JSON ends before it is complete",
        },
    )
    assert refusal(client, b"") == (400, "BAD_CAPTURE")
    # The file is sound, so only its announced length can have been looked at.
    assert refusal(client, **{"content-length": str(MAX_CAPTURE_BYTES + 1)}) == (413, "BAD_CAPTURE")
    assert refusal(client, project="absent") == (404, "UNKNOWN_PROJECT")
    assert stored() == before


def test_no_upload_comes_from_another_site_or_a_read_only_caller(team, stored):
    editor = team.browser(team.add("editor", nets=Role.EDITOR))
    for origin in ("https://elsewhere.invalid", "null"):
        assert refusal(editor, origin=origin) == (403, "FORBIDDEN")
    token = editor.answer(CREATE_TOKEN, isReadOnly=True)["secret"]
    assert refusal(holding(team, token)) == (403, "FORBIDDEN")
    assert refusal(team.stranger()) == (401, "UNAUTHENTICATED")
    assert stored()["captures"] == []


def test_a_read_only_portal_gives_captures_and_takes_none(client, portal):
    identity = upload(client, FILE)["id"]
    portal.local_user = Caller(roles={"nets": Role.VIEWER}, is_read_only=True)
    assert client.get(f"/captures/nets/{identity}").json()["target"] == "model.py:Net()"
    assert refusal(client) == (403, "FORBIDDEN")
    deletion = f'mutation {{ deleteCapture(project: "nets", id: "{identity}") }}'
    assert client.error(deletion)[0] == "FORBIDDEN"


@pytest.mark.parametrize(
    ("target", "name"), [("model.py:Net", "Net"), ('a.py:"\r\nX <b>', "X-b"), ("网", "model")]
)
def test_a_download_is_named_after_its_model(client, target, name):
    answer = upload(client, document(target))
    headers = client.get(f"/captures/nets/{answer['id']}").headers
    file = f"{name}-{answer['digest'][:8]}.capture.json"
    assert headers["content-disposition"] == f'attachment; filename="{file}"'
    assert headers["content-type"] == "application/json"
