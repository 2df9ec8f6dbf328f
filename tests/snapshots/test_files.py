"""Which files each kind of snapshot holds."""

import os
import sys
from pathlib import Path

import pytest

from layerdiff.errors import NotARepository, UnreadableFile
from layerdiff.snapshots import limits
from layerdiff.snapshots.folder import read_folder
from layerdiff.snapshots.limits import MAX_FILE_BYTES
from layerdiff.snapshots.refusals import LimitExceeded
from layerdiff.snapshots.repository import Repository
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.snapshots.sources import read_sources
from tests.conftest import Checkout


def contents(snapshot: Snapshot) -> dict[str, str]:
    return {path: snapshot.read(path).decode() for path in snapshot.files}


def at(checkout: Checkout, revision: str) -> dict[str, str]:
    return contents(Repository(checkout.path).snapshot(revision))


@pytest.fixture(params=["commit", "index", "tracked", "untracked", "folder"])
def take(request, checkout):
    """Takes one kind of snapshot of whatever is on disk."""

    def snapshot() -> Snapshot:
        if request.param == "folder":
            return read_folder(checkout.path)
        if request.param != "untracked":
            checkout.commit({})
        revision = {"commit": "HEAD", "index": "INDEX"}.get(request.param, "WORKTREE")
        return Repository(checkout.path).snapshot(revision)

    return snapshot


def test_python_and_configuration_are_listed_with_their_blob_ids(checkout, take):
    wanted = ["a.json", "a.toml", "a.yaml", "a.yml", "deep/er/größe.py"]
    checkout.write({name: name for name in [*wanted, "README.md", "weights.pt"]})
    snapshot = take()
    assert contents(snapshot) == {name: name for name in wanted}
    assert snapshot.files == {name: checkout.git("hash-object", name) for name in wanted}
    with pytest.raises(UnreadableFile, match="no such file"):
        snapshot.read("../outside.py")


def test_a_later_edit_does_not_reach_a_snapshot(checkout, take):
    checkout.write({"a.py": "old"})
    snapshot = take()
    checkout.commit({"a.py": "new", "b.py": "new"})
    assert contents(snapshot) == {"a.py": "old"}


def test_a_file_past_the_limit_is_listed_but_not_read(checkout, take):
    checkout.write({"at.py": b"#" * MAX_FILE_BYTES, "past.py": b"#" * (MAX_FILE_BYTES + 1)})
    snapshot = take()
    assert len(snapshot.read("at.py")) == MAX_FILE_BYTES
    assert "past.py" in snapshot.files
    with pytest.raises(UnreadableFile, match="limit of 8 MB"):
        snapshot.read("past.py")


def test_one_file_too_many_is_a_refusal(checkout, take, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 2)
    checkout.write({"a.py": "", "b.json": "", "uncounted.md": ""})
    assert len(take().files) == 2
    checkout.write({"c.py": ""})
    with pytest.raises(LimitExceeded, match="limit of 2 Python and configuration files"):
        take()


def test_links_are_followed_only_inside_the_tree(checkout, take, tmp_path):
    Checkout(tmp_path).write({"private/secret.py": "secret"})
    checkout.write({"models/a.py": "a"})
    for name, target in {
        "inside.py": "models/a.py",
        "models/chained.py": "../inside.py",
        "absolute.py": tmp_path / "private/secret.py",
        "relative.py": "../private/secret.py",
        "private": "../private",
        "through.py": "private/secret.py",
        "loop.py": "loop.py",
    }.items():
        (checkout.path / name).symlink_to(target)
    snapshot = take()
    assert contents(snapshot) == {"inside.py": "a", "models/a.py": "a", "models/chained.py": "a"}
    noted = [note.file for note in snapshot.notes if "symbolic link" in note.message]
    assert noted == ["absolute.py", "loop.py", "relative.py", "through.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse such names")
def test_a_name_that_is_not_utf8_is_a_note(checkout, take):
    checkout.write({os.fsdecode(b"caf\xe9.py"): "", "a.py": "a"})
    snapshot = take()
    assert list(snapshot.files) == ["a.py"]
    assert [note.file for note in snapshot.notes] == ["caf?.py"]


def test_head_index_and_working_tree_are_three_versions(checkout):
    checkout.commit({"a.py": "committed", "gone.py": "gone", ".gitignore": "ignored*\n"})
    checkout.write({"a.py": "staged", "ignored_but_tracked.py": "kept", "announced.py": "soon"})
    checkout.git("add", "--force", "a.py", "ignored_but_tracked.py")
    checkout.git("add", "--intent-to-add", "announced.py")
    checkout.write({"a.py": "edited", "new/b.py": "untracked", "ignored.py": ""})
    checkout.write({"env/pyvenv.cfg": "", "env/lib/torch/nn.py": ""})
    (checkout.path / "gone.py").unlink()

    assert at(checkout, "HEAD") == {"a.py": "committed", "gone.py": "gone"}
    assert at(checkout, "INDEX") == {
        "a.py": "staged",
        "gone.py": "gone",
        "ignored_but_tracked.py": "kept",
    }
    assert at(checkout, "WORKTREE") == {
        "a.py": "edited",
        "announced.py": "soon",
        "ignored_but_tracked.py": "kept",
        "new/b.py": "untracked",
    }


def test_a_tracked_folder_replaced_by_a_link_is_not_read_through(checkout, tmp_path):
    checkout.commit({"models/a.py": "a"})
    (checkout.path / "models").rename(tmp_path / "moved")
    (tmp_path / "moved/a.py").write_text("secret")
    (checkout.path / "models").symlink_to(tmp_path / "moved")
    assert at(checkout, "WORKTREE") == {}


def test_a_sparse_checkout_deletes_nothing(checkout):
    checkout.commit({"in/a.py": "a", "in/deleted.py": "", "out/b.py": "b"})
    checkout.git("sparse-checkout", "set", "in")
    (checkout.path / "in/deleted.py").unlink()
    assert not (checkout.path / "out").exists()
    assert at(checkout, "WORKTREE") == {"in/a.py": "a", "out/b.py": "b"}


def test_a_linked_worktree_has_its_own_head_and_files(checkout, tmp_path):
    checkout.commit({"a.py": "first"})
    checkout.commit({"a.py": "second"})
    linked = Checkout(tmp_path / "linked")
    checkout.git("worktree", "add", "--detach", linked.path, "HEAD~1")
    linked.write({"a.py": "edited"})
    assert at(linked, "HEAD") == {"a.py": "first"}
    assert at(linked, "WORKTREE") == {"a.py": "edited"}
    assert at(checkout, "WORKTREE") == {"a.py": "second"}


@pytest.mark.parametrize("revision", ["HEAD", "INDEX", "WORKTREE"])
def test_a_submodule_is_a_note(checkout, revision):
    Checkout.create(checkout.path / "vendor").commit({"b.py": "b"})
    checkout.commit({"a.py": "a"})
    snapshot = Repository(checkout.path).snapshot(revision)
    assert list(snapshot.files) == ["a.py"]
    assert [(note.file, note.message) for note in snapshot.notes] == [
        ("vendor", "not read: a submodule")
    ]


def test_reading_writes_nothing(nets):
    def state() -> dict[Path, tuple[int, int]]:
        paths = nets.path.rglob("*")
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in paths}

    nets.write({"new.py": "new"})
    os.utime(nets.path / "model.py", (0, 0))  # Git itself would now refresh the index.
    before = state()
    for revision in ("HEAD", "INDEX", "WORKTREE"):
        assert "model.py" in at(nets, revision)
    assert state() == before


def test_a_plain_folder_skips_what_is_not_its_own_source(tmp_path):
    skipped = [".cache/a.py", "env/pyvenv.cfg", "env/a.py", "web/node_modules/a.json"]
    Checkout(tmp_path).write(dict.fromkeys([*skipped, "web/a.py"], ""))
    os.mkfifo(tmp_path / "pipe.py")
    snapshot = read_sources(tmp_path)
    assert list(snapshot.files) == ["web/a.py"]
    assert [note.file for note in snapshot.notes] == ["pipe.py"]


def test_sources_are_named_from_the_given_folder(checkout):
    checkout.commit({"top.py": "", "sub/a.py": "old", "subway/b.py": "", ".gitignore": "build\n"})
    checkout.write({"sub/a.py": "new", "sub/build/copy.py": "copy"})
    assert contents(read_sources(checkout.path / "sub")) == {"a.py": "new"}
    assert contents(read_sources(checkout.path / "sub", "HEAD")) == {"a.py": "old"}
    assert contents(read_sources(checkout.path / "sub/build")) == {"copy.py": "copy"}


def test_only_a_revision_needs_git(tmp_path):
    unsupported = Checkout.create(tmp_path / "modern", "--object-format=sha256")
    unsupported.write({"a.py": "a"})
    assert contents(read_sources(unsupported.path)) == {"a.py": "a"}
    with pytest.raises(NotARepository, match="not in a git repository"):
        read_sources(tmp_path, "HEAD")


def test_a_folder_read_on_demand_holds_the_same_and_keeps_what_it_has_read(tmp_path):
    for path in ("a.py", "b/c.py", "gone.py", "env/pyvenv.cfg", "env/d.py", "node_modules/e.py"):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(f"# {path}")
    (tmp_path / "link.py").symlink_to("b/c.py")
    (tmp_path / "outside.py").symlink_to("/")
    whole, unread = (read_sources(tmp_path, on_demand=choice) for choice in (False, True))
    assert list(unread.files) == list(whole.files) == ["a.py", "b/c.py", "gone.py", "link.py"]
    assert unread.notes == whole.notes
    assert (unread.read("a.py"), unread.read("link.py")) == (b"# a.py", b"# b/c.py")
    (tmp_path / "a.py").write_text("# edited")
    (tmp_path / "gone.py").unlink()
    assert unread.read("a.py") == b"# a.py"
    with pytest.raises(UnreadableFile, match="no such file"):
        unread.read("gone.py")
