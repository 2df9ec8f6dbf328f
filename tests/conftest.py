"""Small git repositories, made by the real git so that they are what users have."""

import gc
import os
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path

import pytest

pytest_plugins = [
    "tests.support.forge.fixtures",
    "tests.support.jobs",
    "tests.support.portal",
    "tests.support.processes",
]

NET = """\
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 8)

    def forward(self, x):
        return self.fc(x)
"""
WIDER_NET = NET.replace("4, 8", "4, 16")


class Checkout:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def create(cls, path: Path, *options: str) -> "Checkout":
        path.mkdir(parents=True)
        checkout = cls(path)
        checkout.git("init", "--initial-branch=main", *options)
        return checkout

    def git(self, *arguments: str | Path, check: bool = True) -> str:
        # A hook that runs the tests sets GIT_DIR and the like, which point at the wrong repository.
        environment = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        identity = ["-c", "user.name=Ada", "-c", "user.email=ada@example.invalid"]
        return subprocess.run(
            ["git", "-C", self.path, *identity, *arguments],
            env=environment,
            check=check,
            capture_output=True,
            text=True,
        ).stdout.strip()

    def write(self, files: Mapping[str, str | bytes]) -> None:
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files: Mapping[str, str | bytes], message: str = "Edit") -> str:
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, name: str, *options: str) -> "Checkout":
        path = self.path.parent / name
        self.git("clone", *options, self.path.as_uri(), path)
        return Checkout(path)


def pytest_configure() -> None:
    """At the usual rate, walking torch and the portal for garbage takes a fifth of the run."""
    gc.set_threshold(50_000)


def pytest_collection_finish() -> None:
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def disposable_cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Set for the whole run, as worker processes outlive a test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAYERDIFF_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("LAYERDIFF_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture
def checkout(tmp_path: Path) -> Checkout:
    """A repository named `nets` with no commit yet."""
    return Checkout.create(tmp_path / "nets")


@pytest.fixture
def nets(checkout: Checkout) -> Checkout:
    """Two commits: `model.py:Net`, and then its layer made wider."""
    checkout.commit({"model.py": NET}, "Add a net")
    checkout.commit({"model.py": WIDER_NET}, "Widen the net\n\nIt underfits.")
    return checkout
