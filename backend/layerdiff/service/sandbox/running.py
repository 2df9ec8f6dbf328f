"""Starts a command in a sandbox, and ends it at its limits."""

import asyncio
import os
import shutil
import signal
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from layerdiff.service.refusals import CaptureLimit, NoSandbox
from layerdiff.service.sandbox import usage
from layerdiff.service.sandbox.interpreter import Interpreter
from layerdiff.service.sandbox.mounts import SOURCES, mounts
from layerdiff.service.sandbox.seccomp import system_call_filter
from layerdiff.service.settings import ServiceSettings
from layerdiff.snapshots.limits import MEGABYTE

_ISOLATION = (
    "--unshare-all --unshare-user --disable-userns --hostname sandbox "
    "--die-with-parent --new-session --clearenv --cap-drop ALL"
)
_OWN_PROCESSES = 2
"""Bubblewrap's: one outside, and the first one inside."""
_WATCH_SECONDS = 0.05
_KEPT_ERROR_BYTES = 4096
_THREADS = str(min(4, os.cpu_count() or 1))
_VARIABLES = {
    "HOME": "/tmp",
    "USER": "sandbox",
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",  # So that the same order gives the same capture.
    "OMP_NUM_THREADS": _THREADS,
    "OPENBLAS_NUM_THREADS": _THREADS,
    "HF_HUB_OFFLINE": "1",  # Or a download is tried again for minutes.
}
# Inside, because there the limit on processes counts the sandbox's own, and not all of the user's.
_CONFINE = """
import os, resource, sys
kinds = resource.RLIMIT_DATA, resource.RLIMIT_NPROC, resource.RLIMIT_CORE
for kind, wanted in zip(kinds, (int(sys.argv[1]), int(sys.argv[2]), 0)):
    most = resource.getrlimit(kind)[1]
    limit = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
    resource.setrlimit(kind, (limit, limit))
os.nice(10)
with open("/proc/self/oom_score_adj", "w") as score:
    score.write("1000")
os.execv(sys.argv[3], sys.argv[3:])
"""


@dataclass
class Finished:
    stdout: bytearray = field(default_factory=bytearray)
    stderr: bytearray = field(default_factory=bytearray)
    """Its end."""
    status: int = 0
    """Negative for a signal."""


async def run_sandboxed(
    settings: ServiceSettings,
    python: Interpreter,
    command: Sequence[str],
    sources: Path,
    hidden: Iterable[str] = (),
    reserve: int = 1,
) -> Finished:
    """Raises `CaptureLimit` or `NoSandbox`. However it ends, no process of it is left.

    A process may allocate `reserve` times the memory that all of them may use.
    """
    try:
        process = await _start(settings, python, command, sources, hidden, reserve)
    except OSError as error:
        raise NoSandbox(f"the sandbox cannot start: {error}") from None
    finished, printed = Finished(), 0

    async def read(stream: asyncio.StreamReader | None, kept: bytearray) -> None:
        nonlocal printed
        while stream and (piece := await stream.read(MEGABYTE)):
            printed += len(piece)
            if printed > settings.output_mb * MEGABYTE:
                raise CaptureLimit.of(settings, "output_mb")
            kept += piece
            del finished.stderr[:-_KEPT_ERROR_BYTES]

    try:
        async with asyncio.timeout(settings.seconds), asyncio.TaskGroup() as tasks:
            tasks.create_task(read(process.stdout, finished.stdout))
            tasks.create_task(read(process.stderr, finished.stderr))
            tasks.create_task(_watch(settings, process, reserve))
    except TimeoutError:
        raise CaptureLimit.of(settings, "seconds") from None
    except ExceptionGroup as group:
        raise group.exceptions[0] from None
    finally:
        _kill(process)
        await process.communicate()
    # Bubblewrap tells a signal as a shell does.
    status = await process.wait()
    finished.status = 128 - status if status > 128 else status
    return finished


async def _start(
    settings: ServiceSettings,
    python: Interpreter,
    command: Sequence[str],
    sources: Path,
    hidden: Iterable[str],
    reserve: int,
) -> asyncio.subprocess.Process:
    bubblewrap = shutil.which("bwrap")
    if bubblewrap is None:
        raise NoSandbox("the sandbox needs Linux and bubblewrap, and `bwrap` is not on the path")
    if not usage.can_be_measured():
        raise NoSandbox("the sandbox's limits need a kernel with CONFIG_PROC_CHILDREN")
    variables = _VARIABLES | ({"PYTHONUSERBASE": python.user_base} if python.user_base else {})
    # The kernel's limit on processes is the higher one, so that the watch can name it first.
    limits = reserve * settings.memory_mb * MEGABYTE, 2 * settings.processes + _OWN_PROCESSES
    with tempfile.TemporaryFile() as rules:
        rules.write(system_call_filter())
        rules.seek(0)
        return await asyncio.create_subprocess_exec(
            bubblewrap,
            *_ISOLATION.split(),
            *("--seccomp", str(rules.fileno()), "--chdir", SOURCES),
            *(part for pair in variables.items() for part in ("--setenv", *pair)),
            *mounts(python, sources, hidden, settings.scratch_mb * MEGABYTE),
            *("--", python.executable, "-I", "-S", "-c", _CONFINE, *map(str, limits), *command),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            pass_fds=[rules.fileno()],
            env={},  # `--clearenv` leaves bubblewrap's own in /proc/1/environ.
        )


async def _watch(
    settings: ServiceSettings, process: asyncio.subprocess.Process, reserve: int
) -> None:
    most_threads, earlier = settings.processes + _OWN_PROCESSES, 0
    while process.returncode is None:
        threads, memory = usage.measure(process.pid, most_threads)
        if threads > most_threads:
            raise CaptureLimit.of(settings, "processes")
        # Twice in a row, since a child shows its parent's memory for the moment before its exec.
        if min(earlier, memory) > settings.memory_mb * MEGABYTE:
            raise CaptureLimit.of(settings, "memory_mb", reserve)
        earlier = memory
        await asyncio.sleep(_WATCH_SECONDS)


def _kill(process: asyncio.subprocess.Process) -> None:
    """With the first process inside, the kernel ends all the others."""
    if process.returncode is None:
        for each in (*usage.children_of(process.pid), process.pid):
            with suppress(ProcessLookupError):
                os.kill(each, signal.SIGKILL)
