"""A disposable bare copy of a remote repository."""

from collections.abc import Callable
from pathlib import Path

import pygit2
from filelock import FileLock
from pygit2.enums import FetchPrune

from layerdiff.forges.addresses import Remote
from layerdiff.forges.refusals import ForgeUnreachable

Progress = Callable[[int, int], None]
"""Gets how many objects have arrived, and of how many."""


class Mirror:
    def __init__(self, root: Path) -> None:
        self.root = root

    @property
    def exists(self) -> bool:
        return (self.root / "HEAD").exists()

    def fetch(self, remote: Remote, progress: Progress | None = None) -> None:
        """Brings its branches and tags up to date, creating it if need be."""
        self.root.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.root.with_suffix(".lock")):
            git = pygit2.init_repository(self.root, bare=True)
            try:
                git.remotes.create_anonymous(remote.url).fetch(
                    ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"],
                    prune=FetchPrune.PRUNE,
                )
            except pygit2.GitError as error:
                raise ForgeUnreachable(f"cannot fetch {remote.url}: {error}") from error
