from collections.abc import Callable

import pytest

from layerdiff.portal.registry import find_project
from layerdiff.store.tables.projects import ProjectRow
from tests.conftest import NET
from tests.support.forge import TOKEN


@pytest.fixture(params=["github", "gitlab"])
def forge_kind(request) -> str:
    return request.param


@pytest.fixture
def project(forge, portal, client, run_jobs) -> ProjectRow:
    """`models`, from the private repository `team/models`, fetched."""
    url = forge.create("team/models", {"model.py": NET}, private=True)
    allow = """mutation($url: String!, $kind: ForgeKind!) {
        allowForgeHost(url: $url, kind: $kind) { kind }
    }"""
    client.answer(allow, url=forge.origin, kind=forge.kind.upper())
    add = (
        "mutation($url: String!, $token: String) { addProject(url: $url, token: $token) { name } }"
    )
    client.answer(add, url=url, token=TOKEN)
    assert [job.error for job in run_jobs()] == [None]
    forge.requests.clear()
    with portal.store.begin() as session:
        return find_project(session, "models")


@pytest.fixture
def set_token(client) -> Callable[[str | None], None]:
    change = 'mutation($token: String) { setProjectToken(project: "models", token: $token) {name} }'
    return lambda token: client.answer(change, token=token)
