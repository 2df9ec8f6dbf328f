"""A pull request, and a merge request too, in the same words for every forge."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Annotated

import msgspec

CommitId = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{40}\Z")]
Moment = Annotated[datetime, msgspec.Meta(tz=True)]

DELETED_USER = "ghost"


class PullRequestState(StrEnum):
    """Where a pull request stands."""

    OPEN = "open"
    """Neither merged nor closed. It may be a draft."""
    MERGED = "merged"
    """Merged, squashed or rebased into its base branch."""
    CLOSED = "closed"
    """Closed without being merged."""


@dataclass(frozen=True, kw_only=True)
class Pull:
    number: int
    title: str
    author: str
    state: PullRequestState
    is_draft: bool
    is_fork: bool
    base_branch: str
    head_branch: str
    url: str
    updated_at: datetime
    head: str | None
    """GitLab has none for a merge request whose branch was never pushed."""
    anchor: str | None
    """The commit of the base branch that the forge compares with, if it has said."""


@dataclass(frozen=True)
class Comment:
    id: int
    author_id: int | None
    body: str


class Verdict(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"
    ERROR = "error"
    """The review could not be made."""


@dataclass(frozen=True)
class Status:
    verdict: Verdict
    description: str
    link: str
