"""An API process whose mirror is behind what a worker elsewhere has fetched."""

import shutil

import pytest

from layerdiff.forges.refusals import ForgeUnreachable
from layerdiff.portal import mirrors
from layerdiff.snapshots.repository import Repository

pytestmark = pytest.mark.parametrize("forge_kind", ["github"])


@pytest.fixture
def commit(forge, portal, project, tmp_path) -> str:
    commit = forge.push("team/models", {"a.py": ""})
    worker = mirrors.Mirrors(tmp_path / "worker", portal.store, portal.keys)
    project.tips = mirrors.tips_of(worker.fetch(project))
    forge.requests.clear()
    return commit


@pytest.fixture
def head(portal, project, monkeypatch):
    monkeypatch.setattr(mirrors, "PATIENCE_SECONDS", 60)
    return lambda: Repository(portal.mirrors.root(project)).pin("HEAD")


def test_a_failed_catch_up_is_tried_again_but_not_by_each_request(forge, commit, head, monkeypatch):
    forge.set_offline()
    assert head() == head() != commit
    assert len(forge.requests) == 1
    forge.set_offline(False)
    monkeypatch.setattr(mirrors, "RECHECK_SECONDS", 0)
    assert head() == commit


def test_readers_do_not_wait_for_a_fetch_that_hangs(forge, commit, head, monkeypatch):
    with forge.holding():
        monkeypatch.setattr(mirrors, "PATIENCE_SECONDS", 0)
        assert head() != commit
    monkeypatch.setattr(mirrors, "PATIENCE_SECONDS", 60)
    assert head() == commit


def test_a_wiped_mirror_is_back_as_soon_as_the_forge_is(forge, portal, commit, head):
    shutil.rmtree(portal.settings.data / "mirrors")
    forge.set_offline()
    with pytest.raises(ForgeUnreachable):
        head()
    forge.set_offline(False)
    assert head() == commit
