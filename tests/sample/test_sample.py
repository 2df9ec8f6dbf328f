import runpy
import sys
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import pygit2
import pytest
import torch

from layerdiff.errors import Refusal
from layerdiff.review import review
from layerdiff.sample import create_sample
from layerdiff.sample.history import revisions
from tests.support.sources import snapshot_of


def history(path: Path) -> list[pygit2.Commit]:
    """Oldest first."""
    repository = pygit2.Repository(path)
    return list(repository.walk(repository.head.target))[::-1]


def test_the_sample_is_a_clean_repository_with_the_same_commits_everywhere(tmp_path: Path) -> None:
    path = create_sample(tmp_path / "data")
    repository = pygit2.Repository(path)
    assert list((tmp_path / "data").iterdir()) == [path] == [tmp_path / "data" / "sample"]
    assert (repository.head.shorthand, repository.status()) == ("main", {})
    assert (path / "layers.py").read_text() == revisions()[-1].files["layers.py"]
    commits = history(path)
    assert [commit.message for commit in commits] == [each.message for each in revisions()]
    assert {commit.author.name for commit in commits} == {"Layerdiff sample"}
    assert history(create_sample(tmp_path / "other"))[-1].id == commits[-1].id


def run_models(folder: Path) -> dict[str, Any]:
    """Build and run both models from one seed, and return their weights' names and results."""
    sys.path.insert(0, str(folder))
    try:
        names = runpy.run_path(str(folder / "transformer.py"))
    finally:
        sys.path.remove(str(folder))
        del sys.modules["config"], sys.modules["layers"]
    torch.manual_seed(0)
    config = names["Config"]()
    transformer = names["Transformer"](config).eval()
    convnet = runpy.run_path(str(folder / "convnet.py"))["ConvNet"]().eval()
    logits = transformer(torch.arange(16).view(2, 8))
    assert logits.shape == (2, 8, config.vocabulary)
    assert convnet(torch.ones(2, 3, 16, 16)).shape == (2, 10)
    return {"keys": {*transformer.state_dict(), *convnet.state_dict()}, "logits": logits}


def test_both_models_run_at_every_commit_and_change_as_told(tmp_path: Path) -> None:
    runs = []
    for commit in history(create_sample(tmp_path)):
        folder = tmp_path / str(commit.id)
        folder.mkdir()
        for entry in commit.tree:
            (folder / str(entry.name)).write_bytes(entry.read_raw())
        runs.append(run_models(folder))
    *_, first, normed, gated, unbiased, commented, tidied = runs
    assert normed["keys"] - first["keys"] == {"norm.weight", "norm.bias"}
    assert "blocks.0.mlp.gate.weight" in gated["keys"] - normed["keys"]
    assert "blocks.0.conv1.bias" in gated["keys"] - unbiased["keys"]
    assert torch.equal(commented["logits"], unbiased["logits"])
    # The lost residual is the bug that no checkpoint notices.
    assert tidied["keys"] == commented["keys"]
    assert not torch.allclose(tidied["logits"], commented["logits"])


def test_the_history_shows_every_verdict() -> None:
    snapshots = [snapshot_of(revision.files) for revision in revisions()]
    verdicts = [
        {model.target: model.weights.verdict for model in review(*pair).models if model.weights}
        for pair in pairwise(snapshots)
    ]
    wanted = ["unknown", "differs", "loads", "fails", "fails", None, None, "loads"]
    assert [found.get("transformer.py:Transformer") for found in verdicts] == wanted
    assert verdicts[5] == {"convnet.py:ConvNet": "fails"}


@pytest.fixture
def outdated(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    with monkeypatch.context() as patch:
        patch.setattr("layerdiff.sample.repository.revisions", lambda: revisions()[:2])
        return create_sample(tmp_path)


def test_an_untouched_sample_is_brought_up_to_date(outdated: Path) -> None:
    for _ in range(2):
        assert create_sample(outdated.parent) == outdated
        assert len(history(outdated)) == len(revisions())
        assert pygit2.Repository(outdated).status() == {}


def edit(path: Path) -> None:
    (path / "layers.py").write_text("mine = True\n")


def commit_an_edit(path: Path) -> None:
    edit(path)
    repository = pygit2.Repository(path)
    repository.index.add_all()
    repository.index.write()
    author = pygit2.Signature("Someone", "someone@example.invalid")
    tree = repository.index.write_tree()
    repository.create_commit("HEAD", author, author, "Mine", tree, [repository.head.target])


@pytest.mark.parametrize("work", [edit, commit_an_edit])
def test_work_in_the_sample_is_kept(outdated: Path, work: Callable[[Path], None]) -> None:
    work(outdated)
    before = history(outdated)[-1].id
    assert create_sample(outdated.parent) == outdated
    assert (outdated / "layers.py").read_text() == "mine = True\n"
    assert history(outdated)[-1].id == before


@pytest.mark.parametrize(
    "occupy",
    [
        Path.touch,
        Path.mkdir,
        pygit2.init_repository,
        lambda path: (path / ".git").mkdir(parents=True),
    ],
)
def test_something_else_in_its_place_is_refused(
    tmp_path: Path, occupy: Callable[[Path], object]
) -> None:
    occupy(tmp_path / "sample")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(Refusal, match="move it away"):
        create_sample(tmp_path)
    assert sorted(tmp_path.rglob("*")) == before
