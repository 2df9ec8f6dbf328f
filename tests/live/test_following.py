"""Following, arranging and watching a live graph."""

import shutil

import pytest
from sqlalchemy import delete

from layerdiff.store.tables.accounts import MembershipRow, Role
from tests.api.test_manual import examples
from tests.conftest import NET, WIDER_NET
from tests.support.sockets import subscribed

FOLLOW = """mutation($model: String!, $branch: String) {
    followModel(project: "nets", model: $model, branch: $branch) { id }
}"""
UNFOLLOW = "mutation($project: String!, $id: String!) { unfollowModel(project: $project, id: $id) }"
SAVE = """mutation($project: String!, $id: String!, $version: Int!, $move: String! = "") {
    saveArrangement(project: $project, id: $id, expectedVersion: $version, move: $move) {
        arrangement { version savedBy move }
    }
}"""
WATCH = """subscription($project: String!, $id: String!) {
    liveGraph(project: $project, id: $id) { revision arrangement { version } }
}"""


def test_a_model_is_followed_once_however_it_is_spelled(client, follow):
    called, written = follow("model.py:Net()"), follow()
    assert follow("./model.py:Net( )", "main").names == called.names
    listing = 'query($model: String) { liveGraphs(project: "nets", model: $model) { id } }'
    assert client.answer(listing) == [{"id": each.names["id"]} for each in (called, written)]
    assert client.answer(listing, model="model.py:Net") == [{"id": written.names["id"]}]


@pytest.mark.parametrize(
    ("model", "branch", "code"),
    [
        ("model.py:Nett", None, "UNKNOWN_TARGET"),
        ("Net", None, "UNKNOWN_TARGET"),
        ("model.py:Net(3)", None, "UNKNOWN_TARGET"),
        ("model.py:Net", "main~1", "UNKNOWN_REVISION"),
        ("model.py:Net", "\0", "UNKNOWN_REVISION"),
        (f"model.py:Net({'1, ' * 1000})", None, "BAD_ARGUMENT"),
    ],
    ids=["unknown", "no file", "raises", "no branch", "nul", "long"],
)
def test_what_cannot_be_followed_is_refused(client, model, branch, code):
    assert client.error(FOLLOW, model=model, branch=branch)[0] == code
    assert client.answer('{ liveGraphs(project: "nets") { id } }') == []


def test_a_project_has_a_limit_of_live_graphs(client, follow, monkeypatch):
    monkeypatch.setattr("layerdiff.live.following.MAX_LIVE_GRAPHS", 1)
    assert follow().names == follow().names
    assert client.error(FOLLOW, model="model.py:Net()")[0] == "LIMIT_EXCEEDED"


def test_a_live_graph_is_reached_only_through_its_project(client, follow, add_remote):
    add_remote("other")
    live = follow()
    assert client.error(UNFOLLOW, project="other", id=live.names["id"])[0] == "NOT_FOUND"
    assert live.read("revision") == {"revision": 1}


def test_a_second_editor_is_told_who_saved_and_chooses(team, follow, nets):
    ada, bob = (team.add(name, nets=Role.EDITOR) for name in ("Ada", "Bob"))
    client = team.browser(ada)
    live = follow()
    saved = client.answer(SAVE, **live.names, version=0, move="fc:10:0")["arrangement"]
    assert saved == {"version": 1, "savedBy": "Ada", "move": "fc:10:0"}

    code, message = team.browser(bob).error(SAVE, **live.names, version=0, move="fc:0:99")
    assert (code, message[:28]) == ("CONFLICT", "Ada saved the arrangement at")
    assert client.error(SAVE, **live.names, version=1, move="x" * 65_537)[0] == "LIMIT_EXCEEDED"
    nets.commit({"model.py": NET})
    state = live.refreshed()
    assert (state["revision"], state["arrangement"]["move"]) == (2, "fc:10:0")

    saved = client.answer(SAVE, **live.names, version=1, move="fc:0:99")["arrangement"]
    assert saved == {"version": 2, "savedBy": "Bob", "move": "fc:0:99"}


def test_a_subscription_sends_the_state_then_each_change_then_the_end(client, follow, nets):
    live = follow()
    live.refreshed()
    with subscribed(client, WATCH, **live.names) as receive:
        assert receive() == {"revision": 1, "arrangement": {"version": 0}}
        nets.commit({"model.py": NET})
        live.refreshed()
        assert receive() == {"revision": 2, "arrangement": {"version": 0}}
        client.answer(SAVE, **live.names, version=0)
        assert receive() == {"revision": 2, "arrangement": {"version": 1}}
        client.answer(UNFOLLOW, **live.names)
        assert (receive(), receive()) == ("NOT_FOUND", None)


def test_a_subscription_ends_when_its_role_is_withdrawn(team, portal, follow):
    admin, viewer = team.add("Ada", is_admin=True), team.add("Vic", nets=Role.VIEWER)
    team.script(admin)
    live = follow()
    with subscribed(team.script(viewer), WATCH, **live.names) as receive:
        assert receive()["revision"] == 1
        with portal.store.begin() as session:
            session.execute(delete(MembershipRow))
        team.script(admin).answer(SAVE, **live.names, version=0)
        assert (receive(), receive()) == ("UNKNOWN_PROJECT", None)


def test_reviewing_leaves_the_store_untouched(client, stored, follow, nets):
    follow().refreshed()
    nets.commit({"model.py": NET})
    nets.write({"model.py": NET.replace("4, 8", "4, 3")})
    before = stored()
    answers = client.query("""{
        committed: review(project: "nets", base: "HEAD~1", head: "HEAD") { models { status } }
        working: review(project: "nets") { models { status } }
        modelDiff(project: "nets", base: "HEAD~1", head: "HEAD", model: "model.py:Net") { document }
        reviewMarkdown(project: "nets")
    }""")
    assert "errors" not in answers
    assert answers["data"]["working"] == {"models": [{"status": "CHANGED"}]}
    assert stored() == before
    assert before["live_entries"]


def test_the_last_good_graph_outlasts_the_forge_and_the_mirror(
    forge, add_remote, run_jobs, follow, settings
):
    add_remote("models")
    run_jobs()
    live = follow(project="models")
    before, nodes = live.refreshed(), live.nodes()
    forge.set_offline()
    shutil.rmtree(settings.data / "mirrors")

    state = live.refreshed()
    assert state["fetchProblem"]
    assert (state | {"fetchProblem": None}, live.nodes()) == (before, nodes)
    assert live.read("drawing { sources { text } }")["drawing"]["sources"] == [{"text": NET}]

    # Meanwhile, the commit that it shows is force-pushed away.
    forge.push("team/models", {"model.py": WIDER_NET}, force=True)
    forge.set_offline(False)
    state = live.refreshed()
    assert (state["revision"], state["parameters"], state["fetchProblem"]) == (2, 80, None)
    assert state["history"][0]["summary"] == "main was force-pushed. fc: out_features 8 → 16"


def test_the_documented_operations_run(client, follow):
    live = follow()
    operations = examples("graphql", "live-graphs.md")
    assert [client.query(each, id=live.names["id"]).get("errors") for each in operations] == [
        None
    ] * 5
