"""Managing accounts and members."""

from functools import partial

import pytest

from layerdiff.accounts.people import set_admin
from layerdiff.store.tables.accounts import Role
from tests.support.accounts import CREATE_TOKEN, PASSWORD, PROJECTS, SIGN_IN, holding, race, who

SET_MEMBER = """mutation ($email: String!, $role: Role!) {
  setMember(project: "nets", email: $email, role: $role) { role } }"""
REMOVE_MEMBER = 'mutation ($email: String!) { removeMember(project: "nets", email: $email) }'


def test_people_are_filtered_and_paged(team, admin):
    for name in ("cy", "bo"):
        team.add(name)
    client = team.script(admin)

    def names(arguments: str) -> list[str]:
        return [each["name"] for each in client.answer(f"{{ people({arguments}) {{ name }} }}")]

    assert names("first: 2") == ["admin", "bo"]
    assert names('after: "bo@example.invalid"') == ["cy"]
    assert names("isAdmin: false") == ["bo", "cy"]
    assert names('search: "CY@"') == ["cy"]
    assert names("isDisabled: true") == []


@pytest.mark.parametrize(
    "loss",
    [
        "setAdmin(email: $email, isAdmin: false) { email }",
        "disablePerson(email: $email) { email }",
        "removePerson(email: $email)",
    ],
)
def test_the_last_admin_cannot_be_lost(team, admin, loss):
    mutation = f"mutation ($email: String!) {{ {loss} }}"
    client = team.browser(admin)
    client.answer(mutation, email=team.add("second", is_admin=True).email)
    assert client.error(mutation, email=admin.email)[0] == "CONFLICT"
    assert client.answer("{ session { isAdmin } }") == {"isAdmin": True}


def test_admins_who_all_step_down_at_once_leave_one(team):
    def step_down(email: str) -> None:
        with team.portal.store.begin() as session:
            set_admin(session, email, False)

    admins = [team.add(f"admin{number}", is_admin=True) for number in range(4)]
    assert race(*(partial(step_down, each.email) for each in admins)) == ["CONFLICT"] + ["won"] * 3


def test_disabling_ends_credentials_for_good_and_keeps_roles(team, admin, client, ada):
    token = client.answer(CREATE_TOKEN)["secret"]
    team.browser(admin).answer(SET_MEMBER, email=ada, role="VIEWER")
    client.answer(f'mutation {{ disablePerson(email: "{ada}") {{ email }} }}')
    assert who(holding(team, token)) is None
    assert team.stranger().error(SIGN_IN, email=ada, password="wrong")[0] == "WRONG_PASSWORD"
    assert "disabled" in client.error(SIGN_IN, email=ada, password=PASSWORD)[1]
    team.browser(admin).answer(f'mutation {{ enablePerson(email: "{ada}") {{ email }} }}')
    assert who(holding(team, token)) is None
    team.stranger().answer(SIGN_IN, email=ada, password=PASSWORD)
    assert client.answer(PROJECTS) == [{"name": "nets", "role": "VIEWER"}]


def test_a_change_of_role_holds_for_a_token_made_earlier(team):
    owner, bo = team.add("owner", nets=Role.ADMIN), team.add("bo")
    token = team.browser(bo).answer(CREATE_TOKEN)["secret"]
    for role in ("EDITOR", "VIEWER"):
        team.script(owner).answer(SET_MEMBER, email="BO@example.invalid", role=role)
        assert holding(team, token).answer(PROJECTS) == [{"name": "nets", "role": role}]
    viewers = '{ members(project: "nets", role: VIEWER) { name } }'
    assert team.client.answer(viewers) == [{"name": "bo"}]
    team.script(owner).answer(REMOVE_MEMBER, email=bo.email)
    assert team.client.error(REMOVE_MEMBER, email=bo.email)[0] == "NOT_FOUND"
    assert team.client.error(SET_MEMBER, email="nobody@b", role="VIEWER")[0] == "NOT_FOUND"
    assert holding(team, token).answer(PROJECTS) == []


def test_anyone_can_change_their_own_name(client, ada):
    client.answer('mutation { renameAccount(name: "Zoë <b>") { name } }')
    assert client.answer("{ session { account { name } } }") == {"account": {"name": "Zoë <b>"}}
