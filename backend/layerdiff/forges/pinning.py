"""Finds the two commits that a pull request's review compares, and fetches them."""

from bisect import bisect_left
from contextlib import suppress
from typing import NamedTuple

import pygit2

from layerdiff.forges.addresses import Remote
from layerdiff.forges.mirror import Mirror, Progress
from layerdiff.forges.pulls import Pull, PullRequestState
from layerdiff.forges.refusals import MissingRef
from layerdiff.snapshots.repository import Repository


class Pin(NamedTuple):
    base: str
    """The merge base. The tip of the base branch would show its own changes in reverse."""
    head: str


def head_of(pull: Pull) -> str:
    if pull.head is None:
        raise MissingRef(f"{pull.url} has no commit yet")
    return pull.head


def pin(mirror: Mirror, remote: Remote, pull: Pull, progress: Progress | None = None) -> Pin:
    head = head_of(pull)
    mirror.fetch_commit(remote, head, progress)
    anchor = _anchor(mirror, remote, pull, progress)
    repository = Repository(mirror.root)
    base = repository.merge_base(anchor, head)
    if base == head and pull.state is PullRequestState.MERGED:
        earlier = _before_merge(pygit2.Repository(str(mirror.root)), anchor, head)
        if earlier in (None, head):
            raise MissingRef(
                f"{pull.url} was fast-forwarded, and the forge does not say from where"
            )
        base = repository.merge_base(str(earlier), head)
    return Pin(base, head)


def _anchor(mirror: Mirror, remote: Remote, pull: Pull, progress: Progress | None) -> str:
    """The base branch as the forge compares with it or, failing that, as it is now."""
    if pull.anchor:
        with suppress(MissingRef):
            mirror.fetch_commit(remote, pull.anchor, progress)
            return pull.anchor
    mirror.fetch(remote, progress)
    if tip := Repository(mirror.root).find_commit(f"refs/heads/{pull.base_branch}"):
        return tip.id
    raise MissingRef(f"the base branch of {pull.url} is gone")


def _before_merge(git: pygit2.Repository, tip: str, head: str) -> str | None:
    """What a branch pointed at just before it came to hold `head`."""
    walk = git.walk(tip)
    walk.simplify_first_parent()
    walk.hide(head)
    line = list(walk)
    holding = bisect_left(line, True, key=lambda commit: not git.descendant_of(commit.id, head))
    return str(line[holding - 1].parent_ids[0]) if holding else None
