"""What ten times the files or layers costs."""

from collections.abc import Callable, Iterator
from pathlib import Path

from tests.benchmarks import generated
from tests.benchmarks.measuring import LAYERDIFF, Row, cost_of, median_of, tell, verdict

_LIMIT = 12
_MODEL = "zoo/models/net0/modeling.py:Net0Model(Net0Config())"
_REVIEW = ("review", "--base", "HEAD~1", "--head", "HEAD")

_Sources = Callable[[int], dict[str, str]]
_CASES: list[tuple[str, _Sources, int, tuple[str, ...], str]] = [
    ("`models`, files", generated.library, 100, ("models",), "Net0Model"),
    ("`review`, files", generated.library, 300, _REVIEW, "changed"),
    (
        "`graph`, layers in a loop",
        lambda depth: generated.library(4, depth),
        50,
        ("graph", "--model", _MODEL),
        "parameters",
    ),
    (
        "`review`, layers in a loop",
        lambda depth: generated.library(4, depth),
        50,
        _REVIEW,
        "changed",
    ),
    ("`review`, layers spelled out", generated.spelled_out, 200, _REVIEW, "changed"),
]


def scaling_rows(scratch: Path, rounds: int) -> Iterator[Row]:
    """Whole processes with an empty cache. Start-up hides growth, so a size of 4 is shown too."""
    for number, (title, sources, size, (command, *options), expected) in enumerate(_CASES):
        tell(title)
        folders = [
            generated.with_lost_residual(sources(each), scratch / f"{number}-{each}")
            for each in (4, size, 10 * size)
        ]
        # The sizes take turns, as a shared machine's speed drifts from one minute to the next.
        runs = [
            [cost_of([LAYERDIFF, command, each, *options], expected=expected) for each in folders]
            for _ in range(rounds)
        ]
        costs = [median_of(list(column)) for column in zip(*runs, strict=True)]
        _, small, large = costs
        time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        yield {
            "What grows": title,
            "Sizes": f"4, {size:,}, {10 * size:,}",
            "Seconds": ", ".join(f"{cost.seconds:.2f}" for cost in costs),
            "Ratio": f"{time:.1f}",
            "MB": ", ".join(f"{cost.megabytes:.0f}" for cost in costs),
            "Memory ratio": f"{memory:.1f}",
            "Passes": verdict(max(time, memory) <= _LIMIT),
        }
