"""Requests and replies, apart from the socket."""

import base64
import json
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode


@dataclass
class Request:
    method: str
    target: str
    """The path and query, as they were sent."""
    headers: dict[str, str]
    """By lower-case name."""
    body: bytes
    status: int | None = None
    """Of the reply."""

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.target.partition("?")[2]))

    @property
    def token(self) -> str | None:
        scheme, _, value = self.headers.get("authorization", "").partition(" ")
        if scheme == "Basic":
            return base64.b64decode(value).decode().partition(":")[2]
        return value or self.headers.get("private-token")

    def json(self) -> Any:
        return json.loads(self.body or "{}")


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.reply = json_reply({"message": message}, status)


def json_reply(value: object, status: int = 200) -> Reply:
    return Reply(status, json.dumps(value).encode(), {"Content-Type": "application/json"})


def paged(request: Request, items: list[Any], origin: str, most: int) -> Reply:
    size = min(int(request.query.get("per_page", 20)), most)
    page = int(request.query.get("page", 1))
    reply = json_reply(items[(page - 1) * size : page * size])
    if page * size < len(items):
        query = urlencode(request.query | {"page": page + 1})
        reply.headers["Link"] = f'<{origin}{request.path}?{query}>; rel="next"'
    return reply
