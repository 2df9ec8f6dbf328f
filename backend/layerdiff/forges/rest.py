"""A forge's JSON API: paged, asked by ETag, and left alone while its rate limit is spent."""

import math
import threading
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import httpx
import msgspec
from cachetools import LRUCache

from layerdiff.forges import http
from layerdiff.forges.addresses import Remote
from layerdiff.forges.refusals import ForgeRateLimited, ForgeUnreachable

PAGE_SIZE = 100
MOST_PAGES = 100

_KEPT_BYTES = 64 * 1024 * 1024

Shape = TypeVar("Shape")
_Key = tuple[str, str | None]
"""An address and the token that it was asked with, as one token's answer is not another's."""


@dataclass(frozen=True)
class _Reply:
    content: bytes
    tag: str | None
    next_page: str | None
    received: float


class Memory:
    """What one process has heard from forges. Losing it only costs requests."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._replies: LRUCache[_Key, _Reply] = LRUCache(
            _KEPT_BYTES, getsizeof=lambda reply: len(reply.content) + 1024
        )
        self._quiet_until: LRUCache[_Key, float] = LRUCache(10_000)

    def seconds_to_wait(self, account: _Key) -> float:
        with self._lock:
            return self._quiet_until.get(account, 0) - time.monotonic()

    def keep_quiet(self, account: _Key, seconds: float) -> None:
        with self._lock:
            self._quiet_until[account] = time.monotonic() + seconds

    def recall(self, key: _Key) -> _Reply | None:
        with self._lock:
            return self._replies.get(key)

    def keep(self, key: _Key, reply: _Reply) -> None:
        if len(reply.content) < _KEPT_BYTES // 8:
            with self._lock:
                self._replies[key] = reply


class Rest:
    """In its methods, `subject` says what is asked for, for the message of a refusal."""

    def __init__(
        self, remote: Remote, root: str, memory: Memory, headers: Mapping[str, str]
    ) -> None:
        self._remote = remote
        self._root = root
        self._memory = memory
        self._headers = dict(headers)
        if remote.token:
            self._headers["Authorization"] = f"Bearer {remote.token}"

    def get(self, shape: type[Shape], path: str, subject: str, max_age: float = 0) -> Shape:
        """An answer that is at most `max_age` seconds old is given without asking."""
        return self._decode(shape, self._get(httpx.URL(self._root + path), subject, max_age))

    def pages(
        self,
        shape: type[Shape],
        path: str,
        subject: str,
        query: Mapping[str, str],
        by_tag: bool = True,
    ) -> Iterator[Shape]:
        """Asks for each page when it is reached.

        A list that grows at its end cannot go `by_tag`: a full page keeps its ETag when another
        comes to follow it.
        """
        url = httpx.URL(self._root + path, params={**query, "per_page": PAGE_SIZE})
        page: Any = list.__class_getitem__(shape)
        for _ in range(MOST_PAGES):
            reply = self._get(url, subject) if by_tag else _read(self._send("GET", url, subject))
            yield from self._decode(page, reply)
            if reply.next_page is None:
                return
            # Only the query is taken from the link, so that it cannot lead anywhere else.
            url = url.copy_with(params=reply.next_page.partition("?")[2])
        raise ForgeUnreachable(f"only the first {MOST_PAGES} pages of {subject} are read")

    def write(self, method: str, path: str, subject: str, body: object = None) -> None:
        self._send(method, httpx.URL(self._root + path), subject, body=body)

    def _get(self, url: httpx.URL, subject: str, max_age: float = 0) -> _Reply:
        key = (str(url), self._remote.token)
        known = self._memory.recall(key)
        if known and time.monotonic() - known.received < max_age:
            return known
        response = self._send("GET", url, subject, known.tag if known else None)
        if known and response.status_code == httpx.codes.NOT_MODIFIED:
            reply = replace(known, received=time.monotonic())
        else:
            reply = _read(response)
        self._memory.keep(key, reply)
        return reply

    def _send(
        self, method: str, url: httpx.URL, subject: str, tag: str | None = None, body: object = None
    ) -> httpx.Response:
        account = (self._root, self._remote.token)
        if (seconds := self._memory.seconds_to_wait(account)) > 0:
            raise ForgeRateLimited(self._remote.origin, math.ceil(seconds))
        headers = self._headers | ({"If-None-Match": tag} if tag else {})
        response = http.send(self._remote, method, url, headers, body)
        try:
            if not (tag and response.status_code == httpx.codes.NOT_MODIFIED):
                http.check(self._remote, response, subject)
        except ForgeRateLimited as limit:
            self._memory.keep_quiet(account, limit.seconds)
            raise
        return response

    def _decode(self, shape: type[Shape], reply: _Reply) -> Shape:
        try:
            return msgspec.json.decode(reply.content, type=shape)
        except (msgspec.DecodeError, UnicodeError) as error:
            remote = self._remote
            cause = http.quoted(remote, str(error))
            message = f"{remote.origin} does not answer as the API of {remote.kind} does: {cause}"
            raise ForgeUnreachable(message) from None


def _read(response: httpx.Response) -> _Reply:
    following = response.links.get("next", {}).get("url")
    return _Reply(response.content, response.headers.get("etag"), following, time.monotonic())
