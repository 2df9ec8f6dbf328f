"""Gzips the answers that are known to hold no credential.

The size of a compressed answer tells whether text that an attacker chose repeats a secret beside
it (BREACH), so a route must opt in. Litestar's own middleware has no such switch for a request,
and compresses on the event loop.
"""

import asyncio
import gzip
import re

from cachetools import LRUCache
from litestar.datastructures import Headers, MutableScopeHeaders
from litestar.types import ASGIApp, HTTPResponseStartEvent, Message, Receive, Scope, Send

_MARK = "is_compressible"
_LEAST_BYTES = 1400
"""Less fits one packet anyway."""
_MOST_BYTES_ON_THE_LOOP = 64 * 1024
_KEPT_BYTES = 16 * 1024 * 1024
_TEXT = re.compile(r"text/|application/(json|javascript)|image/svg")
_GZIP = re.compile(r"(^|,)\s*gzip\s*(,|$|;\s*q=(?!0(\.0*)?\s*(,|$)))", re.IGNORECASE)


def allow_compression(scope: Scope, is_safe: bool = True) -> None:
    """One unsafe part, such as a field of a query, decides for the whole answer."""
    scope["state"][_MARK] = is_safe and scope["state"].get(_MARK, True)


class Compression:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._files: LRUCache[tuple[str, str], bytes] = LRUCache(_KEPT_BYTES, getsizeof=len)
        """By their path and ETag."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start: HTTPResponseStartEvent | None = None
        pieces: list[bytes] = []

        async def answer(message: Message) -> None:
            nonlocal start
            if message["type"] == "http.response.start" and _negotiate(scope, message):
                start = message
            elif start and message["type"] == "http.response.body":
                pieces.append(message["body"])
                if not message.get("more_body"):
                    body = await self._compress(scope, MutableScopeHeaders(start), b"".join(pieces))
                    await send(start)
                    await send({"type": "http.response.body", "body": body, "more_body": False})
            else:
                await send(message)

        await self._app(scope, receive, answer)

    async def _compress(self, scope: Scope, headers: MutableScopeHeaders, body: bytes) -> bytes:
        if tag := headers.get("etag"):
            key = scope["path"], tag
            packed = self._files.get(key) or await _gzip(body, level=9)
            if len(packed) <= self._files.maxsize:
                self._files[key] = packed
            headers["etag"] = f"W/{tag}"
        else:
            # Graphs are so repetitive that the fastest level already takes off nine tenths.
            packed = await _gzip(body, level=1)
        headers["content-encoding"] = "gzip"
        headers["content-length"] = str(len(packed))
        return packed


def _negotiate(scope: Scope, start: HTTPResponseStartEvent) -> bool:
    """Whether to compress. If that depends on the client, caches are told so."""
    if not scope["state"].get(_MARK) or start["status"] != 200 or scope.get("method") == "HEAD":
        return False
    headers = MutableScopeHeaders(start)
    is_large = int(headers.get("content-length", 0)) >= _LEAST_BYTES
    if not (is_large and _TEXT.match(headers.get("content-type", ""))):
        return False
    headers.extend_header_value("vary", "Accept-Encoding")
    return bool(_GZIP.search(Headers.from_scope(scope).get("accept-encoding", "")))


async def _gzip(body: bytes, level: int) -> bytes:
    if len(body) <= _MOST_BYTES_ON_THE_LOOP:
        return gzip.compress(body, level, mtime=0)
    return await asyncio.to_thread(gzip.compress, body, level, mtime=0)
