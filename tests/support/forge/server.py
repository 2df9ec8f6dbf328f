"""The HTTP side of a forge: what GitHub and GitLab do alike."""

import hashlib
import itertools
import os
import re
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Self

from tests.support.forge.github import GitHub
from tests.support.forge.gitlab import GitLab
from tests.support.forge.hosted import Hosted
from tests.support.forge.messages import Refused, Reply, Request, json_reply

_GIT = re.compile(r"/(.+?)(\.git)?/(info/refs|git-upload-pack)")


class Server:
    def __init__(self, folder: Path, kind: str, port: int) -> None:
        self.folder = folder
        self.kind = kind
        self.repositories: dict[str, Hosted] = {}
        self.accounts: dict[str, str] = {}
        """Logins by token."""
        self.writers: set[str] = set()
        self.requests: list[Request] = []
        self.intercept: Callable[[Request], Reply | None] = lambda request: None
        """May answer in the forge's place."""
        self.is_offline = False
        self.retry_after: int | None = None
        self.page_size = 100
        self.ids = itertools.count(1000)
        self._http = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._http.forge = self
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        self.api = GitLab(self) if kind == "gitlab" else GitHub(self)

    def __enter__(self) -> Self:
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._http.shutdown()
        self._http.server_close()

    @contextmanager
    def holding(self) -> Iterator[None]:
        """No request is answered until this ends."""
        released = threading.Event()

        def hold(request: Request) -> None:
            released.wait()

        self.intercept = hold
        try:
            yield
        finally:
            released.set()

    def answer(self, request: Request) -> Reply | None:
        if request.path.startswith("/control/"):
            method = getattr(self, request.path.removeprefix("/control/"))
            return json_reply(method(**request.json()))
        self.requests.append(request)
        if self.is_offline:
            return None
        try:
            reply = self.intercept(request) or self._route(request)
        except Refused as refused:
            reply = refused.reply
        request.status = reply.status
        return reply

    def _route(self, request: Request) -> Reply:
        if match := _GIT.fullmatch(request.path):
            return self._git(request, *match.groups())
        if request.token is not None and request.token not in self.accounts:
            raise Refused(401, "Bad credentials")
        if self.retry_after is not None:
            return self.api.rate_limited(self.retry_after)
        if request.method != "GET" and request.token not in self.writers:
            raise Refused(403 if request.token else 401, "The token may not do this")
        for method, pattern, handle in self.api.routes():
            if request.method == method and (match := re.fullmatch(pattern, request.path)):
                return _conditional(request, handle(request, *match.groups()))
        raise Refused(404, "Not Found")

    def visible(self, request: Request, path: str) -> Hosted:
        hosted = self._named(path)
        if hosted is None or (hosted.is_private and request.token is None):
            raise Refused(404, "Not Found")
        return hosted

    def login(self, request: Request) -> str:
        if request.token is None:
            raise Refused(401, "Requires authentication")
        return self.accounts[request.token]

    def _named(self, path: str) -> Hosted | None:
        every = self.repositories.values()
        return next((each for each in every if each.path.lower() == path.lower()), None)

    def _git(self, request: Request, path: str, suffix: str | None, service: str) -> Reply:
        if self.kind == "gitlab" and not suffix:
            moved = request.target.replace(f"/{service}", f".git/{service}")
            return Reply(301, headers={"Location": self.origin + moved})
        hosted = self._named(path)
        if (hosted is None or hosted.is_private) and request.token not in self.accounts:
            return Reply(401, headers={"WWW-Authenticate": 'Basic realm="forge"'})
        if hosted is None:
            return Reply(404)
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_PROJECT_ROOT": str(self.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": f"/{hosted.path}.git/{service}",
            "REQUEST_METHOD": request.method,
            "QUERY_STRING": request.target.partition("?")[2],
            "CONTENT_TYPE": request.headers.get("content-type", ""),
            "HTTP_CONTENT_ENCODING": request.headers.get("content-encoding", ""),
        }
        output = subprocess.run(
            ["git", "http-backend"], input=request.body, env=environment, capture_output=True
        ).stdout
        head, _, body = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return Reply(int(headers.pop("Status", "200")[:3]), body, headers)


def _conditional(request: Request, reply: Reply) -> Reply:
    if request.method != "GET":
        return reply
    tag = reply.headers["ETag"] = f'W/"{hashlib.sha256(reply.body).hexdigest()}"'
    is_known = request.headers.get("if-none-match") == tag
    return Reply(304, headers={"ETag": tag}) if is_known else reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _handle(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.forge.answer(Request(self.command, self.path, headers, self._body()))
        if reply is None:
            self.close_connection = True
            return
        self.send_response(reply.status)
        for name, value in {"Content-Length": str(len(reply.body)), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = _handle

    def _body(self) -> bytes:
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *arguments: object) -> None:
        """Requests are kept in `requests` instead."""
