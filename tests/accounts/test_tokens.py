"""API tokens."""

from datetime import timedelta

import pytest
from sqlalchemy import update

from layerdiff.accounts import tokens
from layerdiff.store.tables.accounts import CredentialRow, Role
from tests.support.accounts import (
    CREATE_TOKEN,
    INVITE,
    INVITE_TO_NETS,
    PASSWORD,
    PROJECTS,
    SIGN_IN,
    expire,
    holding,
    who,
)

REVOKE = "mutation ($id: String!) { revokeApiToken(id: $id) }"


def last_use(client) -> str | None:
    # The recorder has one thread, so this waits for whatever it was given before.
    tokens._RECORDER.submit(int).result()
    (token,) = client.answer("{ apiTokens { usedAt } }")
    return token["usedAt"]


def test_only_its_owner_revokes_a_token_and_it_ends_at_once(team, admin):
    bo = team.add("bo")
    made = team.browser(bo).answer(CREATE_TOKEN)
    assert team.browser(admin).answer("{ apiTokens { id } }") == []
    assert team.client.error(REVOKE, id=made["token"]["id"])[0] == "NOT_FOUND"
    assert who(holding(team, made["secret"])) == bo.email
    team.client.answer(REVOKE, id=made["token"]["id"])
    assert team.client.error(PROJECTS)[0] == "UNAUTHENTICATED"


def test_an_expired_token_is_refused_and_listed_for_a_month(team, client, ada):
    secret = client.answer(CREATE_TOKEN, days=1)["secret"]
    for days, listed in ((1, [{"name": "CI"}]), (31, [])):
        expire(team.portal, CredentialRow, timedelta(days))
        assert who(holding(team, secret)) is None
        team.stranger().answer(SIGN_IN, email=ada, password=PASSWORD)
        assert client.answer("{ apiTokens { name } }") == listed


def test_tokens_have_bounds(team, admin, monkeypatch):
    client = team.browser(admin)
    for bad in ({"days": 0}, {"days": 2**31 - 1}, {"name": ""}, {"name": "x" * 101}):
        assert client.error(CREATE_TOKEN, **bad)[0] == "BAD_ARGUMENT"
    monkeypatch.setattr(tokens, "MAX_TOKENS", 1)
    client.answer(CREATE_TOKEN)
    assert client.error(CREATE_TOKEN)[0] == "CONFLICT"


@pytest.mark.parametrize("rights", [{"is_admin": True}, {"nets": Role.ADMIN}])
def test_a_read_only_token_is_a_viewer_with_no_mutations(team, rights):
    made = team.browser(team.add("bo", **rights)).answer(CREATE_TOKEN, isReadOnly=True)
    client = holding(team, made["secret"])
    assert client.answer(PROJECTS) == [{"name": "nets", "role": "VIEWER"}]
    assert client.error("{ people { name } }")[0] == "FORBIDDEN"
    assert client.error(REVOKE, id=made["token"]["id"]) == ("FORBIDDEN", "this access is read-only")


def test_a_token_makes_no_lasting_credential(team, admin):
    client = team.script(admin)
    for mutation in (
        CREATE_TOKEN,
        INVITE,
        INVITE_TO_NETS,
        "mutation ($email: String!) { createPasswordReset(email: $email) }",
        "mutation ($email: String!) { setAdmin(email: $email, isAdmin: true) { name } }",
        "mutation ($email: String!) { enablePerson(email: $email) { name } }",
        'mutation { changePassword(current: "", password: "") { name } }',
    ):
        assert "needs a sign-in" in client.error(mutation, email=admin.email)[1], mutation


def test_use_is_recorded_but_not_each_time(team, admin):
    secret = team.browser(admin).answer(CREATE_TOKEN)["secret"]
    assert last_use(team.client) is None
    who(holding(team, secret))
    first = last_use(team.client)
    assert first is not None
    assert last_use(team.client) == first


def test_a_read_does_not_wait_to_record_its_use(team, admin):
    secret = team.browser(admin).answer(CREATE_TOKEN)["secret"]
    with team.portal.store.begin() as writer:
        writer.execute(update(CredentialRow).values(name="locked"))
        assert who(holding(team, secret)) == admin.email
    assert last_use(team.client) is not None
