"""When a live graph's revision advances, and what it shows when the branch goes wrong."""

import pytest
from sqlalchemy import update

from layerdiff.store.tables.live import LiveGraphRow
from tests.conftest import NET, WIDER_NET

FILES = {
    "model.py": """\
from torch import nn
from parts import block, mystery


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = block()

    @mystery
    def hidden(self, x):
        return x * 2

    def forward(self, x):
        inner = self.body(x)
        return self.hidden(inner)

    def describe(self):
        return "small"
""",
    "parts.py": """\
from torch import nn
from outside import mystery


def block():
    return nn.Linear(4, 8)


def unused():
    return 1
""",
}


def edited(path: str, old: str, new: str) -> dict[str, str]:
    assert old in FILES[path]
    return {path: FILES[path].replace(old, new)}


@pytest.mark.parametrize(
    "files",
    [
        edited("model.py", "class Net", "# A comment.\n\n\nclass Net"),
        edited("model.py", "self.body(x)", "self.body(\n            x,\n        )"),
        edited("model.py", "inner", "features"),
        edited("parts.py", "return 1", "return 2"),
        {"train.py": "RATE = 3\n", "README.md": "Nets"},
    ],
    ids=["comment", "formatting", "renamed local", "unused helper", "unrelated files"],
)
def test_what_leaves_the_graph_alone_moves_only_its_commit(nets, follow, files):
    nets.commit(FILES)
    live = follow()
    before = live.refreshed()
    commit = nets.commit(files)
    after = live.refreshed()
    assert after == before | {"commit": commit, "tip": commit}


@pytest.mark.parametrize(
    ("files", "summary"),
    [
        (edited("parts.py", "4, 8", "4, 9"), "body: out_features 8 → 9"),
        (edited("model.py", "x * 2", "x * 3"), "helper implementation changed"),
    ],
    ids=["imported helper", "under an opaque card"],
)
def test_a_real_change_begins_a_revision(nets, follow, files, summary):
    base = nets.commit(FILES)
    live = follow()
    head = nets.commit(files)
    state = live.refreshed()
    entry = state["history"][0]
    assert (state["revision"], state["latestChange"]) == (2, {"head": head})
    assert (entry["kind"], entry["revision"], entry["base"]) == ("CHANGED", 2, base)
    assert summary in entry["summary"]


def test_an_unresolved_edit_is_listed_and_begins_no_revision(nets, follow):
    nets.commit(FILES)
    live = follow()
    nets.commit(edited("model.py", "small", "large"))
    state = live.refreshed()
    entry = state["history"][0]
    assert (entry["kind"], entry["summary"]) == ("UNRESOLVED", "1 unresolved edit: Net.describe")
    assert (state["revision"], entry["revision"]) == (1, None)


def test_spans_and_sources_follow_the_branch(nets, follow):
    live = follow()
    line = live.nodes()["fc"]["span"]["line"]
    nets.commit({"model.py": f"# One.\n# Two.\n{WIDER_NET}"})
    assert live.refreshed()["revision"] == 1
    assert live.nodes()["fc"]["span"]["line"] == line + 2
    (source,) = live.read("drawing { sources { path text } }")["drawing"]["sources"]
    assert source == {"path": "model.py", "text": f"# One.\n# Two.\n{WIDER_NET}"}


def test_an_engine_upgrade_draws_again_and_begins_no_revision(portal, follow):
    live = follow()
    before, drawn = live.refreshed(), live.read("drawnAt")
    with portal.store.begin() as session:
        session.execute(update(LiveGraphRow).values(engine="0.0.1"))
    assert live.refreshed() == before
    assert live.read("drawnAt") != drawn


def test_each_commit_of_a_push_has_its_own_entry(nets, follow):
    live = follow()
    first = nets.commit({"model.py": NET.replace("4, 8", "4, 2")})
    nets.commit({"notes.py": ""})
    second = nets.commit({"model.py": WIDER_NET})
    state = live.refreshed()
    seen = [(each["head"], each["revision"], each["parameters"]) for each in state["history"]]
    assert seen[:2] == [(second, 3, 80), (first, 2, 10)]
    assert (state["revision"], state["parameters"]) == (3, 80)


def test_a_push_past_the_limit_is_one_revision_and_says_so(nets, follow, monkeypatch):
    monkeypatch.setattr("layerdiff.live.updating.PUSH_COMMITS", 2)
    live = follow()
    live.refreshed()
    for width in (1, 2, 3):
        nets.commit({"model.py": NET.replace("4, 8", f"4, {width}")})
    state = live.refreshed()
    jump, *others = state["history"]
    assert (state["revision"], jump["kind"], jump["revision"]) == (2, "JUMP", 2)
    assert jump["summary"].startswith("3 commits arrived at once, which passes the limit of 2")
    assert [each["parameters"] for each in others] == [15, 10, 5, 80, 40]


@pytest.mark.parametrize("is_pruned", [False, True])
@pytest.mark.parametrize(("width", "revision"), [(16, 1), (32, 2)])
def test_a_force_push_is_followed_and_said(nets, follow, width, revision, is_pruned):
    live = follow()
    old = live.refreshed()["commit"]
    nets.git("reset", "--hard", "HEAD~1")
    new = nets.commit({"model.py": NET.replace("4, 8", f"4, {width}")}, "Widen it again")
    if is_pruned:
        nets.git("reflog", "expire", "--expire=now", "--all")
        nets.git("gc", "--prune=now")
    state = live.refreshed()
    jump = state["history"][0]
    assert (state["revision"], state["commit"], state["problem"]) == (revision, new, None)
    assert (jump["base"], jump["summary"].partition(".")[0]) == (old, "main was force-pushed")
    assert [each["commit"]["title"] for each in state["history"][1:]] == [
        "Widen it again",
        "Add a net",
    ]


def test_a_revision_keeps_an_entry_when_its_commit_is_amended(nets, follow):
    live = follow()
    nets.commit({"model.py": NET}, "Narrow it")
    assert live.refreshed()["revision"] == 2
    for message in ("Reworded", "Reworded again"):
        nets.git("commit", "--amend", "--message", message)
        state = live.refreshed()
        assert (state["revision"], state["latestChange"]) == (2, {"head": state["commit"]})
        assert [each["kind"] for each in state["history"] if each["revision"]] == ["JUMP"]


@pytest.mark.parametrize(
    ("text", "kind", "problem"),
    [
        ("", "REMOVED", "Net was removed"),
        (WIDER_NET.replace("Net", "Web"), "REMOVED", "Net was renamed to model.py:Web"),
        (WIDER_NET + "def (", "UNREADABLE", "model.py:11: "),
    ],
)
@pytest.mark.parametrize(("repaired", "revision"), [(WIDER_NET, 1), (NET, 2)], ids=["same", "new"])
def test_a_lost_model_keeps_its_last_good_graph(
    nets, follow, text, kind, problem, repaired, revision
):
    live = follow()
    good = live.refreshed()["commit"]
    nets.commit({"model.py": text})
    state = live.refreshed()
    assert (state["commit"], state["revision"], state["history"][0]["kind"]) == (good, 1, kind)
    assert state["problem"].startswith(problem)
    nets.commit({"train.py": ""})
    assert live.refreshed()["problem"]
    assert live.nodes()["fc"]["arguments"]["out_features"] == "16"

    fixed = nets.commit({"model.py": repaired})
    state = live.refreshed()
    assert (state["commit"], state["revision"], state["problem"]) == (fixed, revision, None)
    assert [each["head"] == fixed for each in state["history"]] == [True, False, False, False]


def test_a_broken_helper_keeps_the_last_good_graph_through_later_edits(nets, follow):
    good = nets.commit(FILES)
    live = follow()
    nets.commit({"parts.py": "def block(:\n"})
    nets.commit(edited("model.py", "x * 2", "x * 3"))
    state = live.refreshed()
    assert (state["commit"], state["revision"]) == (good, 1)
    assert state["problem"].startswith("parts.py:1: ")
    nets.commit({"parts.py": FILES["parts.py"]})
    state = live.refreshed()
    assert (state["revision"], state["problem"]) == (2, None)


def test_a_call_that_stops_constructing_keeps_its_last_good_graph(nets, follow):
    live = follow("model.py:Net()")
    nets.commit({"model.py": WIDER_NET.replace("super().__init__()", r"raise KeyError('\0')")})
    state = live.refreshed()
    assert state["problem"].startswith("Net() does not construct: model.py:")
    assert (state["revision"], state["parameters"]) == (1, 80)
    assert state["history"][0]["parameters"] is None


def test_a_deleted_branch_keeps_its_graph_until_it_returns(nets, follow):
    nets.git("branch", "trial")
    live = follow(branch="trial")
    before = live.refreshed()
    nets.git("branch", "--delete", "trial")
    nets.git("tag", "trial", "HEAD~1")
    assert live.refreshed() == before | {"problem": "the branch trial no longer exists"}
    nets.git("branch", "trial")
    assert live.refreshed() == before


def test_tiles_keep_their_ids_when_others_come_between(nets, follow):
    def net(*lines: str) -> dict[str, str]:
        body = "".join(f"        {line}\n" for line in lines)
        return {"model.py": NET.replace("        return self.fc(x)\n", body)}

    def adding(amount: str) -> str:
        (found,) = (
            key for key, node in live.nodes().items() if node["arguments"].get("other") == amount
        )
        return found

    nets.commit(net("x = self.fc(x)", "x = x + 1", "x = x.relu()", "return x + 2"))
    live = follow()
    assert (adding("1"), adding("2")) == ("Add", "Add~2")
    nets.commit(net("x = x + 3", "x = self.fc(x)", "x = x + 1", "x = x.relu()", "return x + 2"))
    live.refreshed()
    assert (adding("1"), adding("2")) == ("Add", "Add~2")
    nets.commit(net("x = x + 3", "x = self.fc(x)", "x = x.relu()", "return x + 2"))
    live.refreshed()
    nets.commit(net("x = x + 4", "x = x + 3", "x = self.fc(x)", "x = x.relu()", "return x + 2"))
    live.refreshed()
    assert adding("2") == "Add~2"
    assert "Add" not in live.nodes()


def test_the_count_returns_to_its_call_after_a_commit_that_broke_it(nets, follow):
    sized = NET.replace("__init__(self)", "__init__(self, width=4)").replace("(4, 8)", "(width, 8)")
    sized += "\n\ndef wide():\n    return Net(width=16)\n"
    nets.commit({"model.py": sized})
    live = follow()
    counts = []
    for text in (
        sized.replace("        self.fc =", "        assert width > 8\n        self.fc ="),
        sized,
    ):
        nets.commit({"model.py": text})
        state = live.refreshed()
        counts.append((state["call"], state["parameters"]))
    assert counts == [("model.py:wide()", 136), ("model.py:Net()", 40)]
