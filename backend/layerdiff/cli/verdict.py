"""Decides `--fail-on`."""

import sys

from layerdiff.cli.printing import complain
from layerdiff.export.conclusions import checkpoint_doubts, may_have_changed
from layerdiff.export.phrases import count
from layerdiff.graph.changes import Review

_LISTED_DOUBTS = 5


def fires(fail_on: str | None, review: Review) -> bool:
    """A doubt about checkpoints is easy to miss in a long review, so it is repeated on stderr."""
    if fail_on != "checkpoint":
        return fail_on == "change" and may_have_changed(review)
    doubts = list(checkpoint_doubts(review))
    # In a log that holds both streams, the reasons then come last.
    sys.stdout.flush()
    for doubt in doubts[:_LISTED_DOUBTS]:
        complain(f"--fail-on checkpoint: {doubt}")
    if rest := doubts[_LISTED_DOUBTS:]:
        complain(f"--fail-on checkpoint: and {count(len(rest), 'more reason')}")
    return bool(doubts)
