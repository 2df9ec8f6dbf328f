"""The files under a folder, which may or may not be in a repository."""

import os
from contextlib import suppress
from pathlib import Path

from layerdiff.errors import NotARepository
from layerdiff.snapshots.folder import read_folder, require_folder
from layerdiff.snapshots.refusals import UnsupportedRepository
from layerdiff.snapshots.snapshot import Snapshot


def read_sources(folder: Path, revision: str | None = None, *, on_demand: bool = False) -> Snapshot:
    """Named relative to the folder: at a revision, or as they are on disk."""
    if revision is not None or _may_be_in_git(require_folder(folder)):
        from layerdiff.snapshots.repository import Repository  # A fifth of the start-up.

        if revision is not None:
            repository = Repository(folder)
            return repository.snapshot(revision, repository.subfolder)
        # Git only says which files on disk to leave out, so reading them does not need it.
        with suppress(NotARepository, UnsupportedRepository):
            repository = Repository(folder)
            if not repository.ignores_subfolder():
                return repository.snapshot(repository.default_revision, repository.subfolder)
    return read_folder(folder, on_demand=on_demand)


def _may_be_in_git(folder: Path) -> bool:
    places = (folder, *folder.parents)
    return any(os.path.lexists(place / name) for place in places for name in (".git", "HEAD"))
