"""The command that compares two capture files. It needs neither torch nor the model's source."""

from pathlib import Path
from typing import Literal

from layerdiff.cli.printing import print_json


def compare(before: Path, after: Path, /, *, format: Literal["text", "json"] = "text") -> None:
    """Compare two captures: their calls, shapes and dtypes.

    Parameters
    ----------
    before
        A file from `layerdiff capture --output`.
    after
        The one to compare it with.
    format
        Text for people, or JSON.
    """
    from layerdiff.capture.files import load_capture
    from layerdiff.review.runs import compare_captures

    result = compare_captures(load_capture(before), load_capture(after))
    if format == "json":
        print_json(result)
    else:
        from layerdiff.cli.comparison_text import comparison_lines
        from layerdiff.cli.text import show

        show(comparison_lines(result))
