import pytest
from argon2 import PasswordHasher, profiles

from layerdiff.accounts import passwords
from tests.support.accounts import INVITE, JOIN, secret_of


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    monkeypatch.setattr(passwords, "_HASHER", PasswordHasher.from_parameters(profiles.CHEAPEST))


@pytest.fixture
def admin(team):
    return team.add("admin", is_admin=True)


@pytest.fixture
def ada(team, admin) -> str:
    """The address of an invited account with a password. The client is signed in to it."""
    link = team.browser(admin).answer(INVITE, email="ada@example.invalid")
    return team.stranger().answer(JOIN, secret=secret_of(link))["email"]
