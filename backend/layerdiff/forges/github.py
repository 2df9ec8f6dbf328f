"""GitHub and GitHub Enterprise."""

from collections.abc import Iterator

import msgspec

from layerdiff.export.phrases import clip
from layerdiff.forges.addresses import GITHUB_COM, Remote
from layerdiff.forges.client import LONGEST_DESCRIPTION, STATUS_NAME, Client
from layerdiff.forges.pulls import (
    DELETED_USER,
    Comment,
    CommitId,
    Moment,
    Pull,
    PullRequestState,
    Status,
)
from layerdiff.forges.rest import Memory, Rest


class _User(msgspec.Struct):
    login: str
    id: int | None = None


class _Repository(msgspec.Struct):
    full_name: str


class _Side(msgspec.Struct):
    ref: str
    sha: CommitId
    repo: _Repository | None = None
    """Null once a fork is deleted."""


class _Pull(msgspec.Struct):
    number: int
    title: str
    state: str
    base: _Side
    head: _Side
    updated_at: Moment
    user: _User | None = None
    draft: bool = False
    merged_at: str | None = None


class _Comment(msgspec.Struct):
    id: int
    body: str = ""
    user: _User | None = None


def api_root(origin: str) -> str:
    if origin == GITHUB_COM or origin.endswith(".ghe.com"):
        return origin.replace("://", "://api.")
    return f"{origin}/api/v3"


class GitHub(Client):
    _EDIT_METHOD = "PATCH"

    def __init__(self, remote: Remote, memory: Memory) -> None:
        headers = {"Accept": "application/vnd.github+json"}
        super().__init__(remote, Rest(remote, api_root(remote.origin), memory, headers))
        self._path = f"/repos/{remote.name}"

    def pulls(self, state: PullRequestState | None, by_update: bool = False) -> Iterator[Pull]:
        query = {
            # To GitHub, a merged one is closed.
            "state": {None: "all", PullRequestState.OPEN: "open"}.get(state, "closed"),
            "sort": "updated" if by_update else "created",
            "direction": "desc",
        }
        subject = f"the pull requests of {self.remote.name}"
        every = map(self._read, self._rest.pages(_Pull, f"{self._path}/pulls", subject, query))
        return (pull for pull in every if state in (None, pull.state))

    def pull(self, number: int, max_age: float = 0) -> Pull:
        subject = f"pull request {number} of {self.remote.name}"
        return self._read(self._rest.get(_Pull, f"{self._path}/pulls/{number}", subject, max_age))

    def comments(self, number: int) -> Iterator[Comment]:
        path = self._comment_path(number)
        for each in self._rest.pages(_Comment, path, self._comments, {}, by_tag=False):
            yield Comment(each.id, each.user.id if each.user else None, each.body)

    def set_status(self, pull: Pull, status: Status) -> None:
        body = {
            "context": STATUS_NAME,
            "state": status.verdict,
            "description": clip(status.description, LONGEST_DESCRIPTION),
            "target_url": status.link,
        }
        subject = f"the commit statuses of {self.remote.name}"
        self._rest.write("POST", f"{self._path}/statuses/{pull.head}", subject, body)

    def _comment_path(self, number: int, comment: int | None = None) -> str:
        tail = f"{number}/comments" if comment is None else f"comments/{comment}"
        return f"{self._path}/issues/{tail}"

    def _read(self, pull: _Pull) -> Pull:
        ended = PullRequestState.MERGED if pull.merged_at else PullRequestState.CLOSED
        return Pull(
            number=pull.number,
            title=pull.title,
            author=pull.user.login if pull.user else DELETED_USER,
            state=PullRequestState.OPEN if pull.state == "open" else ended,
            is_draft=pull.draft,
            is_fork=pull.head.repo != pull.base.repo,
            base_branch=pull.base.ref,
            head_branch=pull.head.ref,
            url=f"{self.remote.origin}/{self.remote.name}/pull/{pull.number}",
            updated_at=pull.updated_at,
            head=pull.head.sha,
            anchor=pull.base.sha,
        )
