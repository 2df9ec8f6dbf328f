import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest

from tests.conftest import NET
from tests.infra.commands import ROOT, run

CANVAS = "layerdiff/api/canvas/"


@pytest.fixture
def bare_path(tmp_path) -> Path:
    """A PATH with no Node."""
    folder = tmp_path / "bare"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    return folder


@contextmanager
def serving(environment: Path, folder: Path) -> Iterator[str]:
    """The address of the sample's portal."""
    command = [environment / "layerdiff", "serve", "--port", "0", "--data", folder / "data"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def test_the_wheel_holds_the_whole_package_and_a_canvas(wheel, source):
    names = {name for name in ZipFile(wheel).namelist() if ".dist-info/" not in name}
    tracked = source.git("-C", "backend", "ls-files", "layerdiff").splitlines()
    assert {name for name in names if not name.startswith(CANVAS)} == set(tracked)
    assert f"{CANVAS}index.html" in names


def test_a_wheel_built_in_a_checkout_leaves_out_its_stale_canvas(source, tmp_path):
    run("uv", "build", "--wheel", "--out-dir", tmp_path, source.path)
    built = ZipFile(next(tmp_path.glob("*.whl")))
    assert f"{CANVAS}assets/stale.js" not in built.namelist()
    assets = re.findall(r'"/(assets/[^"]+)"', built.read(f"{CANVAS}index.html").decode())
    assert assets and {CANVAS + each for each in assets} <= set(built.namelist())
    assert (source.path / "backend" / CANVAS / "index.html").read_text() == "stale"


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_without_torch_shows_a_review(origin, wheel, source, environment, tmp_path):
    wanted = wheel if origin == "wheel" else f"git+{source.path.as_uri()}"
    run(environment / "pip", "install", wanted)
    assert "not found: torch" in run(environment / "pip", "show", "torch", status=1)

    with serving(environment, tmp_path) as address:
        browse = "npx", "playwright", "test", "--config", "tests/install"
        run(*browse, cwd=ROOT / "frontend", INSTALLED_PORTAL=address, INSTALLED_FROM=origin)


def test_without_node_the_build_says_what_to_do(source, environment, bare_path):
    install = environment / "pip", "install", "--no-deps", source.path
    printed = run(*install, status=1, PATH=str(bare_path))
    assert "needs Node 20.19 or later with npm, and node is not on the path" in printed
    assert "LAYERDIFF_BUILD_CANVAS=false" in printed
    assert "Traceback" not in printed


def test_the_command_alone_works_and_says_what_it_lacks(source, environment, bare_path, tmp_path):
    switches = {"PATH": str(bare_path), "LAYERDIFF_BUILD_CANVAS": "false"}
    run(environment / "pip", "install", source.path, **switches)
    (tmp_path / "nets").mkdir()
    (tmp_path / "nets" / "model.py").write_text(NET)
    layerdiff, model = environment / "layerdiff", (tmp_path / "nets", "--model", "model.py:Net()")

    assert "Linear" in run(layerdiff, "graph", *model, **switches)
    for command in ("graph", "capture"):
        assert "torch" in run(layerdiff, command, *model, "--inputs", "2x4", status=2, **switches)
    with serving(environment, tmp_path) as address:
        page = httpx.get(address, trust_env=False)
    assert page.is_error and "Canvas" in page.text


def test_only_extras_ask_for_torch(wheel):
    (package,) = distributions(path=[str(wheel)])
    assert [each for each in package.requires if each.startswith("torch")] == [
        "torch>=2.13; extra == 'capture'",
        "torch>=2.13; extra == 'shapes'",
    ]


def test_an_old_node_is_named(source, environment, bare_path):
    for name in ("node", "npm"):
        (bare_path / name).write_text("#!/bin/sh\necho v20.9.0\n")
        (bare_path / name).chmod(0o755)
    install = environment / "pip", "install", "--no-deps", source.path
    assert "this one is v20.9.0" in run(*install, status=1, PATH=str(bare_path))


def test_an_editable_install_needs_no_node(source, environment, bare_path):
    install = environment / "pip", "install", "--no-deps", "--editable", source.path
    run(*install, PATH=str(bare_path))
    question = "from importlib.util import find_spec; print(find_spec('layerdiff').origin)"
    assert run(environment / "python", "-c", question).startswith(str(source.path))
