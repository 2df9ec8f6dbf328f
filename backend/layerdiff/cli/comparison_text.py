"""Two captures for people: how the runs differed, then the calls, then the totals."""

from collections.abc import Iterator

from rich.text import Text

from layerdiff.cli.change_text import STYLES, field_lines
from layerdiff.cli.text import line, spaced
from layerdiff.export.change_rows import SIGNS
from layerdiff.export.phrases import count, place
from layerdiff.graph.changes import Field, Status
from layerdiff.graph.differences import CaptureComparison, Difference

_TOTALS = {"parameters": "parameters", "flops": "FLOPs", "activation_bytes": "activation bytes"}


def comparison_lines(comparison: CaptureComparison) -> Iterator[Text]:
    before, after = comparison.before, comparison.after
    yield line((" → ".join(dict.fromkeys((before.target, after.target))), "bold"))
    if comparison.conditions:
        yield line(("  The runs differ in", "magenta"))
        for condition in comparison.conditions:
            yield from field_lines(condition, Status.MODIFIED)
    for side, which in ((before, "first"), (after, "second")):
        if not side.complete:
            yield line((f"  The {which} capture is partial, and so are its totals", "magenta"))
    yield line()
    for difference in comparison.differences:
        yield from _difference_lines(difference)
    if comparison.differences:
        yield line()
    yield line(("  Totals", "bold"))
    for name, label in _TOTALS.items():
        old, new = (f"{getattr(side, name):,}" for side in (before, after))
        if old == new:
            yield line(f"      {label}: {new}")
        else:
            yield from field_lines(Field(label, old, new), Status.MODIFIED)
    yield line()
    if comparison.differences:
        yield line((count(len(comparison.differences), "difference"), "bold"))
    else:
        yield line(("The same calls, with the same shapes and dtypes.", "green"))


def _difference_lines(difference: Difference) -> Iterator[Text]:
    style, (first, *others) = STYLES[difference.status], difference.calls
    yield line(
        (f"  {SIGNS[difference.status]} ", style),
        *spaced(
            (difference.title, f"bold {style}"),
            (difference.message, style),
            count(len(difference.calls), "call") if others else "",
            (place(first.span) + " (old)" * (first.after is None), "dim"),
        ),
    )
    for field in difference.fields:
        yield from field_lines(field, Status.MODIFIED)
