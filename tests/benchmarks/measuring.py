"""Times whole processes, each beside the price of entry for any tool that runs a model."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

LAYERDIFF = str(Path(sys.executable).with_name("layerdiff"))
Row = dict[str, object]


class Cost(NamedTuple):
    seconds: float
    """By the clock."""
    processor: float
    """Seconds, with those of its child processes."""
    megabytes: float
    """The most that any one of its processes held."""


def cost_of(command: Sequence[object], cache: Path | None = None, expected: str = "") -> Cost:
    """Without a `cache` it gets an empty one. Its output must hold `expected`."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as output:
        environment = os.environ | {"LAYERDIFF_CACHE_DIR": str(cache or empty)}
        # A child starts with its parent's peak memory, so a small process in between starts it.
        measured = [sys.executable, "-S", "-c", _MEASURED, *map(str, command)]
        usage = subprocess.run(
            measured, env=environment, stdout=output, stderr=subprocess.PIPE, text=True, check=False
        )
        output.seek(0)
        if usage.returncode or expected not in output.read().decode():
            raise SystemExit(f"{' '.join(measured[4:])} did not say {expected!r}\n{usage.stderr}")
    return Cost(*map(float, usage.stderr.split()[-3:]))


_MEASURED = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes, file=sys.stderr)
sys.exit(status != 0)
"""


def median_of(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def beside_torch(measure: Callable[[], Cost], rounds: int) -> tuple[Cost, Cost]:
    """Its median and that of `import torch`. They take turns, after a turn that is not counted."""
    baseline = [sys.executable, "-c", "import torch"]
    turns = [(measure(), cost_of(baseline)) for _ in range(rounds + 1)][1:]
    own, torch = map(median_of, zip(*turns, strict=True))
    return own, torch


def torch_row(title: str, own: Cost, torch: Cost, limit: float | None) -> Row:
    ratio = own.seconds / torch.seconds
    return {
        "What": title,
        "Time": f"{own.seconds:.2f} s",
        "`import torch`": f"{torch.seconds:.2f} s",
        "Ratio": f"{ratio:.2f}",
        "Limit": limit or "",
        "Processor ratio": f"{own.processor / torch.processor:.2f}",
        "Memory": f"{own.megabytes:.0f} MB",
        "Passes": verdict(ratio <= limit) if limit else "",
    }


def verdict(passes: bool) -> str:
    return "yes" if passes else "no"


def tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
