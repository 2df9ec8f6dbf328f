"""Liveness, readiness and metrics."""

from msgspec.structs import replace
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from layerdiff.portal.pool import Pool

REVIEW = '{ review(project: "nets", base: "HEAD~1", head: "HEAD") { models { target } } }'
TOKEN = "a-token-for-prometheus"


def probes(client) -> list[tuple[int, str]]:
    return [(each.status_code, each.text) for each in map(client.get, ["/healthz", "/readyz"])]


def scrape(client) -> dict[tuple[str, ...], float]:
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {
        (sample.name.removeprefix("layerdiff_"), *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


def test_only_what_a_restart_puts_right_fails_the_health_check(client, portal, monkeypatch):
    def refuse(*_):
        raise OperationalError("", None, OSError("a private host is away"))

    assert probes(client) == [(200, "ok")] * 2
    event.listen(portal.store.engine, "begin", refuse)
    assert probes(client) == [(200, "ok"), (503, "the store does not answer")]
    assert scrape(client)["store_up",] == 0
    event.remove(portal.store.engine, "begin", refuse)
    assert probes(client) == [(200, "ok")] * 2

    monkeypatch.setattr(Pool, "is_open", False)
    assert probes(client) == [(503, "the pool has failed")] * 2
    portal.stop.begin()
    assert probes(client) == [(200, "ok"), (503, "stopping")]


def test_metrics_count_what_was_asked_and_take_no_label_from_a_request(client):
    before = scrape(client)
    client.answer(REVIEW)
    client.answer(REVIEW)
    client.answer('mutation { refreshProject(project: "nets") { id } }')
    client.error('{ project(name: "chosen") { name } }')
    client.request("CHOSEN", "/p/chosen")
    after = scrape(client)
    grown = {key: value - before.get(key, 0) for key, value in after.items()}
    assert grown["http_requests_total", "POST", "/graphql", "200"] == 4
    assert grown["graphql_field_seconds_count", "Query.review"] == 2
    assert grown["graphql_errors_total", "UNKNOWN_PROJECT"] == 1
    assert grown["pool_work_seconds_count", "requests"] == 1
    assert grown["cache_lookups_total", "answers", "hit"] == 1
    assert grown["jobs", "refresh", "waiting"] == 1
    assert "chosen" not in str(after).lower()


def test_the_metrics_token_opens_the_metrics_and_nothing_else(team, portal):
    portal.settings = replace(portal.settings, metrics_token=TOKEN)
    client = team.stranger()
    for secret, status in (TOKEN[:-1], 401), (TOKEN, 200):
        client.headers["authorization"] = f"Bearer {secret}"
        assert client.get("/metrics").status_code == status
    assert client.error("{ projects { name } }")[0] == "UNAUTHENTICATED"


def test_probes_answer_head(client, portal):
    assert [client.head(path).status_code for path in ("/healthz", "/readyz", "/metrics")] == [
        200
    ] * 3
    portal.stop.begin()
    assert client.head("/readyz").status_code == 503
