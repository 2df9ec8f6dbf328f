"""The limits on a query, and the arguments that keep an answer small."""

import pytest
from graphql import get_introspection_query
from msgspec.structs import replace

from layerdiff.api.admission import MAX_ALIASES, MAX_DEPTH, MAX_TOKENS
from layerdiff.store.tables.accounts import Role
from tests.conftest import NET

NAMES = "{ projects { name } }"


def aliased(count):
    return "{" + " ".join(f"a{number}: __typename" for number in range(count)) + "}"


def spread(levels):
    """Each fragment doubles the one below it."""
    fragments = [f"fragment F{n} on Query {{ ...F{n + 1} ...F{n + 1} }}" for n in range(levels)]
    return f"{{ ...F0 }} {' '.join(fragments)} fragment F{levels} on Query {{ __typename }}"


def test_what_tools_ask_for_is_within_the_limits(client):
    assert client.answer(get_introspection_query())["queryType"]["name"] == "Query"
    assert len(client.query(aliased(MAX_ALIASES))["data"]) == MAX_ALIASES


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (aliased(MAX_ALIASES + 1), "aliases"),
        ("{ projects " * (MAX_DEPTH + 1) + "{ name }" + "}" * (MAX_DEPTH + 1), "depth"),
        ("{ projects " * 600 + "{ name }" + "}" * 600, "deep"),
        ("{" + "__typename " * MAX_TOKENS + "}", "tokens"),
        ("{ projects(search: " + "[" * 900 + "]" * 900 + ") { name } }", "deep"),
        ("{ __schema { types { " + "fields { type { " * 4 + "name" + " }" * 11, "introspection"),
    ],
    ids=["aliases", "depth", "far deeper", "tokens", "nested list", "introspection"],
)
def test_a_query_past_a_limit_is_refused_by_name(client, caplog, query, cause):
    client.query(query)  # It must not be remembered as valid.
    (error, *_) = client.query(query)["errors"]
    assert cause in error["message"]
    assert error["extensions"]["code"] == "BAD_QUERY"
    assert "Traceback" not in caplog.text


def test_fragments_that_double_are_not_spelled_out(client):
    assert client.answer(spread(60)) == "Query"


def test_a_fragment_that_spreads_itself_is_a_bad_query(client):
    assert client.error("{ ...F } fragment F on Query { ...F }")[0] == "BAD_QUERY"


def test_each_account_has_a_rate_of_its_own(team, portal):
    portal.settings = replace(portal.settings, requests_per_minute=2)
    busy = team.script(team.add("busy", nets=Role.VIEWER))
    assert busy.answer(NAMES) == busy.answer(NAMES) == [{"name": "nets"}]
    refused = busy.post("/graphql", json={"query": NAMES})
    assert refused.status_code == 429
    assert 0 < int(refused.headers["retry-after"]) <= 60
    assert refused.json()["errors"][0]["extensions"]["code"] == "RATE_LIMITED"
    assert team.script(team.add("calm")).answer(NAMES) == []


def test_nodes_are_filtered_and_paged(client, nets):
    layers = "nn.Sequential(nn.Linear(4, 8), nn.ReLU(), nn.Linear(8, 2))"
    nets.write({"model.py": NET.replace("nn.Linear(4, 8)", layers)})

    def graph(field):
        (found,) = client.answer(
            f'{{ graph(project: "nets", model: "model.py:Net") {{ {field} }} }}'
        ).values()
        return found

    def paths(arguments):
        return [node["path"] for node in graph(f"nodes({arguments}) {{ path }}")]

    assert paths('under: "fc"') == ["fc", "fc.0", "fc.1", "fc.2"]
    assert paths("family: [ACTIVATION]") == ["fc.1"]
    (first,) = graph("nodes(kind: LAYER, first: 1) { id }")
    assert paths(f'kind: LAYER, after: "{first["id"]}"') == ["fc.1", "fc.2"]
    assert len(graph(f'edges(touching: "{first["id"]}") {{ source }}')) == 2


def test_models_and_changes_are_filtered(client, nets):
    nets.commit({"model.py": NET, "more.py": NET.replace("Net", "More")})
    assert client.answer("""{ review(project: "nets", base: "HEAD~1", head: "HEAD") {
        models(status: CHANGED) {
            target
            modified: changes(status: MODIFIED) { path }
            added: changes(status: ADDED) { path }
        }
    } }""")["models"] == [{"target": "model.py:Net", "modified": [{"path": "fc"}], "added": []}]
    found = client.answer('{ models(project: "nets") { models(search: "MORE") { name } } }')
    assert found["models"] == [{"name": "More"}]
