"""The Canvas's pages, and who is let in."""

import pytest

from tests.conftest import Checkout

QUERY = {"query": "{ projects { name } }"}


@pytest.fixture
def built(tmp_path):
    Checkout(tmp_path / "canvas").write({"index.html": "<p>page", "assets/app.js": "start()"})


def test_health(client):
    assert client.get("/healthz").text == "ok"


@pytest.mark.usefixtures("built")
@pytest.mark.parametrize(
    "address",
    [
        "/",
        "/p/nets",
        "/p/nets/review/HEAD~1...HEAD?model=model.py:Net",
        "/p/nets/review/v1.0...origin%2Ffeature.js",
    ],
)
def test_every_address_of_the_canvas_gets_its_page(client, address):
    response = client.get(address)
    assert (response.status_code, response.text) == (200, "<p>page")
    assert response.headers["content-type"].startswith("text/html")
    assert response.headers["cache-control"] == "no-cache"


@pytest.mark.usefixtures("built")
def test_assets(client):
    response = client.get("/assets/app.js")
    assert response.text == "start()"
    assert "javascript" in response.headers["content-type"]
    assert client.get("/assets/absent.js").status_code == 404
    assert client.get("/assets/..%2F..%2Fnets%2Fmodel.py").status_code == 404


@pytest.mark.usefixtures("built")
@pytest.mark.parametrize("address", ["/p/nets", "/assets/app.js"])
def test_pages_and_workers_may_load_nothing_from_other_hosts(client, address):
    policy = client.get(address).headers["content-security-policy"]
    rules = {name: set(sources) for name, *sources in map(str.split, policy.split(";"))}
    assert rules["default-src"] == {"'self'"}
    assert "script-src" not in rules
    assert set().union(*rules.values()) <= {"'self'", "'none'", "'unsafe-inline'", "blob:", "data:"}


def test_a_missing_canvas_says_how_to_build_it(client):
    response = client.get("/")
    assert response.status_code == 503
    assert "./just build" in response.text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "localhost:9000", "origin": "http://localhost:9000"}, 200),
        ({"host": "[::1]:8765"}, 200),
        ({"host": "example.invalid"}, 403),
        ({"host": "localhost.example.invalid"}, 403),
        ({"host": "[broken"}, 403),
        ({"origin": "http://example.invalid"}, 403),
        ({"origin": "http://127.0.0.1:3000"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_only_local_hosts_and_our_own_origin_are_answered(client, headers, status):
    assert client.post("/graphql", json=QUERY, headers=headers).status_code == status
    assert client.get("/healthz", headers=headers).status_code == status


def test_queries_are_json_posts_of_bounded_size(client):
    assert client.get("/graphql", params=QUERY).status_code == 400
    assert client.get("/graphql", headers={"accept": "text/html"}).status_code == 404
    assert client.post("/graphql", data=QUERY).status_code == 400
    for body in (b"{", b'{"query": "caf\xe9"}', b"[" * 100_000, b"1" * 5000):
        broken = client.post("/graphql", content=body, headers={"content-type": "application/json"})
        assert broken.status_code == 400
    assert client.post("/graphql", json={"query": " " * 2**24}).status_code == 413
