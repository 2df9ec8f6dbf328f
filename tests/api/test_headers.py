"""Security headers, and which answers are compressed."""

from msgspec.structs import replace

from tests.conftest import Checkout

DIFF = (
    'modelDiff(project: "nets", base: "HEAD~1", head: "HEAD", model: "model.py:Net") { document }'
)
SCRIPT = "start();" * 1000


def test_every_answer_has_the_security_headers(client, portal):
    for response in client.get("/healthz"), client.get("/assets/absent.js"), client.put("/"):
        assert response.headers["x-content-type-options"] == "nosniff"
        assert response.headers["x-frame-options"] == "DENY"
        assert response.headers["cache-control"] == "no-store"
        assert "strict-transport-security" not in response.headers
    portal.settings = replace(portal.settings, public_url="https://layerdiff.example.invalid")
    assert client.get("/healthz").headers["strict-transport-security"] == "max-age=31536000"


def test_an_answer_is_compressed_only_if_no_field_of_it_may_hold_a_credential(client):
    def encoding(fields: str) -> str | None:
        response = client.post("/graphql", json={"query": f"{{ {fields} }}"})
        assert response.json()["data"]["modelDiff"]["document"]
        return response.headers.get("content-encoding")

    links = 'shareLinks(project: "nets") { url }'
    assert encoding(DIFF) == "gzip"
    assert encoding(f"{DIFF} {links}") is encoding(f"{links} {DIFF}") is None


def test_assets_are_compressed_for_clients_that_accept_it(client, tmp_path):
    Checkout(tmp_path / "canvas").write({"assets/app.js": SCRIPT})
    accepted = {"gzip": True, "br, GZIP;q=0.5": True, "gzip;q=0": False, "identity": False}
    for value, is_compressed in accepted.items():
        response = client.get("/assets/app.js", headers={"accept-encoding": value})
        assert (response.text, response.headers["vary"]) == (SCRIPT, "Accept-Encoding")
        assert (int(response.headers["content-length"]) < len(SCRIPT)) is is_compressed
