"""The processes of the load benchmark: a forge, servers and workers, all on loopback."""

import json
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
from prometheus_client.parser import text_string_to_metric_families

from layerdiff.accounts.credentials import issue
from layerdiff.portal.registry import find_project
from layerdiff.portal.settings import PREFIX
from layerdiff.store.database import Store
from layerdiff.store.tables.accounts import CredentialKind, MembershipRow, Role, UserRow

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Process:
    name: str
    handle: subprocess.Popen[str]
    address: str
    log: Path

    def records(self) -> list[dict[str, Any]]:
        """Its log so far. A line that is not JSON counts as an error."""
        *whole, _ = self.log.read_text(encoding="utf-8").split("\n")
        return [
            json.loads(line) if line.startswith("{") else {"level": "error", "event": line}
            for line in whole
        ]

    def running_jobs(self, kind: str) -> list[str]:
        last = {each["job_id"]: each for each in self.records() if each.get("kind") == kind}
        return [job for job, record in last.items() if record["event"] == "job started"]


@dataclass(frozen=True)
class Cluster:
    database: str
    forge: Process
    servers: list[Process]
    workers: list[Process]

    def tell_forge(self, method: str, **arguments: object) -> Any:
        url = f"{self.forge.address}/control/{method}"
        return httpx.post(url, json=arguments, timeout=120, trust_env=False).json()

    def new_tokens(self, number: int, project: str | None) -> list[str]:
        """Each of a new viewer of the project. Without one, of a new admin."""
        tokens = []
        with closing(Store(self.database)) as store, store.begin() as session:
            for name in (secrets.token_hex(8) for _ in range(number)):
                user = UserRow(name=name, email=f"{name}@example.invalid", is_admin=not project)
                session.add(user)
                session.flush()
                if project:
                    row = find_project(session, project)
                    session.add(MembershipRow(user_id=user.id, project_id=row.id, role=Role.VIEWER))
                tokens.append(issue(session, user, CredentialKind.TOKEN))
        return tokens


def metric(text: str, name: str) -> float:
    """Summed over its labels."""
    families = text_string_to_metric_families(text)
    return sum(each.value for family in families for each in family.samples if each.name == name)


@contextmanager
def running(database: str, folder: Path) -> Iterator[Cluster]:
    """As on four machines: only the database and the key are shared. All else is as by default."""
    shared = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
    shared |= {
        "LAYERDIFF_DATABASE_URL": database,
        "LAYERDIFF_SECRET_KEY": secrets.token_hex(32),
        "LAYERDIFF_LOG_FORMAT": "json",
        "no_proxy": "*",
    }
    with ExitStack() as stack:

        def start(name: str, *arguments: str) -> Process:
            return stack.enter_context(_started(name, arguments, folder / name, shared))

        serve = "layerdiff", "serve", "--team", "--no-worker", "--port", "0"
        yield Cluster(
            database,
            start("forge", "tests.support.forge"),
            [start(f"api {number}", *serve) for number in (1, 2)],
            [start(f"worker {number}", "layerdiff", "worker", "--port", "0") for number in (1, 2)],
        )


@contextmanager
def _started(
    name: str, arguments: tuple[str, ...], folder: Path, shared: Mapping[str, str]
) -> Iterator[Process]:
    folder.mkdir()
    own = {"LAYERDIFF_DATA": str(folder / "data"), "LAYERDIFF_CACHE_DIR": str(folder / "cache")}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            [sys.executable, "-m", *arguments],
            cwd=ROOT,
            env={**shared, **own},
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as handle,
    ):
        try:
            assert handle.stdout is not None
            if not (greeting := handle.stdout.readline()):
                raise SystemExit(f"{name} did not start:\n{(folder / 'log').read_text()}")
            yield Process(name, handle, greeting.split()[-1], folder / "log")
        finally:
            handle.terminate()
