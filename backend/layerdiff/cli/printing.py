"""Output that needs no Rich: JSON, refusals and progress."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

# Control characters drive the terminal, and direction overrides reorder what it shows.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """The text on one line, with anything that a terminal would obey spelled as an escape."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def complain(message: str) -> None:
    print("layerdiff:", inert(" ".join(message.splitlines())), file=sys.stderr)


def print_json(record: msgspec.Struct) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(record))
    sys.stdout.buffer.write(b"\n")


@contextmanager
def progress_line() -> Iterator[Callable[[int, int, str], None] | None]:
    """A line on stderr that rewrites itself and is gone at the end. A log gets none."""
    if not sys.stderr.isatty():
        yield None
        return

    def show(text: str) -> None:
        # Wrapping is turned off around the text, as only the last row could be erased.
        print(f"\r\x1b[K\x1b[?7l{text}\x1b[?7h", end="", file=sys.stderr, flush=True)

    try:
        yield lambda done, total, target: show(f"Comparing {done}/{total}  {inert(target)}")
    finally:
        show("")
