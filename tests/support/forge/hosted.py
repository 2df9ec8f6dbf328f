"""A hosted repository, with its pull requests, comments and statuses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import pygit2
from pygit2.enums import FileMode

Files = Mapping[str, str | None]
"""None deletes a file."""


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


@dataclass
class Comment:
    id: int
    author: str
    body: str


@dataclass
class Pull:
    number: int
    title: str
    author: str
    branch: str
    base_branch: str
    head: str = ""
    base_tip: str = ""
    """As both forges do, it follows the base branch only when the pull request is pushed to."""
    merge_base: str = ""
    state: str = "open"
    draft: bool = False
    fork: bool = False
    is_fork_deleted: bool = False
    is_prepared: bool = True
    """GitLab has no `diff_refs` for a moment after it creates a merge request."""
    merge_commit: str | None = None
    updated_at: str = field(default_factory=timestamp)
    comments: list[Comment] = field(default_factory=list)


@dataclass
class Hosted:
    path: str
    folder: Path
    is_private: bool
    pulls: dict[int, Pull] = field(default_factory=dict)
    statuses: dict[str, list[dict[str, str]]] = field(default_factory=dict)

    @property
    def git(self) -> pygit2.Repository:
        return pygit2.Repository(str(self.folder))

    @property
    def default_branch(self) -> str:
        return str(self.git.references["HEAD"].target).removeprefix("refs/heads/")

    def tip(self, branch: str) -> str | None:
        reference = self.git.references.get(f"refs/heads/{branch}")
        return reference and str(reference.target)

    def point(self, reference: str, commit: str) -> None:
        self.git.references.create(reference, commit, force=True)

    def commit(self, parent: str | None, files: Files, message: str) -> str:
        git, index = self.git, pygit2.Index()
        if parent:
            index.read_tree(git[parent].peel(pygit2.Tree))
        for name, text in files.items():
            if text is None:
                index.remove(name)
            else:
                index.add(pygit2.IndexEntry(name, git.create_blob(text.encode()), FileMode.BLOB))
        return self._write(index.write_tree(git), [parent] if parent else [], message)

    def merge(self, ours: str, theirs: str, parents: list[str], message: str) -> str:
        git = self.git
        return self._write(git.merge_commits(ours, theirs).write_tree(git), parents, message)

    def _write(self, tree: pygit2.Oid, parents: list[str], message: str) -> str:
        author = pygit2.Signature("Ada", "ada@example.invalid")
        return str(self.git.create_commit(None, author, author, message, tree, parents))
