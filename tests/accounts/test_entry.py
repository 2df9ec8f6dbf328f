"""Set-up, passwords and sessions."""

import asyncio

import pytest
from argon2 import PasswordHasher
from msgspec.structs import replace
from sqlalchemy import func, select

from layerdiff.accounts import entry, passwords
from layerdiff.accounts.credentials import SESSION_COOKIE
from layerdiff.api.attempts import PER_ACCOUNT, PER_ADDRESS
from layerdiff.store.tables import all_tables
from layerdiff.store.tables.accounts import AccountLinkRow, CredentialRow
from tests.support.accounts import (
    CREATE_TOKEN,
    INVITE,
    PASSWORD,
    PROJECTS,
    SIGN_IN,
    expire,
    holding,
    race,
    secret_of,
    who,
)

SESSION = "{ session { requiresSignIn needsSetUp singleSignOn isAdmin account { name } } }"
SET_UP = """mutation ($secret: String!, $email: String!, $name: String!, $password: String!) {
  setUp(secret: $secret, email: $email, name: $name, password: $password) { email name } }"""
CHANGE = """mutation ($current: String!, $password: String!) {
  changePassword(current: $current, password: $password) { email } }"""
OFFER_RESET = "mutation ($email: String!) { createPasswordReset(email: $email) }"
RESET = """mutation ($secret: String!) {
  resetPassword(secret: $secret, password: "another password") { email } }"""
FIRST = {"email": " Root@Example.invalid ", "name": " The  Root ", "password": PASSWORD}


def set_up_secret(portal) -> str:
    with portal.store.begin() as session:
        return secret_of(entry.offer_set_up(session))


def resumed(team, cookie: str):
    client = team.stranger()
    client.cookies.set(SESSION_COOKIE, cookie)
    return client


def test_a_portal_without_sign_in_says_so(client):
    assert client.answer(SESSION) == {
        "requiresSignIn": False,
        "needsSetUp": False,
        "singleSignOn": None,
        "isAdmin": True,
        "account": None,
    }
    assert "--team" in client.error(SIGN_IN, email="a@b", password=PASSWORD)[1]


def test_set_up_makes_one_admin_and_spends_every_link(team, client):
    first, second = set_up_secret(team.portal), set_up_secret(team.portal)
    assert client.answer(SESSION)["needsSetUp"]
    made = client.answer(SET_UP, secret=first, **FIRST)
    assert made == {"email": "root@example.invalid", "name": "The Root"}
    session = client.answer(SESSION)
    assert session["isAdmin"] and not session["needsSetUp"]
    for secret in (first, second, ""):
        assert team.stranger().error(SET_UP, secret=secret, **FIRST)[0] == "DEAD_LINK"
    with team.portal.store.begin() as session:
        assert entry.offer_set_up(session) is None


def test_bad_input_leaves_the_link_good(team, client):
    secret = set_up_secret(team.portal)
    for bad in (
        {"password": "short"},
        {"password": "x" * 257},
        {"email": "root"},
        {"email": "\N{KELVIN SIGN}@example.invalid"},
        {"name": " "},
        {"name": "a\x00b"},
    ):
        assert client.error(SET_UP, secret=secret, **FIRST | bad)[0] == "BAD_ARGUMENT", bad
    assert client.answer(SET_UP, secret=secret, **FIRST)


@pytest.mark.parametrize("links", [1, 4])
def test_of_racing_set_ups_one_wins(team, links):
    secrets = [set_up_secret(team.portal) for _ in range(links)] * (4 // links)
    runners = [
        lambda secret=secret, email=f"{number}@example.invalid": asyncio.run(
            entry.set_up(team.portal, secret, email, "Root", PASSWORD)
        )
        for number, secret in enumerate(secrets)
    ]
    assert race(*runners) == ["DEAD_LINK"] * 3 + ["won"]


def test_a_set_up_link_expires(team, client):
    secret = set_up_secret(team.portal)
    expire(team.portal, AccountLinkRow)
    assert client.error(SET_UP, secret=secret, **FIRST)[0] == "DEAD_LINK"


@pytest.mark.parametrize("public_url", [None, "https://portal.example.invalid"])
def test_the_cookie_is_kept_from_scripts_and_other_sites(team, ada, public_url):
    team.portal.settings = replace(team.portal.settings, public_url=public_url)
    body = {"query": SIGN_IN, "variables": {"email": ada.upper(), "password": PASSWORD}}
    cookie = team.stranger().post("/graphql", json=body).headers["set-cookie"].lower().split("; ")
    assert {"httponly", "samesite=lax", f"max-age={30 * 24 * 3600}"} <= set(cookie)
    assert ("secure" in cookie) == bool(public_url)


def test_an_unknown_account_gets_the_same_answer_for_the_same_work(team, admin, ada, monkeypatch):
    hashes = []
    for name in ("hash", "verify"):
        real = getattr(PasswordHasher, name)
        monkeypatch.setattr(
            PasswordHasher, name, lambda *given, real=real: hashes.append(1) or real(*given)
        )
    emails = [ada, "nobody@example.invalid", admin.email, "not an address\x00"]
    errors = {team.stranger().error(SIGN_IN, email=each, password="\ud800") for each in emails}
    assert errors == {("WRONG_PASSWORD", "the e-mail address or the password is wrong")}
    assert len(hashes) == len(emails)


def test_a_password_matches_however_its_accents_are_composed():
    stored = asyncio.run(passwords.hash_password("caf\u00e9 au lait chaud"))
    assert asyncio.run(passwords.matches(stored, "cafe\u0301 au lait chaud"))


def test_aliases_count_as_attempts_on_the_account(team, ada):
    attempts = " ".join(
        f'a{number}: signIn(email: "{" " * number}{ada}", password: "{PASSWORD}") {{ email }}'
        for number in range(2)
    )
    client = team.stranger()
    for _ in range(PER_ACCOUNT.amount):
        assert client.error(SIGN_IN, email=ada.title(), password="wrong")[0] == "WRONG_PASSWORD"
    assert client.error(f"mutation {{ {attempts} }}")[0] == "RATE_LIMITED"
    assert who(client) is None


def test_one_address_has_a_limit_across_accounts_and_aliases(team, ada):
    field = f'signIn(email: "{ada}", password: "{PASSWORD}") {{ email }}'
    ten = f"mutation {{ {' '.join(f'a{number}: {field}' for number in range(10))} }}"
    bodies = [team.stranger().query(ten) for _ in range(PER_ADDRESS.amount // 10)]
    # Joining was the first attempt, and a success clears only the account's count.
    assert ["errors" in body for body in bodies] == [False] * (len(bodies) - 1) + [True]
    assert team.stranger().error(SIGN_IN, email="b@c", password="x")[0] == "RATE_LIMITED"


def test_signing_out_ends_the_session_on_the_server(team, client, ada):
    cookie = client.cookies[SESSION_COOKIE]
    assert client.answer("mutation { signOut }") is True
    assert SESSION_COOKIE not in client.cookies
    assert resumed(team, cookie).error(PROJECTS)[0] == "UNAUTHENTICATED"


def test_a_session_is_no_api_token(team, client, ada):
    assert who(holding(team, client.cookies[SESSION_COOKIE])) is None


def test_expired_sessions_and_links_stop_working_and_are_pruned(team, admin, client, ada):
    cookie = client.cookies[SESSION_COOKIE]
    team.browser(admin).answer(INVITE, email="late@example.invalid")
    expire(team.portal, CredentialRow)
    expire(team.portal, AccountLinkRow)
    assert who(resumed(team, cookie)) is None
    team.stranger().answer(SIGN_IN, email=ada, password=PASSWORD)
    with team.portal.store.begin() as session:
        assert session.scalar(select(func.count(CredentialRow.expires_at))) == 1
        assert session.scalar(select(AccountLinkRow)) is None


def test_a_new_password_ends_other_sessions_and_keeps_tokens(team, client, ada):
    other = client.cookies[SESSION_COOKIE]
    token = client.answer(CREATE_TOKEN)["secret"]
    team.stranger().answer(SIGN_IN, email=ada, password=PASSWORD)
    assert client.error(CHANGE, current="wrong", password="x" * 12)[0] == "WRONG_PASSWORD"
    client.answer(CHANGE, current=PASSWORD, password="x" * 12)
    assert who(client) == ada
    assert who(resumed(team, other)) is None
    assert who(holding(team, token)) == ada
    assert team.stranger().error(SIGN_IN, email=ada, password=PASSWORD)[0] == "WRONG_PASSWORD"


def test_a_password_that_changes_while_it_is_checked_opens_no_session(
    team, admin, ada, monkeypatch
):
    secret = secret_of(team.browser(admin).answer(OFFER_RESET, email=ada))

    async def overtaken(stored, password):
        await entry.reset_password(team.portal, secret, "another password")
        return await passwords.matches(stored, password)

    monkeypatch.setattr(entry, "matches", overtaken)
    assert team.stranger().error(SIGN_IN, email=ada, password=PASSWORD)[0] == "WRONG_PASSWORD"


def test_only_the_latest_reset_link_works_and_only_once(team, admin, client, ada):
    cookie = client.cookies[SESSION_COOKIE]
    old, new = (secret_of(team.browser(admin).answer(OFFER_RESET, email=ada)) for _ in range(2))
    assert team.stranger().error(RESET, secret=old)[0] == "DEAD_LINK"
    assert client.answer(RESET, secret=new) == {"email": ada}
    assert client.error(RESET, secret=new)[0] == "DEAD_LINK"
    assert who(resumed(team, cookie)) is None
    assert team.stranger().answer(SIGN_IN, email=ada, password="another password")


def test_an_invitation_is_no_reset_link(team, admin):
    link = team.browser(admin).answer(INVITE, email="new@example.invalid")
    team.add("new")
    assert team.stranger().error(RESET, secret=secret_of(link))[0] == "DEAD_LINK"


def test_the_store_holds_no_secret(team, admin, client, ada):
    secrets = [PASSWORD, client.cookies[SESSION_COOKIE], client.answer(CREATE_TOKEN)["secret"]]
    secrets.append(secret_of(team.browser(admin).answer(INVITE, email="new@example.invalid")))
    with team.portal.store.begin() as session:
        dump = str([session.execute(select(each)).all() for each in all_tables().sorted_tables])
    assert "$argon2id$" in dump
    assert [secret for secret in secrets if secret in dump] == []
