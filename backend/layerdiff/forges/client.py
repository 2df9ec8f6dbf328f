"""What Layerdiff asks of a forge about one repository."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import msgspec

from layerdiff.forges.addresses import Remote
from layerdiff.forges.pulls import Comment, Pull, PullRequestState, Status
from layerdiff.forges.rest import Rest

STATUS_NAME = "layerdiff"
LONGEST_DESCRIPTION = 140


class _Account(msgspec.Struct):
    id: int


class Client(ABC):
    _EDIT_METHOD: str

    def __init__(self, remote: Remote, rest: Rest) -> None:
        self.remote = remote
        self._rest = rest
        self._comments = f"the comments of {remote.name}"

    def account_id(self) -> int:
        """Of the token's owner, who is the author of its comments."""
        return self._rest.get(_Account, "/user", "its own account").id

    @abstractmethod
    def pulls(self, state: PullRequestState | None, by_update: bool = False) -> Iterator[Pull]:
        """The newest first, or else the latest to be updated."""

    @abstractmethod
    def pull(self, number: int, max_age: float = 0) -> Pull: ...

    @abstractmethod
    def comments(self, number: int) -> Iterator[Comment]:
        """The oldest first."""

    def add_comment(self, number: int, body: str) -> None:
        self._rest.write("POST", self._comment_path(number), self._comments, {"body": body})

    def edit_comment(self, number: int, comment: int, body: str) -> None:
        path = self._comment_path(number, comment)
        self._rest.write(self._EDIT_METHOD, path, self._comments, {"body": body})

    def delete_comment(self, number: int, comment: int) -> None:
        self._rest.write("DELETE", self._comment_path(number, comment), self._comments)

    @abstractmethod
    def set_status(self, pull: Pull, status: Status) -> None:
        """On its head commit."""

    @abstractmethod
    def _comment_path(self, number: int, comment: int | None = None) -> str:
        """Of one comment, or else of them all."""
