"""A git repository, read and never written."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import pygit2
from pygit2.enums import ObjectType, SortMode

from layerdiff.errors import NotARepository, UnknownRevision, UnreadableFile
from layerdiff.snapshots import checkout, objects
from layerdiff.snapshots.commits import CommitFiles, read_commit
from layerdiff.snapshots.folder import require_folder
from layerdiff.snapshots.history import Commit, Ref, RefKind, classify, describe
from layerdiff.snapshots.inventory import Inventory, ListedSnapshot
from layerdiff.snapshots.listing import Listing
from layerdiff.snapshots.refusals import MissingHistory, NoWorkingTree, UnsupportedRepository
from layerdiff.snapshots.snapshot import Snapshot

WORKTREE = "WORKTREE"
INDEX = "INDEX"
EMPTY = "EMPTY"
MERGE_BASE = "MERGE_BASE:"
"""Before a revision: where HEAD left it. To git, a colon there never names a commit."""

CHANGEABLE = (WORKTREE, INDEX)
"""The pinned revisions whose content may differ from one reading to the next."""

_RECENT_COMMITS = 1000
_DEEPEN = "this clone is shallow; `git fetch --unshallow` gets the rest of its history"


class Repository:
    """Not for sharing between threads: open one for each job."""

    def __init__(self, path: Path) -> None:
        """Open the repository that holds `path`, as git would."""
        opened_at = require_folder(path)
        try:
            found = pygit2.discover_repository(opened_at)
            if found is None:
                raise NotARepository(f"{opened_at} is not in a git repository")
            self._git = pygit2.Repository(found)
        except (pygit2.GitError, OSError) as error:
            raise UnsupportedRepository(f"cannot open the repository {error}") from error
        git_folder = Path(self._git.path).resolve()
        # libgit2 takes a bare repository with no config file for the `.git` of its parent folder.
        self.has_working_tree = not self._git.is_bare and (
            git_folder.name == ".git" or not opened_at.is_relative_to(git_folder)
        )
        self.root = Path(self._git.workdir).resolve() if self.has_working_tree else git_folder
        self.subfolder = ""
        """Where in the working tree it was opened: empty, or a path that ends with a slash."""
        if self.root in opened_at.parents and not opened_at.is_relative_to(git_folder):
            self.subfolder = f"{opened_at.relative_to(self.root).as_posix()}/"

    @property
    def default_revision(self) -> str:
        return WORKTREE if self.has_working_tree else "HEAD"

    def pin(self, revision: str) -> str:
        """The label of the revision's snapshot: a full commit id, or one of the three words."""
        if revision in CHANGEABLE and not self.has_working_tree:
            raise NoWorkingTree(f"a bare repository has no {revision}: name a commit or a branch")
        if revision in (*CHANGEABLE, EMPTY):
            return revision
        if revision == "HEAD" and self._has_no_commit_yet():
            return EMPTY
        return str(self._commit(revision).id)

    def snapshot(self, revision: str, folder: str = "") -> Snapshot:
        """The revision's files under `folder`, which is empty or ends with a slash."""
        return self.open(self.inventory(revision, folder))

    def open(self, inventory: Inventory) -> Snapshot:
        return ListedSnapshot(inventory, partial(objects.read_blob, self._git))

    def inventory(self, revision: str, folder: str = "") -> Inventory:
        label = self.pin(revision)
        listing = Listing()
        if label == WORKTREE:
            checkout.add_working_tree(listing, self._git, folder)
        elif label == INDEX:
            checkout.add_index(listing, self._git, folder)
        elif label != EMPTY:
            objects.add_tree(listing, self._git, self._commit(label).tree_id, folder)
        return listing.finish(label)

    def find_blob(self, path: str, identity: str) -> bytes | None:
        """The file with this full id, in whichever commit. `path` only names it in errors."""
        if identity not in self._git or self._git.odb.read_header(identity)[0] != ObjectType.BLOB:
            return None
        return objects.read_blob(self._git, path, identity)

    def commit_files(self, revision: str) -> CommitFiles:
        return read_commit(self._git, self._commit(revision).tree_id)

    def recent_versions(self, path: str) -> Iterator[bytes]:
        """Each content that a file has in the newest commits of all branches, once."""
        walk = self._git.walk(None, SortMode.NONE)
        for ref in self.refs():
            walk.push(ref.commit)
        trees = (commit.tree for commit in itertools.islice(walk, _RECENT_COMMITS))
        for identity in dict.fromkeys(str(tree[path].id) for tree in trees if path in tree):
            with suppress(UnreadableFile):
                if (content := self.find_blob(path, identity)) is not None:
                    yield content

    def merge_base(self, first: str, second: str) -> str:
        base = self._git.merge_base(self._parse(first).id, self._parse(second).id)
        if base is not None:
            return str(base)
        problem = f"{first} and {second} have no common ancestor"
        if self._git.is_shallow:
            raise MissingHistory(f"{problem}: {_DEEPEN}")
        raise UnknownRevision(problem)

    def has_uncommitted_changes(self) -> bool:
        def python_files(revision: str) -> dict[str, str]:
            files = self.snapshot(revision).files
            return {path: files[path] for path in files if path.endswith(".py")}

        return self.has_working_tree and python_files("HEAD") != python_files(WORKTREE)

    def ignores_subfolder(self) -> bool:
        return bool(self.subfolder) and self._git.path_is_ignored(self.subfolder)

    def find_commit(self, revision: str) -> Commit | None:
        if revision in (*CHANGEABLE, EMPTY):
            return None
        try:
            return describe(self._commit(revision))
        except (UnknownRevision, MissingHistory):
            return None

    def commits(self, revision: str, first: int, after: str | None = None) -> list[Commit]:
        """A page of history, newest first. Uncommitted files have the history of HEAD."""
        start = self.pin("HEAD" if revision in CHANGEABLE else revision)
        if start == EMPTY:
            return []
        # Any sorting reads the whole history first. The default order is already git log's.
        walk = iter(self._git.walk(start, SortMode.NONE))
        if after is not None:
            last = self._commit(after).id
            if not any(commit.id == last for commit in walk):
                raise UnknownRevision(f"{after} is not in the history of {revision}")
        return [describe(commit) for commit in itertools.islice(walk, first)]

    def first_parents(self, revision: str) -> list[str]:
        """The commit and its line of ancestors, which ends with `EMPTY` unless it is cut short."""
        walk = self._git.walk(self._commit(revision).id, SortMode.NONE)
        walk.simplify_first_parent()
        return [str(commit.id) for commit in walk] + ([] if self._git.is_shallow else [EMPTY])

    def descends_from(self, revision: str, ancestor: str) -> bool:
        return self._git.descendant_of(self._commit(revision).id, self._commit(ancestor).id)

    def refs(self) -> list[Ref]:
        found = []
        for raw_name in self._git.raw_listall_references():
            name = raw_name.decode(errors="replace")
            if (named := classify(name)) is None or name.endswith("/HEAD"):
                continue
            try:
                commit = self._commit(name)
            except (UnknownRevision, MissingHistory):
                continue  # A tag may point at a blob.
            kind, short_name = named
            order = (list(RefKind).index(kind), -commit.commit_time, short_name)
            found.append((order, Ref(short_name, kind, str(commit.id))))
        return [ref for _, ref in sorted(found, key=lambda pair: pair[0])]

    def default_branch(self) -> str | None:
        """The name among `refs` that others are merged into, as far as a clone can tell."""
        names = [ref.name for ref in self.refs() if ref.kind in (RefKind.BRANCH, RefKind.REMOTE)]
        remote, own = map(self._pointed_at, ("refs/remotes/origin/HEAD", "HEAD"))
        served = "" if self.has_working_tree else own
        likely = (remote.removeprefix("origin/"), remote, served, "main", "master", own, *names)
        return next((name for name in likely if name in names), None)

    def _pointed_at(self, reference: str) -> str:
        found = self._git.references.get(reference)
        target = found.raw_target if found else None
        named = classify(target.decode(errors="replace")) if isinstance(target, bytes) else None
        return named[1] if named else ""

    def _has_no_commit_yet(self) -> bool:
        # A bare repository's HEAD may name a branch that was never pushed, beside ones that were.
        return self._git.head_is_unborn and (
            self.has_working_tree or not self._git.raw_listall_references()
        )

    def _commit(self, revision: str) -> pygit2.Commit:
        if revision.startswith(MERGE_BASE):
            first, _, second = revision.removeprefix(MERGE_BASE).partition("..")
            revision = self.merge_base(first, second or "HEAD")
        return self._parse(revision)

    def _parse(self, revision: str) -> pygit2.Commit:
        unknown = f"unknown revision {revision!r}"
        if "\0" in revision:  # libgit2 would read only what comes before it.
            raise UnknownRevision(unknown)
        try:
            return self._git.revparse_single(revision).peel(pygit2.Commit)
        except pygit2.AmbiguousError as error:
            raise UnknownRevision(f"{revision!r} is the start of several object ids") from error
        except KeyError as error:
            if self._git.is_shallow:
                raise MissingHistory(f"{unknown}: {_DEEPEN}") from error
            raise UnknownRevision(unknown) from error
        except (pygit2.GitError, ValueError, OSError) as error:
            raise UnknownRevision(f"{revision!r} does not name a commit") from error
