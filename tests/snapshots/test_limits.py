"""Sources that are too many or too large, and files that are not files."""

import os
from pathlib import Path

import pygit2
import pytest
from pygit2.enums import FileMode

from layerdiff.snapshots import limits
from layerdiff.snapshots.folder import read_folder
from layerdiff.snapshots.listing import Listing
from layerdiff.snapshots.refusals import LimitExceeded
from layerdiff.snapshots.repository import Repository


def test_a_few_shared_trees_cannot_spell_out_endless_files(checkout):
    git = pygit2.Repository(checkout.path)
    identity, mode = git.create_blob(b""), FileMode.BLOB
    for _ in range(6):
        builder = git.TreeBuilder()
        for number in range(100):
            builder.insert(f"{number}.py", identity, mode)
        identity, mode = builder.write(), FileMode.TREE
    commit = checkout.git("commit-tree", str(identity), "-m", "A trillion files")
    with pytest.raises(LimitExceeded, match="limit of 100,000 Python and configuration files"):
        Repository(checkout.path).snapshot(commit)


def test_files_of_other_kinds_count_as_entries(checkout, monkeypatch):
    checkout.commit({f"data/{number}.txt": "" for number in range(10)})
    monkeypatch.setattr(limits, "MAX_ENTRIES", 10)
    with pytest.raises(LimitExceeded, match="limit of 10 files and folders"):
        Repository(checkout.path).snapshot("HEAD")


def test_too_many_bytes_are_refused_before_any_is_read(checkout, monkeypatch):
    for number in range(limits.MAX_DISK_BYTES // limits.MAX_FILE_BYTES + 1):
        with (checkout.path / f"{number}.json").open("wb") as sparse:
            sparse.truncate(limits.MAX_FILE_BYTES)
    monkeypatch.delattr(Listing, "_read")
    with pytest.raises(LimitExceeded, match="limit of 512 MB"):
        Repository(checkout.path).snapshot("WORKTREE")
    with pytest.raises(LimitExceeded, match="limit of 512 MB"):
        read_folder(checkout.path)


def link_to_device(file: Path) -> None:
    file.symlink_to(os.devnull)


@pytest.mark.parametrize("make", [os.mkfifo, link_to_device])
def test_a_pipe_or_device_in_a_working_tree_is_not_read(nets, make):
    (nets.path / "model.py").unlink()
    make(nets.path / "model.py")
    make(nets.path / "untracked.py")
    assert Repository(nets.path).snapshot("WORKTREE").files == {}
    assert read_folder(nets.path).files == {}


@pytest.mark.parametrize("make", [os.mkfifo, lambda file: file.symlink_to("secret.txt")])
def test_a_file_swapped_after_it_is_listed_is_not_read(tmp_path, make):
    (tmp_path / "secret.txt").write_text("secret")
    file = tmp_path / "a.py"
    file.touch()
    listing = Listing()
    listing.add_from_disk("a.py", str(file))
    file.unlink()
    make(file)
    inventory = listing.finish("FOLDER")
    assert inventory.contents == {}
    assert inventory.notes or inventory.unreadable
