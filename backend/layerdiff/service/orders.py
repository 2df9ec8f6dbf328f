"""The request for a capture. Apart from the other messages, as it loads the engine."""

import msgspec

from layerdiff.capture.launch import Order
from layerdiff.errors import BadArgument
from layerdiff.snapshots.commits import MAX_COMMIT_BYTES, CommitFiles

MAX_CAPTURE_REQUEST_BYTES = MAX_COMMIT_BYTES * 3 // 2
"""Room for the files in base64, and for their paths."""


WEIGHTLESS = "meta", "fake"


def check_order(order: Order) -> None:
    order.check()
    if order.device not in ("cpu", *WEIGHTLESS):
        raise BadArgument(
            f"the sandbox has no {order.device}; choose cpu, meta or fake, or record on your own "
            "machine with `layerdiff capture --push`"
        )


class CaptureRequest(msgspec.Struct, frozen=True):
    order: Order
    sources: CommitFiles
    hidden: list[str] = []
    """The asker's own files and folders, which the model must not see if they are on this disk."""
