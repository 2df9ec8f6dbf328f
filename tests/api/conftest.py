import json
from collections.abc import Iterator
from typing import Any

import pytest
from litestar.testing import TestClient

from layerdiff.api.app import create_app
from layerdiff.api.pool import Pool
from layerdiff.api.portal import Portal
from layerdiff.api.projects import open_projects


class Client(TestClient):
    def query(self, query: str, **variables: object) -> dict[str, Any]:
        # httpx's own encoder cannot write a lone surrogate, which an editor's buffer may hold.
        body = json.dumps({"query": query, "variables": variables})
        response = self.post("/graphql", content=body, headers={"Content-Type": "application/json"})
        assert response.status_code == 200, response.text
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
    pool = Pool(workers=1)
    yield pool
    pool.close()


@pytest.fixture
def portal(nets, pool) -> Portal:
    return Portal(open_projects([nets.path]), pool)


@pytest.fixture
def client(portal, tmp_path) -> Iterator[Client]:
    with Client(create_app(portal, tmp_path / "canvas"), "http://127.0.0.1:8765") as client:
        yield client
