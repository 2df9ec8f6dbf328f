"""Requests to a forge, which never leave its origin, and what its refusals mean."""

import math
import ssl
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from functools import cache

import httpx

from layerdiff.export.phrases import clip, inert
from layerdiff.forges.addresses import Remote, origin_of
from layerdiff.forges.refusals import (
    ForgeDenied,
    ForgeNotFound,
    ForgeRateLimited,
    ForgeUnreachable,
    TokenRefused,
)

CONNECT_SECONDS = 10
SILENCE_SECONDS = 30

_MOST_REDIRECTS = 3
_DEFAULT_WAIT_SECONDS = 60
_LONGEST_WAIT_SECONDS = 3600
_LONGEST_QUOTATION = 200


def send(
    remote: Remote,
    method: str,
    url: httpx.URL,
    headers: Mapping[str, str],
    body: object = None,
    reads_body: bool = True,
) -> httpx.Response:
    """Follows a redirect within the origin, as for a repository that was renamed."""
    timeout = httpx.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS)
    # A client of its own, so that no cookie passes from one project's token to another's.
    with httpx.Client(verify=_certificates(), timeout=timeout) as client:
        for _ in range(1 + _MOST_REDIRECTS):
            request = client.build_request(
                method, url, headers={"User-Agent": "Layerdiff", **headers}, json=body
            )
            try:
                with closing(client.send(request, stream=True)) as response:
                    if reads_body or response.is_error:
                        response.read()
            except httpx.HTTPError as error:
                cause = quoted(remote, str(error) or type(error).__name__)
                raise ForgeUnreachable(f"cannot reach {remote.origin}: {cause}") from None
            if response.next_request is None:
                return response
            target = response.next_request.url
            if origin_of(target) != origin_of(url) or target.userinfo:
                raise ForgeUnreachable(
                    f"{remote.origin} redirects to {quoted(remote, origin_of(target))}, which is "
                    "not followed; if the repository has moved, use its new address"
                )
            url = target
    raise ForgeUnreachable(f"{remote.origin} redirects too many times")


def check(remote: Remote, response: httpx.Response, subject: str) -> None:
    """Raises unless the request succeeded. `subject` is what it was about."""
    if response.is_success:
        return
    status, origin, said = response.status_code, remote.origin, _explanation(remote, response)
    if (seconds := _wait(response, said)) is not None:
        raise ForgeRateLimited(origin, seconds)
    if status in (401, 403) and remote.token is None:
        raise ForgeDenied(f"{origin} needs a token for {subject}, if it exists")
    if status == 401:
        raise TokenRefused(f"{origin} refused the token; it may be mistyped, expired or revoked")
    if status == 403:
        raise ForgeDenied(f"{origin} denies the token access to {subject}{said}")
    if status in (404, 410):
        hidden = "the token cannot see it" if remote.token else "it is private and needs a token"
        raise ForgeNotFound(f"{origin} does not have {subject}, or {hidden}")
    raise ForgeUnreachable(f"{origin} answered with status {status} for {subject}{said}")


def quoted(remote: Remote, text: str) -> str:
    """A server's or a library's words, fit for a message and for the store."""
    if remote.token:
        text = text.replace(remote.token, "[token]")
    line = " ".join(text.encode(errors="replace").decode().split())
    return clip(inert(line), _LONGEST_QUOTATION)


def _explanation(remote: Remote, response: httpx.Response) -> str:
    with suppress(ValueError, httpx.ResponseNotRead):
        match response.json():
            case {"message": str(text)} | {"error_description": str(text)}:
                return f": {quoted(remote, text)}"
    return ""


def _wait(response: httpx.Response, explanation: str) -> int | None:
    """For how many seconds the forge wants to be left alone, if that is what it says."""
    headers = response.headers
    is_spent = headers.get("x-ratelimit-remaining") == "0"
    is_named = is_spent or "retry-after" in headers or "rate limit" in explanation.lower()
    if response.status_code != 429 and not (response.status_code == 403 and is_named):
        return None
    after = headers.get("retry-after", "")
    reset = headers.get("x-ratelimit-reset" if is_spent else "ratelimit-reset", "")
    seconds: float = _DEFAULT_WAIT_SECONDS
    with suppress(ValueError, OverflowError):
        if after.isdecimal():
            seconds = int(after)
        else:
            moment = parsedate_to_datetime(after).timestamp() if after else int(reset)
            seconds = moment - time.time()
    return min(max(math.ceil(seconds), 1), _LONGEST_WAIT_SECONDS)


@cache
def _certificates() -> ssl.SSLContext:
    """The system's, which git trusts too: a company's own forge is often signed by the company."""
    return ssl.create_default_context()
