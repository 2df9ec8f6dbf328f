"""Records a target in a process of its own, in any Python that has torch."""

import ast
import re
import signal
import subprocess
from pathlib import Path

import msgspec

import layerdiff
from layerdiff.capture.inputs import as_call, spell_out
from layerdiff.capture.process import last_line
from layerdiff.capture.publishing import publish
from layerdiff.capture.recording import Outcome
from layerdiff.errors import BadArgument, BadInputs, CaptureFailed, UnknownTarget
from layerdiff.graph.captures import Capture
from layerdiff.projection.targets import Target

_LENGTH = 10_000
_UNFIT = 3
_REFUSALS = {"target": UnknownTarget, "inputs": BadInputs, "model": CaptureFailed}
# The package is loaded from its folder alone: the folder around it may hold packages that were
# built for another Python, or other versions of the model's dependencies.
_START = f"""
import importlib.util as util, sys
if sys.version_info < (3, 11) or not util.find_spec("torch"):
    sys.exit({_UNFIT})
found = util.spec_from_file_location("layerdiff", sys.argv[1] + "/__init__.py")
sys.modules["layerdiff"] = util.module_from_spec(found)
from layerdiff.capture.recorder.program import main
main(*sys.argv[2:])
"""


class Order(msgspec.Struct, frozen=True):
    """What to record."""

    model: str
    """A target, with its file named from the root. A class is called with no arguments."""
    inputs: str
    device: str = "cpu"
    training: bool = False

    def check(self) -> None:
        """Refuses what is malformed. It runs nothing."""
        if max(len(self.model), len(self.inputs)) > _LENGTH:
            raise BadArgument(f"a target or its inputs are longer than {_LENGTH:,} characters")
        path = self.target.path
        if path.startswith(("/", "../")) or "\0" in path:
            raise UnknownTarget(f"{path} is outside the project")
        if as_call(self.inputs) is None:
            raise BadInputs(
                f"{self.inputs!r} is not an argument list, such as torch.randn(1, 3), mask=None"
            )
        if not re.fullmatch(r"[a-z]+(:\d+)?", self.device):
            raise BadArgument(f"{self.device!r} is not a device, such as cpu, cuda, meta or fake")

    @property
    def target(self) -> Target:
        target = Target.parse(self.model)
        return target if target.is_configured else Target.parse(f"{target}()")


def recorder_command(
    python: str, root: Path, order: Order, folder: Path | None = None
) -> list[str]:
    """It runs in `folder`, prints the model's output on stderr, and its answer on stdout."""
    target, mode = order.target, "train" if order.training else "eval"
    call = ast.unparse(target.expression)
    places = [layerdiff.__path__[0], str(root), str(folder or root), target.path]
    # -P keeps the project's files from shadowing torch's imports, and -B leaves none among them.
    start = [python, "-B", "-P", "-c", _START]
    return [*start, *places, call, spell_out(order.inputs), order.device, mode]


def read_answer(stdout: bytes, stderr: bytes, status: int, order: Order | None = None) -> Capture:
    try:
        outcome = msgspec.json.decode(stdout, type=Outcome)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise CaptureFailed(_why_silent(stderr, status)) from None
    if outcome.recording is None:
        raise _REFUSALS[outcome.fault](outcome.problem)
    try:
        return publish(outcome.recording, str(order.target) if order else None)
    except (LookupError, ValueError, TypeError):
        # The model's code runs in the recorder's process, so it could have written anything.
        raise CaptureFailed("the recorder's process gave an answer that is no recording") from None


def _why_silent(stderr: bytes, status: int) -> str:
    if status == _UNFIT:
        return (
            "captures need Python 3.11 or later with torch: pip install torch, "
            "or choose the Python that runs the model"
        )
    ending = (
        f"was ended by {signal.Signals(-status).name}"
        if -status in signal.valid_signals() and -status < 32
        else f"ended with status {status}"
    )
    last = last_line(stderr)[:200]
    return f"the model's process {ending} before it gave a capture" + (f": {last}" if last else "")


def record_here(python: str, root: Path, folder: Path, order: Order) -> Capture:
    """With the user's own environment, and no sandbox."""
    order.check()
    if not (root / order.target.path).is_file():
        raise UnknownTarget(f"there is no file {order.target.path}")
    command = recorder_command(python, root, order, folder)
    try:
        finished = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    except OSError as error:
        raise CaptureFailed(f"cannot run {python}: {error.strerror}") from None
    return read_answer(finished.stdout, b"", finished.returncode, order)
