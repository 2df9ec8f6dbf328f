"""A copy of infra/, run by Compose on the engine that `with-engine` has started."""

import re
import secrets
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from tests.infra.commands import ROOT, run

T = TypeVar("T")

_PATIENCE_SECONDS = 120


def eventually(ask: Callable[[], T]) -> T:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (answer := ask()):
        assert time.monotonic() < deadline, f"nothing came in {_PATIENCE_SECONDS} seconds"
        time.sleep(0.5)
    return answer


class Stack:
    def __init__(self, folder: Path, *files: str) -> None:
        self.folder = folder / "infra"
        self.files = list(files)
        shutil.copytree(ROOT / "infra", self.folder, ignore=shutil.ignore_patterns(".env", "tls"))
        self.certificate = self.folder / "tls" / "certificate.pem"

    def configure(self) -> None:
        """As docs/containers.md says to."""
        settings = (self.folder / ".env.example").read_text()
        for name, value in {
            "LAYERDIFF_PUBLIC_URL": "https://localhost",
            "LAYERDIFF_SECRET_KEY": secrets.token_hex(32),
            "POSTGRES_PASSWORD": secrets.token_hex(32),
        }.items():
            settings = settings.replace(f"{name}=\n", f"{name}={value}\n")
        settings += f"LAYERDIFF_METRICS_TOKEN={secrets.token_hex(16)}\n"
        settings += "CAPTURE_UNMASK=unmask=ALL\n"
        settings += "NGINX_IMAGE=localhost/stand-in-nginx\n"
        settings += "POSTGRES_IMAGE=localhost/stand-in-postgres\n"
        (self.folder / ".env").write_text(settings)

        key = self.certificate.with_name("key.pem")
        key.parent.mkdir()
        request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
        names = "-addext", "subjectAltName=DNS:localhost"
        run("openssl", *request.split(), *names, "-keyout", key, "-out", self.certificate)
        shutil.chown(key, 101)

    def command(self, *words: str) -> list[str]:
        return ["docker-compose", *(f"--file={self.folder / each}" for each in self.files), *words]

    def compose(self, *words: str, status: int = 0) -> str:
        return run(*self.command(*words), status=status)

    def up(self, *services: str) -> None:
        """Podman leaves health checks to systemd's timers, so they are run from here."""
        command = self.command("up", "--detach", "--no-build", "--wait", *services)
        with subprocess.Popen(command) as starting:
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while starting.poll() is None and time.monotonic() < deadline:
                for container in run("podman", "ps", "--quiet").split():
                    subprocess.run(["podman", "healthcheck", "run", container], capture_output=True)
                time.sleep(0.5)
            starting.kill()
        assert starting.returncode == 0, self.compose("logs", "--tail=20")

    def container(self, service: str) -> str:
        return self.compose("ps", "--all", "--quiet", service).strip()

    def inspect(self, service: str, template: str) -> str:
        return run("podman", "inspect", "--format", template, self.container(service)).strip()

    def python(self, service: str, code: str, status: int = 0) -> str:
        return run("podman", "exec", self.container(service), "python", "-c", code, status=status)

    def set_up_link(self, service: str) -> str:
        return re.findall(r"https?://\S+/set-up#[\w-]+", self.compose("logs", service))[-1]
