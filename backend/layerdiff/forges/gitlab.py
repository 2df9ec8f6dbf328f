"""GitLab, hosted or self-managed."""

from collections.abc import Iterator
from urllib.parse import quote

import msgspec

from layerdiff.export.phrases import clip
from layerdiff.forges.addresses import Remote
from layerdiff.forges.client import LONGEST_DESCRIPTION, STATUS_NAME, Client
from layerdiff.forges.pulls import (
    DELETED_USER,
    Comment,
    CommitId,
    Moment,
    Pull,
    PullRequestState,
    Status,
    Verdict,
)
from layerdiff.forges.rest import Memory, Rest

_STATES = {
    PullRequestState.OPEN: "opened",
    PullRequestState.MERGED: "merged",
    PullRequestState.CLOSED: "closed",
}
_LONGEST_LINK = 255


class _User(msgspec.Struct):
    username: str
    id: int | None = None


class _DiffRefs(msgspec.Struct):
    base_sha: CommitId | None = None
    head_sha: CommitId | None = None


class _MergeRequest(msgspec.Struct):
    iid: int
    title: str
    state: str
    source_branch: str
    target_branch: str
    updated_at: Moment
    sha: CommitId | None = None
    author: _User | None = None
    draft: bool = False
    source_project_id: int | None = None
    target_project_id: int | None = None
    diff_refs: _DiffRefs | None = None
    """Absent from a list, and null just after creation."""


class _Note(msgspec.Struct):
    id: int
    body: str = ""
    author: _User | None = None


class GitLab(Client):
    _EDIT_METHOD = "PUT"

    def __init__(self, remote: Remote, memory: Memory) -> None:
        super().__init__(remote, Rest(remote, f"{remote.origin}/api/v4", memory, {}))
        self._project = f"/projects/{quote(remote.name, safe='')}"
        self._path = f"{self._project}/merge_requests"

    def pulls(self, state: PullRequestState | None, by_update: bool = False) -> Iterator[Pull]:
        query = {
            "state": _STATES[state] if state else "all",
            "order_by": "updated_at" if by_update else "created_at",
            "sort": "desc",
        }
        subject = f"the merge requests of {self.remote.name}"
        return map(self._read, self._rest.pages(_MergeRequest, self._path, subject, query))

    def pull(self, number: int, max_age: float = 0) -> Pull:
        subject = f"merge request {number} of {self.remote.name}"
        return self._read(self._rest.get(_MergeRequest, f"{self._path}/{number}", subject, max_age))

    def comments(self, number: int) -> Iterator[Comment]:
        path, query = self._comment_path(number), {"order_by": "created_at", "sort": "asc"}
        for each in self._rest.pages(_Note, path, self._comments, query, by_tag=False):
            yield Comment(each.id, each.author.id if each.author else None, each.body)

    def set_status(self, pull: Pull, status: Status) -> None:
        body = {
            "name": STATUS_NAME,
            # A status needs a ref, and a fork's branch may have the name of one of the project's.
            "ref": f"refs/merge-requests/{pull.number}/head" if pull.is_fork else pull.head_branch,
            "state": "success" if status.verdict is Verdict.SUCCESS else "failed",
            "description": clip(status.description, LONGEST_DESCRIPTION),
        }
        if len(status.link) <= _LONGEST_LINK:
            body["target_url"] = status.link
        subject = f"the commit statuses of {self.remote.name}"
        self._rest.write("POST", f"{self._project}/statuses/{pull.head}", subject, body)

    def _comment_path(self, number: int, comment: int | None = None) -> str:
        return f"{self._path}/{number}/notes" + ("" if comment is None else f"/{comment}")

    def _read(self, request: _MergeRequest) -> Pull:
        refs = request.diff_refs or _DiffRefs()
        head = request.sha or refs.head_sha
        # One that is `locked` is being merged, and so is still open.
        states = (state for state, word in _STATES.items() if word == request.state)
        return Pull(
            number=request.iid,
            title=request.title,
            author=request.author.username if request.author else DELETED_USER,
            state=next(states, PullRequestState.OPEN),
            is_draft=request.draft,
            is_fork=request.source_project_id != request.target_project_id,
            base_branch=request.target_branch,
            head_branch=request.source_branch,
            url=f"{self.remote.origin}/{self.remote.name}/-/merge_requests/{request.iid}",
            updated_at=request.updated_at,
            head=head,
            # For a moment after a push, they are still about the commit before it.
            anchor=refs.base_sha if refs.head_sha == head else None,
        )
