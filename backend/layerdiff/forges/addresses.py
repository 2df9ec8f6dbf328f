"""Where a repository or a pull request is. No message repeats one, as it may hold a token."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

import httpx

from layerdiff.errors import Refusal

_SEGMENT = re.compile(r"(?!\.+$)[\w.~+-]+", re.ASCII)


class BadAddress(Refusal):
    code = "BAD_ADDRESS"


class ForgeKind(StrEnum):
    """What a host runs."""

    GITHUB = "github"
    """GitHub or GitHub Enterprise."""
    GITLAB = "gitlab"
    """GitLab, hosted or self-managed."""
    GIT = "git"
    """Any other git server. It has no pull requests."""


@dataclass(frozen=True)
class Remote:
    origin: str
    """Such as `https://github.com`, with a port unless it is the default."""
    path: str
    """Such as `owner/name`."""
    kind: ForgeKind
    token: str | None = field(default=None, repr=False)

    @property
    def url(self) -> str:
        return f"{self.origin}/{self.path}"


def split_address(text: str) -> tuple[str, str]:
    """The origin of a web address, and its path without the slashes around it."""
    try:
        url = httpx.URL(text.strip())
    except (httpx.InvalidURL, UnicodeError):
        raise BadAddress("the address is not a valid URL") from None
    if url.scheme not in ("http", "https") or not url.host:
        raise BadAddress("the address must start with https:// or http://")
    if url.userinfo:
        raise BadAddress("the address holds a user name or token; give the token on its own")
    return f"{url.scheme}://{url.netloc.decode()}", url.path.strip("/")


def parse_repository_url(text: str) -> tuple[str, str]:
    """The origin and path of a repository."""
    origin, path = split_address(text)
    if not all(map(_SEGMENT.fullmatch, path.split("/"))):
        raise BadAddress("the address must name a repository, like https://github.com/owner/name")
    return origin, path.removesuffix(".git")
