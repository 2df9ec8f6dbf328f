"""Talks git to one remote. The token is never written anywhere."""

import base64
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import httpx
import pygit2
from pygit2.enums import CredentialType
from pygit2.remotes import RemoteHead, TransferProgress

from layerdiff.forges import http
from layerdiff.forges.addresses import ForgeKind, Remote
from layerdiff.forges.refusals import ForgeDenied, ForgeNotFound, ForgeUnreachable

Progress = Callable[[int, int], None]
"""Gets how many objects have arrived, and of how many."""

_ADVERTISEMENT = "/info/refs?service=git-upload-pack"

pygit2.settings.server_connect_timeout = http.CONNECT_SECONDS * 1000
# A forge may think for a while before it sends the pack of a large repository.
pygit2.settings.server_timeout = 2 * http.SILENCE_SECONDS * 1000


class Transport:
    def __init__(self, git: pygit2.Repository, remote: Remote, progress: Progress | None) -> None:
        self._remote = remote
        self._progress = progress
        url = _locate(remote)
        git.config["http.followRedirects"] = False
        # The longest `insteadOf` wins, so this one outranks those in the user's git config.
        git.config[f"url.{url}.insteadOf"] = url
        self._connection = git.remotes.create_anonymous(url)
        if self._connection.url != url:
            raise ForgeUnreachable(f"an insteadOf in the git config rewrites {url}; remove it")
        self._proxy = _proxy(httpx.URL(url))
        with self._callbacks() as callbacks:
            heads = self._connection.list_heads(callbacks, self._proxy)
        self.advertised: dict[str, RemoteHead] = {head.name: head for head in heads if head.name}

    def fetch(self, refspecs: list[str]) -> None:
        with self._callbacks() as callbacks:
            self._connection.fetch(refspecs, callbacks=callbacks, proxy=self._proxy)

    @contextmanager
    def _callbacks(self) -> Iterator[pygit2.RemoteCallbacks]:
        try:
            yield _Callbacks(self._remote, self._progress)
        except (pygit2.GitError, OSError) as error:
            cause = http.quoted(self._remote, str(error))
            raise ForgeUnreachable(f"cannot fetch {self._remote.url}: {cause}") from None


class _Callbacks(pygit2.RemoteCallbacks):
    def __init__(self, remote: Remote, progress: Progress | None) -> None:
        super().__init__()
        self._remote = remote
        self._progress = progress
        self._was_asked = False

    def credentials(
        self, url: str, username_from_url: str | None, allowed_types: CredentialType
    ) -> pygit2.UserPass:
        # libgit2 would offer a refused token again and again, which can lock an account.
        if self._was_asked or self._remote.token is None:
            raise ForgeDenied(f"{self._remote.origin} denies access to {self._remote.name}")
        self._was_asked = True
        return pygit2.UserPass(*_login(self._remote))

    def transfer_progress(self, stats: TransferProgress) -> None:
        if self._progress:
            self._progress(stats.received_objects, stats.total_objects)


def _locate(remote: Remote) -> str:
    """Makes git's first request ahead of it, and gives the address that answers.

    libgit2 tells no status or `Retry-After`, and takes another port of a host for the same site.
    """
    url = httpx.URL(remote.git_url + _ADVERTISEMENT)
    headers = {"Git-Protocol": "version=2"}  # Its first reply lists no refs, and so is cheap.
    response = http.send(remote, "GET", url, headers, reads_body=False)
    if response.status_code == 401 and remote.token:
        login = base64.b64encode(":".join(_login(remote)).encode()).decode()
        headers["Authorization"] = f"Basic {login}"
        response = http.send(remote, "GET", response.url, headers, reads_body=False)
    http.check(remote, response, f"the repository {remote.name}")
    address = str(response.url)
    is_git = "x-git-upload-pack" in response.headers.get("content-type", "")
    if not is_git or not address.endswith(_ADVERTISEMENT):
        raise ForgeNotFound(f"{remote.url} does not answer as a git repository; use its clone URL")
    return address.removesuffix(_ADVERTISEMENT)


def _login(remote: Remote) -> tuple[str, str]:
    """Forges ignore the user name beside a token. Other hosts may need `USER:PASSWORD`."""
    token = remote.token or ""
    if remote.kind is ForgeKind.GIT and ":" in token:
        user, _, password = token.partition(":")
        return user, password
    return "oauth2" if remote.kind is ForgeKind.GITLAB else "x-access-token", token


def _proxy(url: httpx.URL) -> str | None:
    """From the environment, as for the API. libgit2's own choice would read the git config."""
    # For plain HTTP, libgit2 connects to the host itself, yet speaks to it as to a proxy.
    is_exempt = url.scheme == "http" or urllib.request.proxy_bypass(url.netloc.decode())
    proxies = {} if is_exempt else urllib.request.getproxies()
    return proxies.get(url.scheme) or proxies.get("all")
