"""The sandbox alone, around programs that need no torch."""

import asyncio
import os
import subprocess
import sys
import uuid

import pytest
from msgspec.structs import replace

from layerdiff.service.recording import probe
from layerdiff.service.refusals import CaptureLimit, NoSandbox
from layerdiff.service.sandbox.interpreter import locate
from layerdiff.service.settings import ServiceSettings
from tests.support.recording import processes_with

ATTEMPT = """
import errno, os
def attempt(action, *arguments):
    try:
        action(*arguments)
        print("done")
    except OSError as error:
        print(errno.errorcode[error.errno])
"""
HOLD = "held = b'x' * (50 * 2**20); import time; time.sleep(600)"


def test_only_temporary_folders_can_be_written(sandboxed, python, tmp_path):
    packages = tmp_path / "packages"
    packages.mkdir()
    folders = ["/tmp", "/dev/shm", "/sources", str(packages), "/", "/dev"]
    program = f"{ATTEMPT}for folder in {folders}: attempt(open, folder + '/new', 'w')"
    outcomes = sandboxed(program, replace(python, packages=[*python.packages, str(packages)]))
    assert outcomes.split() == ["done", "done", "EROFS", "EROFS", "EROFS", "EROFS"]


def test_it_has_no_privilege_and_no_memory_outside_its_processes(sandboxed):
    program = f"""{ATTEMPT}
print(*(line.split()[1] for line in open("/proc/self/status") if line.startswith("CapEff")))
attempt(os.memfd_create, "own")
import socket
attempt(socket.socket, socket.AF_UNIX)
attempt(socket.socket, socket.AF_VSOCK)"""
    assert sandboxed(program).split() == ["0" * 16, "EPERM", "done", "EPERM"]


def test_what_is_hidden_stays_so_beneath_a_folder_of_packages(sandboxed, python, tmp_path):
    packages, alias = tmp_path / "packages", tmp_path / "alias"
    names = ["library.py", "data/layerdiff.db", "data/venv/inner.py", "secret.key"]
    for name in names:
        (packages / name).parent.mkdir(parents=True, exist_ok=True)
        (packages / name).write_text("text")
    alias.symlink_to(packages)
    (tmp_path / "data").symlink_to(packages / "data")
    python = replace(python, packages=[*python.packages, str(alias), str(alias / "data/venv")])
    files = [str(folder / name) for folder in (packages, alias) for name in names]
    program = f"{ATTEMPT}for file in {files}: attempt(open, file)"
    assert sandboxed(program, python).split() == ["done"] * 8
    hidden = [str(tmp_path / "data"), str(packages / "secret.key"), str(tmp_path / "absent")]
    assert sandboxed(program, python, hidden).split() == ["done", "ENOENT", "done", "EACCES"] * 2


def test_another_python_brings_its_own_packages_and_nothing_beside_them(sandboxed, tmp_path):
    folder = tmp_path / "café env"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (next(folder.glob("lib/*/site-packages")) / "special.py").write_text("print('imported')")
    (folder / "notes.txt").touch()
    other = str(folder / "bin/python")
    program = f"import special{ATTEMPT}attempt(open, {str(folder / 'notes.txt')!r})"
    assert sandboxed(program, locate(other)).split() == ["imported", "ENOENT"]
    with pytest.raises(NoSandbox, match=r"with torch.*LAYERDIFF_CAPTURE_PYTHON"):
        asyncio.run(probe(ServiceSettings(python=other)))


@pytest.mark.parametrize(
    ("field", "limit", "program"),
    [
        ("seconds", 1, "import os, time; os.fork() or os.setsid(); os.close(1); time.sleep(600)"),
        ("memory_mb", 100, f"import os; os.fork(); os.fork(); {HOLD}"),
        (
            "memory_mb",
            100,
            "import mmap, time; shared = mmap.mmap(-1, 2**27)\n"
            "while True: shared[::4096] = b'x' * 2**15; time.sleep(1)",
        ),
        ("processes", 6, "import os, time; [os.fork() for _ in range(3)]; time.sleep(600)"),
        (
            "processes",
            6,
            "import threading, time\n"
            "for _ in range(8): threading.Thread(target=time.sleep, args=[600]).start()",
        ),
        ("output_mb", 1, "while True: print('x' * 1000)"),
        ("output_mb", 1, "import os\nwhile True: os.write(2, b'x' * 1000)"),
    ],
)
def test_a_limit_is_named_and_leaves_no_process(sandboxed, field, limit, program):
    mark = uuid.uuid4().hex
    with pytest.raises(CaptureLimit, match=rf"{limit} .*\(LAYERDIFF_CAPTURE_{field.upper()}\)"):
        sandboxed(f"{program}  # {mark}", **{field: limit})
    assert processes_with(mark) == []


def test_a_process_that_is_left_behind_ends_with_the_program(sandboxed):
    assert sandboxed("import os, time; print('over') if os.fork() else time.sleep(600)") == "over"


def test_temporary_files_are_bounded(sandboxed):
    program = f"""{ATTEMPT}
for folder in "/tmp", "/dev/shm":
    attempt(open(folder + "/large", "wb").write, bytes(2**21))"""
    assert sandboxed(program, scratch_mb=1).split() == ["ENOSPC"] * 2


def test_the_probe_says_what_is_missing(python, tmp_path, monkeypatch):
    def problem(**settings) -> str:
        with pytest.raises(NoSandbox) as refusal:
            asyncio.run(probe(ServiceSettings(**settings)))
        return str(refusal.value)

    assert "LAYERDIFF_CAPTURE_PYTHON, cannot be run" in problem(python=str(tmp_path / "python"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "`bwrap` is not on the path" in problem()
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: no namespace for you' >&2; exit 1")
    os.chmod(tmp_path / "bwrap", 0o755)
    assert problem().endswith("cannot start: bwrap: no namespace for you")
