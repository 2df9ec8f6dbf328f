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
    def __init__(self, remote: Remote, rest: Rest) -> None:
        self.remote = remote
        self._rest = rest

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

    @abstractmethod
    def add_comment(self, number: int, body: str) -> None: ...

    @abstractmethod
    def edit_comment(self, number: int, comment: int, body: str) -> None: ...

    @abstractmethod
    def delete_comment(self, number: int, comment: int) -> None: ...

    @abstractmethod
    def set_status(self, pull: Pull, status: Status) -> None:
        """On its head commit."""
