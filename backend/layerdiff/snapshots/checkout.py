"""The index, and the working tree as the index plus what differs from it on disk."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pygit2
from pygit2.enums import DeltaStatus, DiffOption, FileMode
from pygit2.ffi import C

from layerdiff.snapshots.folder import holds_dependencies
from layerdiff.snapshots.listing import SUFFIXES, Listing
from layerdiff.snapshots.objects import add_object
from layerdiff.snapshots.refusals import UnmergedIndex, UnsupportedRepository

# Bits of an index entry, from gitformat-index(5).
_STAGE = 0x3000
_INTENT_TO_ADD = 1 << 13
_SKIP_WORKTREE = 1 << 14

_INDEX_REMEDIES = {
    "'sdir'": "a sparse index is not supported: run `git sparse-checkout init --no-sparse-index`",
    "'link'": "a split index is not supported: run `git update-index --no-split-index`",
}

_WITH_UNTRACKED = (
    DiffOption.INCLUDE_UNTRACKED
    | DiffOption.RECURSE_UNTRACKED_DIRS
    | DiffOption.INCLUDE_TYPECHANGE
    | DiffOption.IGNORE_SUBMODULES
)


class _Entry(NamedTuple):
    path: str
    identity: pygit2.Oid
    mode: int
    conflicted: bool
    only_announced: bool
    """Added with `git add -N`: tracked, but nothing is staged."""
    left_out: bool
    """A sparse checkout keeps it off the disk."""


def add_index(listing: Listing, git: pygit2.Repository, folder: str) -> None:
    for entry in _entries(_open_index(git), folder):
        if entry.conflicted:
            raise UnmergedIndex(f"the index has an unresolved merge conflict in {entry.path}")
        if not entry.only_announced:
            add_object(listing, git, entry.path.removeprefix(folder), entry.identity, entry.mode)


def add_working_tree(listing: Listing, git: pygit2.Repository, folder: str) -> None:
    """Only edited and new files are read from disk: the rest are blobs, which cannot change."""
    root = Path(git.workdir)
    index = _open_index(git)
    differences = {
        delta.new_file.path: delta.status
        for delta in index.diff_to_workdir(_WITH_UNTRACKED).deltas
        if delta.new_file.path.startswith(folder) and delta.new_file.path.endswith(SUFFIXES)
    }
    for entry in _entries(index, folder):
        status = differences.get(entry.path)
        if status is None or (status == DeltaStatus.DELETED and entry.left_out):
            add_object(listing, git, entry.path.removeprefix(folder), entry.identity, entry.mode)

    # An environment that nobody has told git to ignore is still not the project's source.
    @cache
    def is_installed(parent: Path) -> bool:
        return parent != root / folder and (
            holds_dependencies(parent) or is_installed(parent.parent)
        )

    for path, status in differences.items():
        file = root / path
        if status == DeltaStatus.DELETED:
            continue
        if status != DeltaStatus.UNTRACKED or not is_installed(file.parent):
            listing.add_from_disk(path.removeprefix(folder), str(file))


def _open_index(git: pygit2.Repository) -> pygit2.Index:
    try:
        index: pygit2.Index = git.index
        index.read(force=False)
    except (pygit2.GitError, OSError) as error:
        remedies = (text for name, text in _INDEX_REMEDIES.items() if name in str(error))
        raise UnsupportedRepository(next(remedies, f"cannot read the index: {error}")) from error
    return index


def _entries(index: pygit2.Index, folder: str) -> Iterator[_Entry]:
    for position, entry in enumerate(index):
        wanted = entry.path.endswith(SUFFIXES) or entry.mode == FileMode.COMMIT
        if wanted and entry.path.startswith(folder):
            # pygit2's own entries leave out the flags.
            raw = C.git_index_get_byindex(index._index, position)
            yield _Entry(
                entry.path,
                entry.id,
                entry.mode,
                conflicted=bool(raw.flags & _STAGE),
                only_announced=bool(raw.flags_extended & _INTENT_TO_ADD),
                left_out=bool(raw.flags_extended & _SKIP_WORKTREE),
            )
