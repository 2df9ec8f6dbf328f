"""Runs a request in a process of its own, which sees neither the repository nor its folder."""

import os
import subprocess
import sys
import tempfile
from importlib.machinery import PathFinder
from pathlib import Path

import msgspec

import layerdiff
from layerdiff import catalog
from layerdiff.capture.encoding import encode_request
from layerdiff.capture.messages import NO_TORCH, Answer, Request
from layerdiff.errors import ShapesUnavailable

DEADLINE_SECONDS = 90
_START = "import sys; sys.path += sys.argv[1:]; from layerdiff.capture.worker import main; main()"
_KEPT_VARIABLES = ("PATH", "HOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT", "USER")


def package_folders() -> list[str]:
    """Where this process imports from, but for the current folder: that is often the repository."""
    here = Path.cwd()
    return [os.path.abspath(entry) for entry in sys.path if Path(entry).resolve() != here]


def clean_environment() -> dict[str, str]:
    """What Python and torch may need in order to start."""
    return {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}


def last_line(stderr: bytes | bytearray) -> str:
    """Where a traceback names its error."""
    return stderr.decode(errors="replace").strip().rpartition("\n")[2]


def torch_folder() -> str:
    found = PathFinder.find_spec("torch", package_folders())
    if found is None or found.origin is None:
        raise _without_torch("is not installed")
    return str(Path(found.origin).parents[1])


def _without_torch(why: str) -> ShapesUnavailable:
    version = catalog.torch_version()
    return ShapesUnavailable(
        f"shapes need torch, which {why}: pip install torch=={version} beside Layerdiff"
    )


def run(request: Request) -> Answer:
    return run_encoded(encode_request(request))


def run_encoded(request: bytes) -> Answer:
    # Isolated mode leaves out the user's own packages, so these two places are named.
    folders = [str(Path(layerdiff.__file__).parents[1]), torch_folder()]
    with tempfile.TemporaryDirectory(prefix="layerdiff-shapes-") as empty:
        try:
            finished = subprocess.run(
                [sys.executable, "-I", "-c", _START, *folders],
                input=request,
                capture_output=True,
                cwd=empty,
                env=clean_environment() | {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""},
                timeout=DEADLINE_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            message = f"inferring shapes was stopped at its deadline of {DEADLINE_SECONDS} seconds"
            raise ShapesUnavailable(message) from None
    if finished.returncode == NO_TORCH:
        raise _without_torch("cannot be imported")
    try:
        return msgspec.json.decode(finished.stdout, type=Answer)
    except msgspec.DecodeError:
        last = last_line(finished.stderr)[:200]
        message = f"the process that infers shapes ended with status {finished.returncode}"
        raise ShapesUnavailable(f"{message}: {last}" if last else message) from None
