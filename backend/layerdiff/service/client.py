"""Asks a capture service. It runs other people's code, so its answers are not trusted."""

from dataclasses import dataclass
from typing import TypeVar

import httpx
import msgspec

from layerdiff.capture.encoding import encode_request
from layerdiff.capture.messages import Answer, Request
from layerdiff.errors import (
    BadArgument,
    BadInputs,
    CaptureFailed,
    Refusal,
    ShapesUnavailable,
    UnknownTarget,
)
from layerdiff.export.phrases import clip, inert
from layerdiff.graph.captures import MAX_CAPTURE_BYTES
from layerdiff.operations.context import REQUEST_ID_HEADER, current_id
from layerdiff.service.messages import MAX_SHAPES_BYTES, Health, Refused
from layerdiff.service.refusals import CaptureLimit, NoSandbox, ServiceBusy, ServiceUnavailable

Record = TypeVar("Record")

_UNIX = "unix:"
_CONNECT_SECONDS = 10
_HEALTH_SECONDS = 60
_SHAPES_SECONDS = 110
_CAPTURE_SECONDS = 6 * 3600
"""The service keeps the real deadline. This is for one that has vanished without a word."""
_MESSAGE_LENGTH = 1500
_REFUSALS = {
    each.code: each
    for each in (
        *(BadArgument, BadInputs, UnknownTarget, CaptureFailed, ShapesUnavailable),
        *(CaptureLimit, NoSandbox, ServiceBusy),
    )
}


@dataclass(frozen=True)
class Endpoint:
    """Its methods block."""

    url: str

    def check(self) -> None:
        try:
            url = httpx.URL(self.url)
            is_valid = url.scheme in ("http", "https") and bool(url.host)
        except (httpx.InvalidURL, UnicodeError):
            is_valid = False
        if not (is_valid or self.url.startswith(f"{_UNIX}/")):
            raise Refusal("LAYERDIFF_CAPTURE_URL must be http://HOST:PORT or unix:/PATH")

    def problem(self) -> str | None:
        """Why it would refuse any capture."""
        try:
            health = _decode(self._ask("/healthz", None, _HEALTH_SECONDS, 2**16), Health)
        except Refusal as refusal:
            return str(refusal)
        return health.problem and _shown(health.problem)

    def capture(self, request: bytes) -> bytes:
        """Takes a `CaptureRequest`, and gives a file that is yet to be checked."""
        return self._ask("/captures", request, _CAPTURE_SECONDS, MAX_CAPTURE_BYTES)

    def shapes(self, request: Request) -> Answer:
        body = encode_request(request)
        try:
            return _decode(self._ask("/shapes", body, _SHAPES_SECONDS, MAX_SHAPES_BYTES), Answer)
        except Refusal as refusal:
            raise ShapesUnavailable(str(refusal)) from None

    def _ask(self, path: str, body: bytes | None, seconds: int, most: int) -> bytes:
        file = self.url.removeprefix(_UNIX) if self.url.startswith(_UNIX) else None
        client = httpx.Client(
            base_url="http://localhost" if file else self.url,
            transport=httpx.HTTPTransport(uds=file),
            timeout=httpx.Timeout(seconds, connect=_CONNECT_SECONDS),
            headers={"Content-Type": "application/json", "Accept-Encoding": "identity"},
            trust_env=False,  # A proxy for the forges is not one for this.
        )
        if identity := current_id():
            client.headers[REQUEST_ID_HEADER] = identity
        content = bytearray()
        try:
            with client, client.stream("POST" if body else "GET", path, content=body) as response:
                for piece in response.iter_raw():
                    content += piece
                    if len(content) > most:
                        raise CaptureFailed(
                            f"the capture service's answer passes the limit of {most / 2**20:g} MB"
                        )
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
            raise ServiceUnavailable(f"the capture service did not answer: {cause}") from None
        if response.status_code == 200:
            return bytes(content)
        refused = _decode(bytes(content), Refused, response.status_code)
        raise _REFUSALS.get(refused.code, CaptureFailed)(_shown(refused.message))


def _decode(content: bytes, record: type[Record], status: int = 200) -> Record:
    try:
        return msgspec.json.decode(content, type=record)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise ServiceUnavailable(
            f"the capture service's answer, with status {status}, is not understood; "
            "see its log, and check LAYERDIFF_CAPTURE_URL"
        ) from None


def _shown(message: str) -> str:
    return inert(clip(message, _MESSAGE_LENGTH))
