"""The commits from before a model was followed."""

from msgspec.structs import replace

from layerdiff.live import computations
from layerdiff.portal.refusals import DeadlineExceeded
from layerdiff.portal.registry import add_folder
from tests.conftest import NET, WIDER_NET


def titles(state) -> list[str]:
    return [entry["commit"]["title"] for entry in state["history"]]


def test_the_graph_is_readable_before_its_history_is_read(nets, follow, run_jobs):
    live = follow()
    state = live.read()
    assert (state["call"], state["parameters"], state["branch"]) == ("model.py:Net()", 80, "main")
    assert (state["history"], state["unreadCommits"]) == ([], 2)
    run_jobs()
    state = live.read()
    widened, added = state["history"]
    assert (state["unreadCommits"], state["isHistoryCut"]) == (0, False)
    assert (added["kind"], added["base"], added["parameters"]) == ("ADDED", "EMPTY", 40)
    assert (widened["base"], widened["head"]) == (added["head"], state["commit"])
    assert (widened["parametersBefore"], widened["parameters"]) == (40, 80)
    assert (widened["summary"], widened["checkpoint"]) == ("fc: out_features 8 → 16", "FAILS")
    older = live.read(f'history(after: "{widened["id"]}") {{ id }}')["history"]
    assert older == live.read("history(kind: ADDED) { id }")["history"] == [{"id": added["id"]}]


def test_commits_are_skipped_cheaply_and_none_is_missed(nets, portal, follow, monkeypatch):
    shared = "from torch import nn\n\n\ndef layer():\n    return nn.Linear(4, 8)\n"
    user = "from old import layer\n" + NET.replace("nn.Linear(4, 8)", "layer()")
    nets.commit({"old.py": shared, "model.py": user, "train.py": ""}, "Share the layer")

    def noise(start: int) -> None:
        for number in range(start, start + 4):
            nets.commit({"train.py": f"RATE = {number}\n", "README.md": str(number)})

    noise(0)
    nets.commit({"old.py": shared.replace("8", "9")}, "Edit a helper that is later dropped")
    noise(10)
    nets.commit({"old/__init__.py": shared}, "Shadow it with a package")
    noise(20)
    nets.commit({"train.py": "import model\nmodel.Net.forward = abs\n"}, "Patch it from outside")
    nets.commit({"model.py": WIDER_NET}, "Stand alone")
    live = follow()
    calls = []
    call = portal.pool.call
    monkeypatch.setattr(portal.pool, "call", lambda *given: calls.append(0) or call(*given))
    assert titles(live.refreshed()) == [
        "Stand alone",
        "Patch it from outside",
        "Shadow it with a package",
        "Edit a helper that is later dropped",
        "Share the layer",
        "Widen the net",
        "Add a net",
    ]
    assert len(calls) <= 8  # Of 19 commits.


def test_a_merge_is_one_entry(nets, follow):
    nets.git("switch", "--create", "topic")
    nets.commit({"model.py": NET}, "Narrow it")
    nets.git("switch", "main")
    nets.git("merge", "--no-ff", "topic", "--message", "Merge the topic")
    assert titles(follow().refreshed()) == ["Merge the topic", "Widen the net", "Add a net"]


def test_a_change_behind_a_broken_commit_is_found(nets, follow):
    good = nets.git("rev-parse", "HEAD")
    nets.commit({"model.py": "class Net(:"})
    nets.commit({"model.py": "class Net((:"})
    nets.commit({"model.py": NET})
    fixed, broken, *_ = follow().refreshed()["history"]
    assert (fixed["kind"], fixed["base"], fixed["parameters"]) == ("CHANGED", good, 40)
    assert (broken["kind"], broken["base"], broken["parameters"]) == ("UNREADABLE", good, None)


def test_the_history_stops_at_its_limit_and_says_so(portal, follow):
    portal.settings = replace(portal.settings, history_commits=1)
    state = follow().refreshed()
    assert (titles(state), state["isHistoryCut"]) == (["Widen the net"], True)


def test_the_start_of_a_shallow_clone_is_not_taken_for_the_models(nets, portal, follow):
    nets.commit({"model.py": NET}, "Narrow it")
    with portal.store.begin() as session:
        add_folder(session, nets.clone("shallow", "--depth=2").path)
    assert titles(follow(project="shallow").refreshed()) == ["Narrow it"]


def test_a_count_that_is_not_proven_is_null(nets, follow):
    nets.commit({"model.py": "from outside import WIDTH\n" + NET.replace("8", "WIDTH")})
    live = follow()
    state = live.refreshed()
    assert (state["parameters"], state["history"][0]["parameters"]) == (None, None)
    nets.commit({"model.py": NET})
    latest = live.refreshed()["history"][0]
    assert (latest["parametersBefore"], latest["parameters"]) == (None, 40)


def test_one_call_is_counted_though_a_review_would_choose_another(nets, follow):
    net = NET.replace("(self):", "(self, width):").replace("8", "width")
    small, large = (f"\n\ndef {name}():\n    return Net({len(name)})\n" for name in ("a", "bb"))
    nets.commit({"model.py": net + large})
    live = follow()
    nets.commit({"model.py": net + small + large})
    nets.commit({"model.py": net.replace("4, ", "9, ") + small + large})
    state = live.refreshed()
    assert (state["call"], state["parameters"]) == ("model.py:bb()", 20)
    assert (state["history"][0]["call"], state["history"][0]["parameters"]) == (state["call"], 20)


def test_a_commit_that_takes_too_long_is_said_and_passed(nets, portal, follow, monkeypatch):
    slow, call = nets.git("rev-parse", "HEAD"), portal.pool.call

    def stalling(computation, subject, *arguments):
        if computation is computations.examine and arguments[0][0] == slow:
            raise DeadlineExceeded("the work was stopped")
        return call(computation, subject, *arguments)

    monkeypatch.setattr(portal.pool, "call", stalling)
    entries = [(each["kind"], each["summary"]) for each in follow().refreshed()["history"]]
    assert entries == [
        ("UNREADABLE", "Not compared: the work was stopped"),
        ("ADDED", "Net was added"),
    ]
