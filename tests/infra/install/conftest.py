"""A copy of the working tree as a repository of its own, and what is built from it."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import Checkout
from tests.infra.commands import ROOT, run


@pytest.fixture(scope="session")
def source(tmp_path_factory) -> Checkout:
    """With uncommitted edits, and the Canvas of some earlier build."""
    copy = Checkout.create(tmp_path_factory.mktemp("source") / "layerdiff")
    listed = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listed, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (copy.path / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy.path / name)
    canvas = "backend/layerdiff/api/canvas"
    copy.commit({f"{canvas}/index.html": "stale", f"{canvas}/assets/stale.js": "stale"})
    return copy


@pytest.fixture(scope="session")
def wheel(source, tmp_path_factory) -> Path:
    """Built from the sdist, as `./just wheel` does."""
    folder = tmp_path_factory.mktemp("dist")
    run("uv", "build", "--out-dir", folder, source.path)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture
def environment(tmp_path) -> Path:
    """The `bin` of an empty virtual environment."""
    run("python", "-m", "venv", tmp_path / "environment")
    return tmp_path / "environment" / "bin"
