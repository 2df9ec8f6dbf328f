"""Commits and the names that point at them."""

from datetime import UTC, datetime
from enum import StrEnum

import pygit2

from layerdiff.graph.records import Record


class Commit(Record, frozen=True):
    """A git commit."""

    id: str
    """The full commit id."""
    title: str
    """The first line of the message."""
    author: str
    """The author's name."""
    date: str
    """When it was committed, in ISO 8601 and UTC."""
    parents: list[str]
    """The ids of its parents, the first parent first."""


class RefKind(StrEnum):
    """What sort of name a ref is."""

    BRANCH = "branch"
    """A local branch."""
    TAG = "tag"
    """A tag."""
    REMOTE = "remote"
    """A remote-tracking branch."""
    PULL_REQUEST = "pull_request"
    """The head of a pull or merge request that the repository has fetched."""


class Ref(Record, frozen=True):
    """A name for a commit."""

    name: str
    """Usable as a revision, such as `main`, `origin/main` or `pull/12/head`."""
    kind: RefKind
    """What sort of name it is."""
    commit: str
    """The full id of the commit that it points at."""


_KINDS = {
    "refs/heads/": RefKind.BRANCH,
    "refs/tags/": RefKind.TAG,
    "refs/remotes/": RefKind.REMOTE,
}


def describe(commit: pygit2.Commit) -> Commit:
    return Commit(
        id=str(commit.id),
        title=commit.message.strip().partition("\n")[0].strip(),
        author=commit.author.name,
        date=datetime.fromtimestamp(commit.commit_time, UTC).isoformat(),
        parents=[str(parent) for parent in commit.parent_ids],
    )


def classify(reference: str) -> tuple[RefKind, str] | None:
    """The kind and short name of a full reference name, or None for notes, stashes and so on."""
    for prefix, kind in _KINDS.items():
        if reference.startswith(prefix):
            return kind, reference.removeprefix(prefix)
    if reference.startswith(("refs/pull/", "refs/merge-requests/")) and reference.endswith("/head"):
        return RefKind.PULL_REQUEST, reference.removeprefix("refs/")
    return None
