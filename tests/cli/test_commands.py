"""`review`, `graph` and `models`, over the real engine."""

import os
import subprocess
import sys

import pytest

from tests.conftest import NET, WIDER_NET, Checkout

JSON = ("--format", "json")


def with_width(width: int) -> dict[str, str]:
    return {"model.py": NET.replace("4, 8", f"4, {width}")}


@pytest.mark.parametrize(
    ("options", "before", "after"),
    [
        ("", "32", "128"),
        ("--staged", "32", "64"),
        ("--unstaged", "64", "128"),
        ("--branch main", "16", "32"),
        ("--base main", "99", "128"),
        ("--head main", "32", "99"),
        ("--base HEAD~2 --head HEAD~1", "8", "16"),
    ],
)
def test_review_compares_the_chosen_sides(layerdiff, nets, options, before, after):
    nets.commit(with_width(99))
    nets.git("switch", "--create", "feature", "HEAD~1")
    nets.commit(with_width(32))
    nets.write(with_width(64))
    nets.git("add", "model.py")
    nets.write(with_width(128))
    (model,) = layerdiff("review", nets.path, *options.split(), *JSON).json()["models"]
    (change,) = model["changes"]
    assert change["fields"] == [{"name": "out_features", "before": before, "after": after}]


def test_review_in_a_linked_worktree_sees_its_untracked_files(layerdiff, nets, tmp_path):
    linked = Checkout(tmp_path / "linked")
    nets.git("worktree", "add", "--detach", linked.path, "HEAD~1")
    linked.write({"new.py": NET})
    for options, expected in [((), ["added"]), (("--unstaged",), ["added"]), (("--staged",), [])]:
        models = layerdiff("review", linked.path, *options, *JSON).json()["models"]
        assert [model["status"] for model in models] == expected


def test_review_as_text(layerdiff, nets):
    outcome = layerdiff("review", nets.clone("nets.git", "--bare").path, "--base", "HEAD~1")
    assert (outcome.status, outcome.err) == (0, "")
    for expected in ("model.py:Net  changed", "~ fc", "out_features: 8 → 16", "model.py:7"):
        assert expected in outcome.out


def test_review_before_the_first_commit(layerdiff, checkout):
    checkout.write({"model.py": NET})
    review = layerdiff("review", checkout.path, *JSON).json()
    assert (review["base"], review["head"]) == ("EMPTY", "WORKTREE")
    assert [model["status"] for model in review["models"]] == ["added"]


@pytest.mark.parametrize("target", ["model.py:Net", "sub/model.py:Net"])
def test_review_in_a_subfolder_sees_the_whole_repository(layerdiff, checkout, monkeypatch, target):
    derived = "from base import Net as Base\nclass Net(Base): pass\n"
    checkout.commit({"base.py": NET, "sub/model.py": derived})
    checkout.write({"base.py": WIDER_NET})
    monkeypatch.chdir(checkout.path / "sub")
    (model,) = layerdiff("review", "--model", target, *JSON).json()["models"]
    assert (model["target"], model["status"]) == ("sub/model.py:Net", "changed")


def test_an_unreadable_file_is_a_note(layerdiff, nets):
    nets.write({"blob.py": b"\0\1", "model.py": NET})
    review = layerdiff("review", nets.path, *JSON).json()
    assert [model["status"] for model in review["models"]] == ["changed"]
    assert [note["file"] for note in review["notes"]] == ["blob.py"]


@pytest.mark.parametrize(
    ("edit", "status", "conclusion"),
    [
        ({}, 0, "No model changes."),
        ({"model.py": f"# A comment\n{WIDER_NET}"}, 0, "No model changes."),
        ({"train.py": "print(1)", "train.yaml": "rate: 1"}, 0, "No model changes."),
        ({"model.py": NET}, 1, "1 model: 1 changed"),
        ({"other.py": "class Broken(nn.Module"}, 1, "none ruled out"),
    ],
)
def test_fail_on_change(layerdiff, nets, edit, status, conclusion):
    nets.write(edit)
    assert layerdiff("review", nets.path).status == 0
    outcome = layerdiff("review", nets.path, "--fail-on", "change")
    assert outcome.status == status
    assert conclusion in outcome.out.splitlines()[-1]


def test_graph_and_models_read_a_plain_folder(layerdiff, tmp_path):
    assert layerdiff("models", tmp_path).out == "No models found.\n"
    Checkout(tmp_path).write({"model.py": NET})
    assert layerdiff("models", tmp_path).out == "model.py:Net  line 4\n"
    tree = layerdiff("graph", tmp_path, "--model", "model.py:Net").out.splitlines()
    assert [row.split("  ")[0] for row in tree] == ["model.py:Net", "├─ x", "├─ fc", "└─ output"]
    assert "Linear(" in tree[2]


def test_graph_and_models_read_a_revision(layerdiff, nets):
    (nets.path / "model.py").unlink()
    old = (nets.path, "--rev", "HEAD~1", *JSON)
    assert layerdiff("models", nets.path, *JSON).json()["models"] == []
    assert [model["name"] for model in layerdiff("models", *old).json()["models"]] == ["Net"]
    nodes = layerdiff("graph", *old, "--model", "model.py:Net").json()["nodes"]
    assert [node["arguments"]["out_features"] for node in nodes if node["path"] == "fc"] == ["8"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("review ..", "not in a git repository"),
        ("review absent", "absent does not exist"),
        ("review https://example.invalid/a/b", "must name a pull request"),
        ("models https://example.invalid/a/b", "URLs are not supported"),
        ("review ../nets.git", "give --base and --head"),
        ("review ../nets.git --staged", "bare repository"),
        ("review --base absent", "unknown revision 'absent'"),
        ("review --staged --branch main", "--staged and --branch"),
        ("review --head main --unstaged", "--head and --unstaged"),
        ("review --model model.py:Absent", "Absent"),
        ("review --format python", "python"),
        ("review --fail-on always", "checkpoint"),
        ("review --open --format markdown", "--open and --format"),
        ("models --format markdown", "markdown"),
        ("graph --model model.py:Net --format markdown", "markdown"),
        ("graph --model model.py:Net --keys", "--keys needs a call"),
        ("graph --model model.py:Net() --format python --keys", "--keys and --format python"),
        ("graph --model model.py:Net() --format python --inputs 1x4", "--inputs and --format"),
        ("graph --model model.py:Net() --inputs 1x(", "1x("),
        ("review --base", "--base"),
        ("review --absent", "--absent"),
        ("graph", "--model"),
        ("graph --model model.py:Absent", "Absent"),
        ("graph --model absent.py:Net", "absent.py"),
        ("graph --model nonsense", "nonsense"),
        ("graph --model blob.py:Net", "binary"),
        ("graph model.py --model model.py:Net", "not a folder"),
        ("models --rev absent", "unknown revision"),
        ("models .. --rev HEAD", "not in a git repository"),
        ("serve .. --port 0", "not in a git repository"),
        ("serve --port 0 --data model.py", "cannot keep data"),
        ("serve --port 70000", "--port"),
        ("serve --port 0 --database-url mysql://a:b@localhost/c", "postgresql://"),
        ("absent", "absent"),
    ],
)
def test_a_refusal_is_one_line(layerdiff, nets, monkeypatch, command, cause):
    nets.clone("nets.git", "--bare")
    nets.write({"blob.py": b"\0\1"})
    monkeypatch.chdir(nets.path)
    outcome = layerdiff(*command.split())
    assert (outcome.status, outcome.out) == (2, "")
    (line,) = outcome.err.splitlines()
    assert cause in line


@pytest.mark.parametrize("format", ["text", "json"])
def test_a_closed_pipe_is_quiet(executable, nets, format):
    reader, writer = os.pipe()
    os.close(reader)
    command = [executable, "models", nets.path, "--format", format]
    finished = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (finished.returncode, finished.stderr) == (141, b"")


def test_a_review_imports_neither_the_repository_nor_what_it_does_not_need(nets):
    nets.commit({"pygit2.py": "raise SystemExit('imported from the repository')"})
    nets.write({"model.py": NET})
    command = [sys.executable, "-X", "importtime", "-m", "layerdiff", "review", *JSON]
    environment = os.environ | {"PYTHONSAFEPATH": ""}
    finished = subprocess.run(
        command, cwd=nets.path, env=environment, capture_output=True, text=True, check=True
    )
    imported = {row.rpartition("|")[2].strip() for row in finished.stderr.splitlines()}
    assert "pygit2" in imported
    assert imported.isdisjoint({"torch", "libcst", "rich", "litestar", "strawberry"})
