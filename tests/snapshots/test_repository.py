"""Revisions, history, and repositories that cannot be read."""

import pytest

from layerdiff.errors import NotARepository, UnknownRevision
from layerdiff.snapshots.history import RefKind
from layerdiff.snapshots.refusals import (
    MissingHistory,
    NoWorkingTree,
    UnmergedIndex,
    UnsupportedRepository,
)
from layerdiff.snapshots.repository import Repository
from layerdiff.snapshots.sources import read_sources
from tests.conftest import NET, WIDER_NET, Checkout


@pytest.mark.parametrize(
    ("path", "cause"),
    [(".", "not in a git repository"), ("absent", "does not exist"), ("a.py", "not a folder")],
)
def test_not_a_repository(tmp_path, path, cause):
    (tmp_path / "a.py").touch()
    with pytest.raises(NotARepository, match=cause):
        Repository(tmp_path / path)


@pytest.mark.parametrize(
    "revision",
    ["absent", "", "HEAD~9", "a..b", "HEAD^{tree}", "HEAD\0x", "@{u}", "\udcff", "0" * 40],
)
def test_unknown_revision(nets, revision):
    with pytest.raises(UnknownRevision):
        Repository(nets.path).snapshot(revision)
    assert Repository(nets.path).find_commit(revision) is None


@pytest.mark.parametrize("with_config", [True, False])
def test_bare_repository(nets, with_config):
    bare = nets.clone("nets.git", "--bare")
    if not with_config:
        (bare.path / "config").unlink()
    repository = Repository(bare.path)
    assert repository.root == bare.path
    assert repository.snapshot("HEAD~1").read("model.py").decode() == NET
    assert read_sources(bare.path).read("model.py").decode() == WIDER_NET
    assert not repository.has_uncommitted_changes()
    with pytest.raises(NoWorkingTree):
        repository.snapshot("WORKTREE")


def test_before_the_first_commit_head_is_empty(checkout):
    checkout.write({"model.py": NET})
    repository = Repository(checkout.path)
    assert (repository.snapshot("HEAD").label, repository.snapshot("HEAD").files) == ("EMPTY", {})
    assert repository.commits("HEAD", 10) == []
    assert repository.has_uncommitted_changes()


def test_only_python_counts_as_an_uncommitted_change(nets):
    nets.write({"notes.md": "", "config.yaml": ""})
    assert not Repository(nets.path).has_uncommitted_changes()
    nets.write({"model.py": NET})
    assert Repository(nets.path).has_uncommitted_changes()


def test_history_comes_in_pages(nets):
    nets.commit({}, "Third")
    repository = Repository(nets.path)
    first = repository.commits("WORKTREE", 2)
    second = repository.commits("HEAD", 2, after=first[-1].id)
    assert [commit.title for commit in first + second] == ["Third", "Widen the net", "Add a net"]
    assert (first[1].author, first[1].parents) == ("Ada", [second[0].id])
    with pytest.raises(UnknownRevision, match="not in the history"):
        repository.commits("HEAD~1", 2, after=first[0].id)


def test_refs_are_revisions(nets):
    clone = nets.clone("clone")
    clone.git("tag", "--annotate", "--message", "One", "v1.0", "HEAD~1")
    clone.git("tag", "of-a-blob", "HEAD:model.py")
    clone.git("update-ref", "refs/pull/7/head", "HEAD~1")
    clone.git("update-ref", "refs/pull/7/merge", "HEAD")
    repository = Repository(clone.path)
    assert [(ref.kind, ref.name) for ref in repository.refs()] == [
        (RefKind.BRANCH, "main"),
        (RefKind.TAG, "v1.0"),
        (RefKind.REMOTE, "origin/main"),
        (RefKind.PULL_REQUEST, "pull/7/head"),
    ]
    assert all(repository.pin(ref.name) == ref.commit for ref in repository.refs())


def test_a_merge_base_may_name_both_revisions(nets):
    nets.git("branch", "old", "HEAD~1")
    repository = Repository(nets.path)
    assert repository.pin("MERGE_BASE:main..old") == repository.pin("HEAD~1")
    assert repository.pin("MERGE_BASE:main") == repository.pin("HEAD")


def test_the_default_branch_is_the_remote_s_or_else_a_usual_one(nets):
    nets.git("switch", "-c", "trunk")
    assert Repository(nets.path).default_branch() == "main"
    assert Repository(nets.clone("bare", "--bare").path).default_branch() == "trunk"
    clone = nets.clone("clone")
    clone.git("switch", "main")
    assert Repository(clone.path).default_branch() == "trunk"
    clone.git("branch", "-D", "trunk")
    assert Repository(clone.path).default_branch() == "origin/trunk"
    nets.git("switch", "--detach")
    nets.git("branch", "-D", "main", "trunk")
    assert Repository(nets.path).default_branch() is None


def test_unrelated_histories_have_no_merge_base(nets):
    nets.git("switch", "--orphan", "other")
    nets.commit({})
    with pytest.raises(UnknownRevision, match="no common ancestor"):
        Repository(nets.path).merge_base("main", "other")


def test_shallow_history_says_how_to_get_the_rest(nets):
    nets.git("branch", "old", "HEAD~1")
    repository = Repository(nets.clone("shallow", "--depth=1", "--no-single-branch").path)
    with pytest.raises(MissingHistory, match="--unshallow"):
        repository.snapshot("HEAD~1")
    with pytest.raises(MissingHistory, match="--unshallow"):
        repository.merge_base("origin/old", "HEAD")


def test_a_partial_clone_is_refused_only_where_it_lacks_content(nets):
    nets.git("config", "uploadpack.allowFilter", "true")
    repository = Repository(nets.clone("partial", "--filter=blob:none").path)
    assert repository.snapshot("HEAD").read("model.py").decode() == WIDER_NET
    old = repository.snapshot("HEAD~1")
    with pytest.raises(MissingHistory, match=r"model\.py.*partial clone"):
        old.read("model.py")


def test_unsupported_object_format(tmp_path):
    with pytest.raises(UnsupportedRepository, match="sha256"):
        Repository(Checkout.create(tmp_path / "modern", "--object-format=sha256").path)


@pytest.mark.parametrize(
    "command", ["update-index --split-index", "sparse-checkout set --sparse-index in"]
)
def test_an_unsupported_index_names_a_remedy_that_works(checkout, command):
    checkout.commit({"in/a.py": "", "out/b.py": ""})
    checkout.git(*command.split())
    assert len(Repository(checkout.path).snapshot("HEAD").files) == 2
    with pytest.raises(UnsupportedRepository) as refusal:
        Repository(checkout.path).snapshot("WORKTREE")
    checkout.git(*str(refusal.value).split("`")[1].split()[1:])
    assert len(Repository(checkout.path).snapshot("WORKTREE").files) == 2


def test_during_a_conflict_only_the_index_is_refused(nets):
    nets.git("switch", "--create", "other", "HEAD~1")
    nets.commit({"model.py": NET.replace("4, 8", "4, 2")})
    nets.git("merge", "main", check=False)
    repository = Repository(nets.path)
    assert b"<<<<<<<" in repository.snapshot("WORKTREE").read("model.py")
    with pytest.raises(UnmergedIndex, match=r"model\.py"):
        repository.snapshot("INDEX")
