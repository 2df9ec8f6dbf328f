"""Single sign-on, against a provider on loopback."""

import base64
import json
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest
from joserfc import jwt
from joserfc.jwk import OctKey, RSAKey
from msgspec.structs import replace

from layerdiff.accounts.credentials import SESSION_COOKIE
from layerdiff.api import sign_on
from layerdiff.errors import Refusal
from layerdiff.portal.settings import read_settings
from layerdiff.store.columns import now
from layerdiff.store.tables.accounts import Role
from tests.support.accounts import (
    CREATE_TOKEN,
    INVITE,
    INVITE_TO_NETS,
    JOIN,
    PASSWORD,
    PROJECTS,
    SIGN_IN,
    holding,
    secret_of,
    who,
)
from tests.support.provider import CLIENT_ID, CLIENT_SECRET, KEY, MockProvider

GRACE = "grace@example.invalid"
START = """mutation ($returnTo: String! = "/p/nets", $invitation: String) {
  startSingleSignOn(returnTo: $returnTo, invitation: $invitation) }"""
OTHER_KEY = RSAKey.generate_key(2048, {"kid": "first"})


def configure(team, **values) -> None:
    team.portal.settings = replace(team.portal.settings, **values)


@pytest.fixture
def provider(team, admin):
    with MockProvider() as provider:
        configure(team, oidc_issuer=provider.issuer, oidc_client_id=CLIENT_ID)
        configure(team, oidc_client_secret=CLIENT_SECRET, oidc_join="example.invalid")
        yield provider


def way_back(client, **variables) -> str:
    return httpx.get(client.answer(START, **variables), trust_env=False).headers["location"]


def arrive(client, address: str) -> str:
    """Where the portal sends the browser, or the code of the failure that it shows."""
    target = client.get(address, follow_redirects=False).headers["location"]
    return dict(parse_qsl(urlsplit(target).query)).get("failure", target)


def sign_on_with(client, **variables) -> str:
    return arrive(client, way_back(client, **variables))


def test_the_identity_is_the_subject_and_not_the_address(team, client, provider):
    assert client.answer("{ session { singleSignOn } }") == {"singleSignOn": "single sign-on"}
    assert sign_on_with(client) == "/p/nets"
    assert list(client.cookies) == [SESSION_COOKIE]
    account = client.answer("{ session { account { name email hasPassword hasSingleSignOn } } }")
    assert list(account["account"].values()) == ["Grace", GRACE, False, True]
    provider.person["email"] = "admin@example.invalid"
    sign_on_with(team.stranger())
    assert who(client) == GRACE
    provider.person |= {"email": GRACE, "sub": "a successor"}
    assert sign_on_with(team.stranger()) == "OTHER_IDENTITY"


def test_who_may_join_is_a_setting(team, provider):
    for domains, outcome in [
        ("", "NOT_INVITED"),
        ("invalid, ample.invalid", "NOT_INVITED"),
        ("*", "/p/nets"),
    ]:
        configure(team, oidc_join=domains)
        assert sign_on_with(team.stranger()) == outcome


def test_a_verified_address_takes_up_its_invitations(team, admin, provider):
    configure(team, oidc_join="")
    team.browser(admin).answer(INVITE_TO_NETS, email=GRACE)
    assert sign_on_with(team.stranger()) == "/p/nets"
    assert team.client.answer(PROJECTS) == [{"name": "nets", "role": "EDITOR"}]
    assert team.browser(admin).answer("{ invitations { id } }") == []


def test_an_unverified_address_opens_nothing(team, admin, provider):
    for flag in (False, "false", None):
        provider.person |= {"email": admin.email, "email_verified": flag}
        assert sign_on_with(team.stranger()) == "UNVERIFIED_EMAIL"


def test_an_invitation_stands_in_for_verification_but_opens_no_account(team, admin, provider):
    provider.person["email_verified"] = False
    taken, free = (team.browser(admin).answer(INVITE, email=each) for each in (GRACE, "new@b"))
    team.add("grace")
    assert sign_on_with(team.stranger(), invitation=secret_of(taken)) == "CONFLICT"
    assert sign_on_with(team.stranger(), invitation=secret_of(free)) == "/p/nets"
    assert who(team.client) == "new@b"


def test_an_invitation_is_not_for_another_verified_address(team, admin, provider):
    link = team.browser(admin).answer(INVITE, email="new@b", isAdmin=True)
    assert sign_on_with(team.stranger(), invitation=secret_of(link)) == "OTHER_INVITEE"


@pytest.mark.parametrize("squats_with_a_password", [True, False])
def test_an_invitation_cannot_claim_someone_s_address(
    team, client, provider, squats_with_a_password
):
    link = team.browser(team.add("owner", nets=Role.ADMIN)).answer(INVITE_TO_NETS, email=GRACE)
    grace, squatter = provider.person, {"sub": "squatter"}
    if squats_with_a_password:
        team.stranger().answer(JOIN, secret=secret_of(link))
    else:
        provider.person = squatter
        sign_on_with(team.stranger(), invitation=secret_of(link))
    cookie, token = client.cookies[SESSION_COOKIE], client.answer(CREATE_TOKEN)["secret"]

    provider.person = grace
    landing = sign_on_with(team.stranger())
    assert landing == ("/account#reclaimed" if squats_with_a_password else "/p/nets")
    assert who(client) == GRACE

    assert who(holding(team, token)) is None
    team.stranger().cookies.set(SESSION_COOKIE, cookie)
    assert who(client) is None
    assert client.error(SIGN_IN, email=GRACE, password=PASSWORD)[0] == "WRONG_PASSWORD"
    provider.person = squatter
    assert sign_on_with(team.stranger()) == "UNVERIFIED_EMAIL"


def test_connecting_while_signed_in_keeps_the_password(team, provider, ada):
    provider.person["email"] = ada
    assert sign_on_with(team.client) == "/p/nets"
    sign_on_with(team.stranger())
    assert who(team.client) == ada
    assert team.stranger().answer(SIGN_IN, email=ada, password=PASSWORD)


def test_a_disabled_account_stays_out(team, admin, provider):
    sign_on_with(team.stranger())
    team.browser(admin).answer(f'mutation {{ disablePerson(email: "{GRACE}") {{ name }} }}')
    assert sign_on_with(team.stranger()) == "FORBIDDEN"


def test_each_claim_is_checked(client, provider):
    for claims in [
        {"iss": "https://other.invalid"},
        {"aud": "another client"},
        {"aud": [CLIENT_ID, "another client"], "azp": "another client"},
        {"exp": 1000},
        {"exp": "soon"},
        {"nonce": "another"},
        {"at_hash": "another"},
        {"sub": ""},
        {"sub": 7},
        *({name: None} for name in ("iss", "aud", "exp", "nonce", "sub")),
        # The profile is then asked for, and is someone else's.
        {"email_verified": None, "sub": "another"},
    ]:
        provider.claims = claims
        assert sign_on_with(client) == "BAD_ID_TOKEN", claims
    assert who(client) is None


def unsigned(claims: dict) -> str:
    parts = (json.dumps(each).encode() for each in ({"alg": "none"}, claims))
    return "".join(f"{base64.urlsafe_b64encode(part).decode().rstrip('=')}." for part in parts)


def test_the_signature_is_checked(client, provider):
    public = OctKey.import_key(KEY.as_dict()["n"])
    for sign in [
        lambda claims: jwt.encode({"alg": "RS256", "kid": "first"}, claims, OTHER_KEY),
        lambda claims: jwt.encode({"alg": "RS256", "kid": "unknown"}, claims, KEY),
        lambda claims: jwt.encode({"alg": "HS256", "kid": "first"}, claims, public),
        unsigned,
        lambda _: "not a token",
    ]:
        provider.sign = sign
        assert sign_on_with(client) == "BAD_ID_TOKEN"
    provider.published_key = OTHER_KEY
    provider.sign = lambda claims: jwt.encode({"alg": "RS256"}, claims, OTHER_KEY)
    assert sign_on_with(client) == "/p/nets"


def test_providers_may_differ(team, provider):
    provider.claims = {"email": None, "email_verified": None, "name": None}
    provider.discovery = {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    assert sign_on_with(team.stranger()) == "/p/nets"
    assert who(team.client) == GRACE
    provider.client_secret = None
    configure(team, oidc_client_secret=None)
    assert sign_on_with(team.stranger()) == "/p/nets"


def test_an_answer_counts_only_in_the_browser_that_asked_and_in_time(team, provider, monkeypatch):
    client = team.stranger()
    address = way_back(client)
    assert arrive(client, f"{address}0") == "LOST_ATTEMPT"
    assert arrive(client, sign_on.CALLBACK) == "LOST_ATTEMPT"
    assert arrive(team.stranger(), address) == "LOST_ATTEMPT"
    address = way_back(client)
    monkeypatch.setattr(sign_on, "now", lambda: now() + timedelta(hours=1))
    assert arrive(client, address) == "LOST_ATTEMPT"


def test_two_tabs_can_sign_in_but_cannot_swap_codes(client, provider):
    first, second, third = (way_back(client, returnTo=f"/{tab}") for tab in "abc")
    swapped = f"{second.partition('&')[0]}&{third.partition('&')[2]}"
    assert arrive(client, swapped) == "PROVIDER_FAILED"
    assert arrive(client, first) == "/a"
    assert arrive(client, first) == "LOST_ATTEMPT"


def test_a_failure_keeps_the_address_and_logs_no_secret(client, provider, caplog):
    declined = way_back(client).replace("code=", "error=access_denied&other=")
    target = client.get(declined, follow_redirects=False).headers["location"]
    assert target == "/sign-in?failure=DECLINED&next=%2Fp%2Fnets"
    provider.client_secret = "changed"
    assert sign_on_with(client) == "PROVIDER_FAILED"
    assert "refused its tokens: HTTP 401" in caplog.text
    assert CLIENT_SECRET not in caplog.text


def test_a_provider_that_is_wrong_or_down_is_told(client, provider):
    for discovery in ({"issuer": "other"}, {"jwks_uri": None}, {"authorization_endpoint": "data:"}):
        provider.discovery = discovery
        assert client.error(START)[0] == "PROVIDER_FAILED"
    provider.__exit__()
    assert "cannot reach" in client.error(START)[1]


def test_the_way_back_stays_within_the_portal(client, provider):
    for outside in ("https://a.invalid", "//a.invalid", "/\\a.invalid", "/\t/a.invalid", ""):
        assert sign_on_with(client, returnTo=outside) == "/"
    review = "/p/nets/review/HEAD~1...HEAD?model=a.py:Net&call=Net%28%29"
    assert sign_on_with(client, returnTo=review) == review
    assert sign_on_with(client, returnTo="/p/é") == "/p/%C3%A9"
    assert sign_on_with(client, returnTo=f"/p/nets?open={'x' * 5000}") == "/p/nets"


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"ISSUER": ""}, "ISSUER"),
        ({"CLIENT_ID": ""}, "CLIENT_ID"),
        ({"ISSUER": "http://id.example.invalid"}, "ISSUER"),
        ({"ISSUER": "https://id.example.invalid/.well-known/openid-configuration"}, "ISSUER"),
        ({"JOIN": "grace@example.invalid"}, "JOIN"),
    ],
)
def test_the_settings_are_checked(monkeypatch, variables, named):
    good = {"ISSUER": "https://id.example.invalid", "CLIENT_ID": CLIENT_ID}
    for name, value in (good | variables).items():
        monkeypatch.setenv(f"LAYERDIFF_OIDC_{name}", value)
    with pytest.raises(Refusal, match=f"LAYERDIFF_OIDC_{named}"):
        read_settings()
