"""Where a repository or a pull request is. No message repeats one, as it may hold a token."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

import httpx

from layerdiff.errors import Refusal

GITHUB_COM = "https://github.com"
TOKEN = re.compile(r"[!-~]{1,4096}")
"""What can go into a header."""

_SEGMENT = re.compile(r"(?!\.+$)[\w.~+-]+", re.ASCII)
_SSH = re.compile(r"ssh://|[\w.-]+@[\w.-]+:")
_BARE_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?/")
_GITLAB_PAGE = re.compile(r"([^/]+/.+?)/(-|tree|blob|commits)(/.*)?")
_NUMBER = r"([1-9][0-9]{0,8})(?:\.diff|\.patch|/.*)?"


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


_PULL_PAGES = {
    ForgeKind.GITLAB: re.compile(rf"([^/]+/.+?)(?:/-)?/merge_requests/{_NUMBER}"),
    ForgeKind.GITHUB: re.compile(rf"([^/]+/[^/]+)/pull/{_NUMBER}"),
}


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

    @property
    def name(self) -> str:
        """As a forge's pages and API spell the path."""
        return self.path.removesuffix(".git")

    @property
    def git_url(self) -> str:
        return self.url if self.kind is ForgeKind.GIT else f"{self.origin}/{self.name}.git"


def origin_of(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def split_address(text: str) -> tuple[str, str]:
    """The origin of a web address, and its path without the slashes around it."""
    text = text.strip()
    if _SSH.match(text):
        raise BadAddress(
            "SSH is not supported: write git@HOST:OWNER/NAME as https://HOST/OWNER/NAME"
        )
    try:
        url = httpx.URL(f"https://{text}" if _BARE_HOST.match(text) else text)
        is_web = url.scheme in ("http", "https") and url.host
    except (httpx.InvalidURL, UnicodeError):
        raise BadAddress("the address is not a valid URL") from None
    if not is_web:
        raise BadAddress("the address must start with https:// or http://")
    if url.userinfo:
        raise BadAddress("the address holds a user name or token; give the token on its own")
    if (url.port or 0) not in range(2**16):
        raise BadAddress("the address has no valid port")
    origin = origin_of(url)
    return GITHUB_COM if origin == "https://www.github.com" else origin, url.path.strip("/")


def parse_host(text: str) -> str:
    """The origin of a host, which may be given by its name alone."""
    return split_address(text if "://" in text else f"https://{text.strip()}")[0]


def parse_repository_url(text: str, kind: ForgeKind) -> tuple[str, str]:
    """The origin and path of a repository. On a forge, any of its pages will do."""
    origin, path = split_address(text)
    if kind is ForgeKind.GITHUB:
        if (path.endswith(".git") and path.count("/") > 1) or "/-/" in path:
            raise BadAddress("this is a GitLab address, but its host is allowed as GitHub")
        path = "/".join(path.split("/")[:2])
    elif kind is ForgeKind.GITLAB and (page := _GITLAB_PAGE.fullmatch(path)):
        path = page[1]
    if kind is not ForgeKind.GIT:
        path = path.removesuffix(".git") if "/" in path else ""
    if not _is_path(path):
        raise BadAddress("the address must name a repository, like https://github.com/owner/name")
    return origin, path


def parse_pull_url(text: str) -> tuple[Remote, int]:
    """The repository and number of a pull request, from any of its pages."""
    origin, path = split_address(text)
    for kind, pattern in _PULL_PAGES.items():
        if (page := pattern.fullmatch(path)) and _is_path(page[1]):
            return Remote(origin, page[1], kind), int(page[2])
    raise BadAddress(
        "the address must name a pull request, like https://github.com/owner/name/pull/12 "
        "or https://gitlab.com/group/name/-/merge_requests/12"
    )


def _is_path(path: str) -> bool:
    return all(map(_SEGMENT.fullmatch, path.split("/")))
