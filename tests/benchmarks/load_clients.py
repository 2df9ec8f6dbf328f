"""The clients of the load benchmark, and the tally of what they were answered."""

import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import httpx


class Question(NamedTuple):
    kind: str
    query: str
    is_right: Callable[[Any], object] = bool
    """Given the value of the query's only field."""


class Reply(NamedTuple):
    value: Any
    error: str | None
    retry_after: int | None = None


class Client:
    """One account, with one connection to one server. It never retries."""

    def __init__(self, address: str, token: str) -> None:
        self.http = httpx.AsyncClient(
            base_url=address,
            headers={"Authorization": f"Bearer {token}"},
            timeout=180,
            trust_env=False,
            verify=False,  # There is no TLS, and loading certificates takes each client 20 ms.
        )

    async def ask(self, query: str, **variables: object) -> Reply:
        request = {"query": query, "variables": variables}
        try:
            response = await self.http.post("/graphql", json=request)
            body = response.json()
        except (httpx.HTTPError, ValueError) as error:
            return Reply(None, type(error).__name__)
        if "errors" in body or response.status_code != 200:
            code = body["errors"][0]["extensions"]["code"] if "errors" in body else ""
            wait = response.headers.get("retry-after")
            return Reply(body, f"HTTP {response.status_code} {code}", wait and int(wait))
        (value,) = body["data"].values()
        return Reply(value, None)

    async def answer(self, query: str) -> Any:
        reply = await self.ask(query)
        if reply.error:
            raise SystemExit(f"{query}\nfailed with {reply.error}: {reply.value}")
        return reply.value


class Tally:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: dict[str, Counter[str]] = defaultdict(Counter)

    async def ask(self, client: Client, question: Question) -> None:
        started = time.perf_counter()
        reply = await client.ask(question.query)
        error = reply.error or (None if question.is_right(reply.value) else "a wrong answer")
        self.add(question.kind, started, error)

    def add(self, kind: str, started: float, error: str | None = None) -> None:
        self.seconds[kind].append(time.perf_counter() - started)
        if error:
            self.errors[kind][error] += 1

    @property
    def is_clean(self) -> bool:
        return not any(self.errors.values())

    def rows(self) -> list[dict[str, object]]:
        return [
            {
                "Request": kind,
                "Number": f"{len(seconds):,}",
                "Errors": ", ".join(f"{n} × {why}" for why, n in self.errors[kind].items()) or 0,
                "Median": f"{statistics.median(seconds):.2f} s",
                "99th percentile": f"{sorted(seconds)[len(seconds) * 99 // 100]:.2f} s",
            }
            for kind, seconds in sorted(self.seconds.items())
        ]
