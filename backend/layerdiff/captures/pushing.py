"""Sends captures to a portal, from the machine that recorded them."""

import os
import re
import ssl
from contextlib import suppress
from typing import NamedTuple, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from layerdiff.capture.files import CaptureTooLarge
from layerdiff.errors import PushFailed
from layerdiff.export.phrases import clip
from layerdiff.forges.addresses import TOKEN, BadAddress, origin_of
from layerdiff.graph.captures import MAX_CAPTURE_BYTES, Capture
from layerdiff.graph.records import Record
from layerdiff.portal.loopback import is_private_channel

Answer = TypeVar("Answer")

_PAGE = "the address of a project's page, such as https://layerdiff.example.com/p/nets"
_TIMEOUT = httpx.Timeout(180, connect=10)
"""Longer than the deadline of the portal's own work on a file."""
_ROLE = """query ($name: String!) {
  project(name: $name) { role }
  captures(project: $name, first: 0) { id }
}"""


class Pushed(Record, frozen=True):
    """A portal's answer to an upload."""

    id: str
    digest: str
    url: str
    """The capture's page."""
    already_stored: bool


class Destination(NamedTuple):
    """A project on a portal."""

    origin: str
    project: str
    token: str

    @classmethod
    def parse(cls, address: str, token: str | None = None) -> "Destination":
        """Any page of the project will do. No message repeats it, as it may hold a secret."""
        try:
            url = httpx.URL(address.strip())
        except (httpx.InvalidURL, UnicodeError):
            raise BadAddress(f"a push needs {_PAGE}") from None
        page = re.match(r"/p/([^/]+)", url.path)
        if not (page and url.host and url.scheme in ("http", "https") and (url.port or 0) < 2**16):
            raise BadAddress(f"a push needs {_PAGE}")
        if url.userinfo:
            raise BadAddress("the address must hold no user or password; set LAYERDIFF_TOKEN")
        if not is_private_channel(origin := origin_of(url)):
            raise BadAddress(f"{origin} is plain http, which would expose the token; use https")
        token = (os.environ.get("LAYERDIFF_TOKEN", "") if token is None else token).strip()
        if token and not TOKEN.fullmatch(token):
            raise PushFailed("the API token is malformed: it must be ASCII, with no spaces")
        return cls(origin, page[1], token)

    def __repr__(self) -> str:
        """Without the token."""
        return f"<{self.project} on {self.origin}>"

    def check(self) -> None:
        """Refuses what an upload would be refused for, whatever its file."""
        question = msgspec.json.encode({"query": _ROLE, "variables": {"name": self.project}})
        match self._post("/graphql", question, object):
            case {"errors": [{"extensions": {"code": "BAD_QUERY"}}, *_]}:
                raise PushFailed(f"{self.origin} is too old to store captures; upgrade it")
            case {"errors": [{"message": str(message), "extensions": {"code": str(code)}}, *_]}:
                raise self._refused(code, message)
            case {"data": {"project": {"role": "VIEWER"}}}:
                raise PushFailed(
                    f"a push needs the editor role in {self.project}, and a token and a portal "
                    "that are not read-only"
                )
            case {"data": {"project": {"role": str()}}}:
                return
        raise PushFailed(f"{self.origin} does not answer as a Layerdiff portal does")

    def push(self, capture: Capture) -> Pushed:
        content = msgspec.json.encode(capture)
        if len(content) > MAX_CAPTURE_BYTES:
            raise CaptureTooLarge
        return self._post(f"/captures/{quote(self.project, safe='')}", content, Pushed)

    def _post(self, path: str, content: bytes, kind: type[Answer]) -> Answer:
        headers = {"Content-Type": "application/json", "User-Agent": "Layerdiff"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        try:
            response = httpx.post(
                self.origin + path,
                content=content,
                headers=headers,
                timeout=_TIMEOUT,
                # The system's certificates, as a company's portal is often signed by the company.
                verify=ssl.create_default_context(),
                # A proxy would take plain http, and the token in it, off this machine.
                trust_env=self.origin.startswith("https:"),
            )
        # The last three come of a proxy in the environment that httpx cannot use.
        except (httpx.HTTPError, httpx.InvalidURL, ImportError, ValueError) as error:
            cause = str(error) or type(error).__name__
            raise PushFailed(f"cannot reach {self.origin}: {cause}") from None
        if not response.is_success:
            raise self._failure(response)
        try:
            return msgspec.json.decode(response.content, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise PushFailed(f"{self.origin} does not answer as a Layerdiff portal does") from None

    def _failure(self, response: httpx.Response) -> PushFailed:
        if response.next_request:
            return PushFailed(
                f"{self.origin} redirects to {origin_of(response.next_request.url)}, and a token "
                "follows no redirect; give the portal's own address"
            )
        with suppress(ValueError):
            match response.json():
                case {"code": str(code), "message": str(message)} | {
                    "errors": [{"message": str(message), "extensions": {"code": str(code)}}, *_]
                }:
                    return self._refused(code, message)
        if response.status_code == httpx.codes.REQUEST_ENTITY_TOO_LARGE:
            return PushFailed(f"a proxy before {self.origin} allows no upload this large")
        return PushFailed(f"{self.origin} answered with status {response.status_code}")

    def _refused(self, code: str, message: str) -> PushFailed:
        if code == "UNAUTHENTICATED" and not self.token:
            return PushFailed(f"{self.origin} needs an API token; set LAYERDIFF_TOKEN")
        return PushFailed(f"{self.origin} refused: {clip(message, 400)}")
