"""A portal on a store of its own: SQLite, or PostgreSQL under `./just test-postgres`."""

import json
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

import psycopg
import pytest
from litestar.testing import TestClient
from msgspec.structs import replace
from sqlalchemy import make_url, select

from layerdiff.accounts.credentials import SESSION_COOKIE, issue
from layerdiff.api.app import create_app
from layerdiff.portal.pool import Pool
from layerdiff.portal.portal import Portal
from layerdiff.portal.registry import add_folder, find_project
from layerdiff.portal.settings import Settings
from layerdiff.store.database import Store
from layerdiff.store.tables import all_tables
from layerdiff.store.tables.accounts import CredentialKind, MembershipRow, Role, UserRow

ADDRESS = "http://127.0.0.1:8765"


class Client(TestClient):
    def query(self, query: str, **variables: object) -> dict[str, Any]:
        # httpx's own encoder cannot write a lone surrogate, which an editor's buffer may hold.
        body = json.dumps({"query": query, "variables": variables})
        response = self.post("/graphql", content=body, headers={"Content-Type": "application/json"})
        assert response.status_code in (200, 429, 503), response.text
        return response.json()

    def answer(self, query: str, **variables: object) -> Any:
        """The value of the query's only field."""
        body = self.query(query, **variables)
        assert "errors" not in body, body
        (value,) = body["data"].values()
        return value

    def error(self, query: str, **variables: object) -> tuple[str, str]:
        (error,) = self.query(query, **variables)["errors"]
        return error["extensions"]["code"], error["message"]


@pytest.fixture(scope="session")
def pool() -> Iterator[Pool]:
    """Shared, because starting a worker costs more than most tests."""
    pool = Pool(workers=1, deadline=120, queue_length=64)
    yield pool
    pool.close()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    for item in items:
        if "database_url" in item.fixturenames:
            item.add_marker(pytest.mark.store)


@contextmanager
def new_database(server: str, template: str = "template1") -> Iterator[str]:
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def migrated_database() -> Iterator[str]:
    """Copying its tables takes a fraction of the time that migrating does."""
    with new_database(os.environ["LAYERDIFF_TEST_POSTGRES"]) as url:
        Store(url).close()
        yield make_url(url).database


@pytest.fixture
def database_url(request, monkeypatch) -> Iterator[str | None]:
    """None stands for the embedded store. Commands that a test starts inherit it."""
    server = os.environ.get("LAYERDIFF_TEST_POSTGRES")
    if server is None:
        yield None
        return
    needs_tables = "portal" in request.fixturenames
    templates = [request.getfixturevalue("migrated_database")] if needs_tables else []
    with new_database(server, *templates) as url:
        monkeypatch.setenv("LAYERDIFF_DATABASE_URL", url)
        yield url


@pytest.fixture
def settings(tmp_path, database_url) -> Settings:
    return Settings(data=tmp_path / "data", database_url=database_url)


@pytest.fixture
def portal(nets, pool, settings) -> Iterator[Portal]:
    """With no sign-in, and the folder `nets` as a project."""
    portal = Portal(settings, pool)
    with closing(portal.store):
        with portal.store.begin() as session:
            add_folder(session, nets.path)
        yield portal


@pytest.fixture
def client(portal, tmp_path) -> Iterator[Client]:
    with Client(create_app(portal, tmp_path / "canvas"), ADDRESS) as client:
        yield client


@pytest.fixture
def stored(portal) -> Callable[[], dict[str, Any]]:
    """Gives every row of every table."""

    def read() -> dict[str, Any]:
        with portal.store.begin() as session:
            tables = all_tables().tables
            return {name: session.execute(select(tables[name])).all() for name in tables}

    return read


class Team:
    """Makes people, and has the one `client` speak as one of them at a time."""

    def __init__(self, portal: Portal, client: Client) -> None:
        self.portal = portal
        self.client = client

    def add(self, name: str, is_admin: bool = False, **roles: Role) -> UserRow:
        with self.portal.store.begin() as session:
            user = UserRow(name=name, email=f"{name}@example.invalid", is_admin=is_admin)
            session.add(user)
            session.flush()
            for project, role in roles.items():
                project_id = find_project(session, project).id
                session.add(MembershipRow(user_id=user.id, project_id=project_id, role=role))
        return user

    def stranger(self) -> Client:
        self.client.cookies.clear()
        self.client.headers.pop("authorization", None)
        return self.client

    def browser(self, user: UserRow) -> Client:
        self.stranger().cookies.set(SESSION_COOKIE, self._issue(user, CredentialKind.SESSION))
        return self.client

    def script(self, user: UserRow) -> Client:
        token = self._issue(user, CredentialKind.TOKEN)
        self.stranger().headers["authorization"] = f"Bearer {token}"
        return self.client

    def guest(self, link: str) -> Client:
        self.stranger().headers["authorization"] = f"Share {link.rpartition('/s/')[2]}"
        return self.client

    def _issue(self, user: UserRow, kind: CredentialKind) -> str:
        with self.portal.store.begin() as session:
            return issue(session, user, kind)


@pytest.fixture
def team(portal, client) -> Team:
    """Turns sign-in on."""
    portal.settings = replace(portal.settings, team=True)
    return Team(portal, client)
