"""A disposable bare copy of a remote repository. Only writers take its lock."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pygit2
from filelock import FileLock
from pygit2.enums import RepositoryOpenFlag

from layerdiff.forges.addresses import Remote
from layerdiff.forges.refusals import ForgeUnreachable, MirrorUnavailable, MissingRef
from layerdiff.forges.transport import Progress, Transport

__all__ = ["Mirror", "Progress"]

_COPIED = ("refs/heads/", "refs/tags/")
_PINNED = "refs/pinned/"
"""Commits that were fetched by id. A later fetch can then tell the forge that it has them."""

_MOST_PACKS = 500
"""Each fetch adds one, each slows reading, and libgit2 never merges them."""

_DAMAGE = (pygit2.GitError, OSError, KeyError, ValueError)


class Mirror:
    def __init__(self, root: Path) -> None:
        self.root = root

    @property
    def exists(self) -> bool:
        """A first fetch is moved into place only once it is whole."""
        return all((self.root / part).exists() for part in ("HEAD", "objects", "refs"))

    def is_sound(self) -> bool:
        """Whether it opens, and has what its refs point at."""
        try:
            git = self._open()
            # Listing refs passes over a file that a power cut has left empty.
            if any(file.is_file() and not file.stat().st_size for file in self._ref_files()):
                return False
            tips = [reference.target for reference in git.references.iterator()]
            return all(tip in git for tip in tips) and "HEAD" in git.references
        except _DAMAGE:
            return False

    def has(self, commit: str) -> bool:
        try:
            return commit in self._open()
        except _DAMAGE:
            return False

    def fetch(self, remote: Remote, progress: Progress | None = None) -> None:
        """Brings its branches and tags up to date, creating it if need be."""
        with self._locked():
            if self.is_sound() and len(list(self.root.glob("objects/pack/*.pack"))) < _MOST_PACKS:
                git = self._open()
                _copy_refs(git, Transport(git, remote, progress))
            else:
                self._rebuild(remote, progress)

    def fetch_commit(self, remote: Remote, commit: str, progress: Progress | None = None) -> None:
        """Makes sure of a commit, given by its full id, that may be on no branch."""
        if self.has(commit):
            return
        with self._locked():
            if not self.is_sound():
                self._rebuild(remote, progress)
            if self.has(commit):
                return
            git = self._open()
            transport = Transport(git, remote, progress)
            # Not every server gives a commit by its id, so a ref such as `refs/pull/N/head` leads.
            names = (name for name, head in transport.advertised.items() if str(head.oid) == commit)
            if name := next((each for each in names if not each.endswith("^{}")), None):
                transport.fetch([f"+{name}:{_PINNED}{commit}"])
            else:
                # A refusal looks like a broken connection. If it was one, the next fetch says so.
                with suppress(ForgeUnreachable):
                    transport.fetch([f"+{commit}:{_PINNED}{commit}"])
            if not self.has(commit):
                _copy_refs(git, Transport(git, remote, progress))
        if not self.has(commit):
            raise MissingRef(f"{remote.url} does not have the commit {commit[:12]}, or no longer")

    def _ref_files(self) -> Iterator[Path]:
        return (path for path in self.root.glob("refs/**/*") if path.suffix != ".lock")

    def _open(self) -> pygit2.Repository:
        return pygit2.Repository(str(self.root), RepositoryOpenFlag.NO_SEARCH)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self.root.parent.mkdir(0o700, parents=True, exist_ok=True)
            with FileLock(self.root.with_suffix(".lock")):
                # What a fetch that was killed leaves behind would stop every later one.
                for pattern in ("*.lock", "refs/**/*.lock", "objects/pack/pack_git2_*"):
                    for leftover in self.root.glob(pattern):
                        leftover.unlink()
                yield
        except (OSError, pygit2.GitError) as error:
            cause = getattr(error, "strerror", None) or error
            raise MirrorUnavailable(
                f"cannot keep a mirror in {self.root.parent}: {cause}"
            ) from error

    def _rebuild(self, remote: Remote, progress: Progress | None) -> None:
        workshop = self.root.with_suffix(".partial")
        shutil.rmtree(workshop, ignore_errors=True)
        try:
            git = pygit2.init_repository(workshop / "new", bare=True)
            _copy_refs(git, Transport(git, remote, progress))
            if self.root.exists():
                self.root.rename(workshop / "old")
            (workshop / "new").rename(self.root)
        finally:
            shutil.rmtree(workshop, ignore_errors=True)


def _copy_refs(git: pygit2.Repository, transport: Transport) -> None:
    advertised = transport.advertised
    # Before the fetch, as a deleted branch `a` is in the way of a new `a/b`.
    for name in list(git.references):
        if name.startswith(_COPIED) and name not in advertised:
            git.references.delete(name)
    transport.fetch([f"+{prefix}*:{prefix}*" for prefix in _COPIED])
    branches = [name for name in advertised if name.startswith("refs/heads/")]
    named = advertised["HEAD"].symref_target if "HEAD" in advertised else None
    likely = (named, "refs/heads/main", "refs/heads/master", *branches)
    if default := next((name for name in likely if name and name in branches), None):
        git.set_head(default)
