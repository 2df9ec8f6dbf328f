"""Records an order in the sandbox. Nothing else in the service runs a repository's code."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

import msgspec

from layerdiff.capture.launch import Order, read_answer, recorder_command
from layerdiff.capture.process import last_line
from layerdiff.errors import BadInputs, CaptureFailed, UnknownTarget
from layerdiff.export.phrases import clip
from layerdiff.service.orders import WEIGHTLESS, CaptureRequest, check_order
from layerdiff.service.refusals import CaptureLimit, NoSandbox
from layerdiff.service.sandbox.interpreter import Interpreter, locate
from layerdiff.service.sandbox.mounts import SOURCES
from layerdiff.service.sandbox.running import Finished, run_sandboxed
from layerdiff.service.settings import ServiceSettings, variable
from layerdiff.service.unpacking import unpack

_PROBE = """
import importlib.util, sys
print(sys.version_info >= (3, 11) and importlib.util.find_spec("torch") is not None)
"""
_MESSAGE_LENGTH = 1000
_WEIGHTLESS_RESERVE = 4
"""Each weight is allocated, though never touched, before it moves to the meta device."""
# The kernel holds these limits, so all that shows of them is the model's own error.
_SYMPTOMS = {
    "memory_mb": r"MemoryError|bad_alloc|(?i:can(no|')t allocate memory|memory allocation)",
    "scratch_mb": r"No space left on device",
    "processes": r"can't start new thread|BlockingIOError.*Resource temporarily unavailable",
}
_HINTS = {
    r"ModuleNotFoundError": (
        f"if that is a dependency, install it in the Python that {variable('python')} names"
    ),
    r"URLError|gaierror|Connection\w*Error|Network is unreachable|(?i:offline)": (
        "the sandbox has no network, so build the model without pretrained weights"
    ),
    r"Read-only file system": "in the sandbox, only /tmp can be written",
}


async def probe(settings: ServiceSettings) -> Interpreter:
    """The Python to record with, once it has run in a sandbox. Raises `NoSandbox`."""
    python = await asyncio.to_thread(locate, settings.python)
    with tempfile.TemporaryDirectory(prefix="layerdiff-probe-") as empty:
        command = [python.executable, "-c", _PROBE]
        finished = await run_sandboxed(settings, python, command, Path(empty))
    if finished.status != 0:
        cause = last_line(finished.stderr)
        raise NoSandbox(
            "the sandbox, which needs bubblewrap 0.8 or later and user namespaces, cannot start: "
            + (clip(cause, 300) or f"status {finished.status}")
        )
    if not finished.stdout.strip().endswith(b"True"):
        raise NoSandbox(
            f"{settings.python} is not Python 3.11 or later with torch: install torch there, "
            f"or name another in {variable('python')}"
        )
    return python


async def record(settings: ServiceSettings, request: CaptureRequest) -> bytes:
    """The capture file."""
    order, sources = request.order, request.sources
    check_order(order)
    python = await probe(settings)
    folder = tempfile.TemporaryDirectory(prefix="layerdiff-capture-")
    root = Path(folder.name)
    unpacking = asyncio.create_task(asyncio.to_thread(unpack, sources, root))
    try:
        await asyncio.shield(unpacking)
        path = Path(order.target.path)
        is_linked = any(str(each) in sources.links for each in (path, *path.parents))
        if str(path) not in sources.files and not is_linked:
            raise UnknownTarget(f"there is no file {path}")
        command = recorder_command(python.executable, SOURCES, order)
        # Other requests' sources are in the same temporary folder.
        hidden = [*request.hidden, os.path.dirname(root)]
        finished = await run_sandboxed(settings, python, command, root, hidden, _reserve(order))
    finally:
        await asyncio.wait([unpacking])  # A thread cannot be cancelled.
        await asyncio.to_thread(folder.cleanup)
    return await asyncio.to_thread(read_capture_file, settings, order, finished)


def _reserve(order: Order) -> int:
    return _WEIGHTLESS_RESERVE if order.device in WEIGHTLESS else 1


def read_capture_file(settings: ServiceSettings, order: Order, finished: Finished) -> bytes:
    stdout, stderr = bytes(finished.stdout), bytes(finished.stderr)
    try:
        capture = read_answer(stdout, stderr, finished.status, order)
    except (UnknownTarget, BadInputs, CaptureFailed) as failure:
        problem = clip(str(failure), _MESSAGE_LENGTH)
        said = problem if stdout else problem + stderr.decode(errors="replace")
        _blame_limit(settings, order, said)
        hints = [hint for symptom, hint in _HINTS.items() if re.search(symptom, problem)]
        raise type(failure)("; ".join([problem, *hints[:1]])) from None
    for node in capture.nodes:
        if node.id == capture.run.failed_node and node.execution and node.execution.error:
            _blame_limit(settings, order, clip(str(node.execution.error), _MESSAGE_LENGTH))
    return msgspec.json.encode(capture)


def _blame_limit(settings: ServiceSettings, order: Order, error: str) -> None:
    """A call that the sandbox cut short is no fault of the model's, and its capture is not kept."""
    for field, symptom in _SYMPTOMS.items():
        if re.search(symptom, error):
            if field == "memory_mb" and (reserve := _reserve(order)) > 1:
                raise CaptureLimit.of_reserve(settings, reserve) from None
            raise CaptureLimit.of(settings, field) from None
