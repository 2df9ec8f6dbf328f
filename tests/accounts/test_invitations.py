"""Invitations add to what someone may do, and never open an account that exists."""

import asyncio

import pytest

from layerdiff.accounts import entry
from layerdiff.store.tables.accounts import AccountLinkRow, Role
from tests.support.accounts import (
    INVITE,
    INVITE_TO_NETS,
    JOIN,
    PASSWORD,
    PROJECTS,
    expire,
    race,
    secret_of,
)

NEW = "new@example.invalid"
ACCEPT = "mutation ($secret: String!) { acceptInvitation(secret: $secret) { email } }"
DESCRIBE = """query ($secret: String!) {
  accountLink(secret: $secret) { kind email hasAccount author project role } }"""
REVOKE = 'mutation ($id: String!) { revokeProjectInvitation(project: "nets", id: $id) }'


@pytest.fixture
def owner(team):
    return team.add("owner", nets=Role.ADMIN)


def test_an_invitation_to_a_project_gives_its_role_once(team, owner):
    link = team.browser(owner).answer(INVITE_TO_NETS, email="New@example.invalid")
    assert link["url"].startswith("http://127.0.0.1:8765/invitation#")
    client, secret = team.stranger(), secret_of(link)
    assert client.answer(DESCRIBE, secret=secret) == {
        "kind": "INVITATION",
        "email": NEW,
        "hasAccount": False,
        "author": "owner",
        "project": "nets",
        "role": "EDITOR",
    }
    joined = client.answer(JOIN, secret=secret)
    assert joined == {"email": NEW, "isAdmin": False, "invitedBy": owner.email}
    assert client.answer(PROJECTS) == [{"name": "nets", "role": "EDITOR"}]
    assert team.stranger().error(JOIN, secret=secret)[0] == "DEAD_LINK"


def test_an_admin_can_invite_an_admin(team, admin):
    link = team.browser(admin).answer(INVITE, email=NEW, isAdmin=True)
    assert team.stranger().answer(JOIN, secret=secret_of(link))["isAdmin"]


def test_of_two_who_race_for_an_invitation_one_wins(team, admin):
    secret = secret_of(team.browser(admin).answer(INVITE, email=NEW))
    outcomes = race(*[lambda: asyncio.run(entry.join(team.portal, secret, "New", PASSWORD))] * 2)
    assert outcomes.count("won") == 1


def test_replaced_revoked_and_expired_invitations_are_dead(team, owner):
    client = team.browser(owner)
    links = [client.answer(INVITE_TO_NETS, email=email) for email in (NEW, NEW, "late@b")]
    listed = '{ projectInvitations(project: "nets") { email } }'
    assert client.answer(listed) == [{"email": NEW}, {"email": "late@b"}]
    client.answer(REVOKE, id=links[1]["invitation"]["id"])
    for link in links[:2]:
        assert client.error(JOIN, secret=secret_of(link))[0] == "DEAD_LINK"
    expire(team.portal, AccountLinkRow)
    assert client.answer(listed) == []
    assert client.error(JOIN, secret=secret_of(links[2]))[0] == "DEAD_LINK"


def test_a_project_s_admin_reaches_no_other_invitation(team, admin, owner):
    link = team.browser(admin).answer(INVITE, email=NEW)
    client = team.browser(owner)
    assert client.answer('{ projectInvitations(project: "nets") { id } }') == []
    assert client.error(REVOKE, id=link["invitation"]["id"])[0] == "NOT_FOUND"
    client.answer(INVITE_TO_NETS, email=NEW)
    assert len(team.browser(admin).answer("{ invitations { id } }")) == 2


def test_joining_takes_up_no_other_invitation_of_the_address(team, admin, owner):
    team.browser(admin).answer(INVITE, email=NEW, isAdmin=True)
    link = team.browser(owner).answer(INVITE_TO_NETS, email=NEW)
    assert not team.stranger().answer(JOIN, secret=secret_of(link))["isAdmin"]


def test_an_account_made_since_must_sign_in_to_accept(team, admin, owner):
    assert team.browser(owner).error(INVITE_TO_NETS, email=admin.email)[0] == "CONFLICT"
    secret = secret_of(team.browser(owner).answer(INVITE_TO_NETS, email=NEW))
    new = team.add("new")
    assert team.stranger().error(JOIN, secret=secret)[0] == "CONFLICT"
    assert team.browser(owner).error(ACCEPT, secret=secret)[0] == "FORBIDDEN"
    assert team.browser(new).answer(ACCEPT, secret=secret) == {"email": NEW}
    assert team.client.answer(PROJECTS) == [{"name": "nets", "role": "EDITOR"}]


def test_accepting_lowers_no_role(team, owner):
    secret = secret_of(team.browser(owner).answer(INVITE_TO_NETS, email=NEW, role="VIEWER"))
    team.browser(team.add("new", nets=Role.ADMIN)).answer(ACCEPT, secret=secret)
    assert team.client.answer(PROJECTS) == [{"name": "nets", "role": "ADMIN"}]


@pytest.mark.parametrize(
    "loss",
    [
        'setMember(project: "nets", email: $email, role: EDITOR) { role }',
        'removeMember(project: "nets", email: $email)',
        "disablePerson(email: $email) { email }",
        "removePerson(email: $email)",
    ],
)
def test_an_invitation_ends_with_its_author_s_right_to_make_it(team, admin, owner, loss):
    link = team.browser(owner).answer(INVITE_TO_NETS, email=NEW, role="ADMIN")
    team.browser(admin).answer(f"mutation ($email: String!) {{ {loss} }}", email=owner.email)
    assert team.stranger().error(JOIN, secret=secret_of(link))[0] == "DEAD_LINK"


def test_a_former_admin_keeps_only_the_links_of_their_own_projects(team, admin):
    client = team.browser(team.add("former", is_admin=True, nets=Role.ADMIN))
    client.answer(INVITE, email=NEW, isAdmin=True)
    client.answer(INVITE_TO_NETS, email=NEW)
    reset = client.answer(f'mutation {{ createPasswordReset(email: "{admin.email}") }}')
    client = team.browser(admin)
    client.answer('mutation { setAdmin(email: "former@example.invalid", isAdmin: false) { name } }')
    assert client.answer("{ invitations { project } }") == [{"project": "nets"}]
    assert client.error(DESCRIBE, secret=secret_of(reset))[0] == "DEAD_LINK"
