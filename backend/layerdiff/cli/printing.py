"""Output that needs no Rich: JSON, refusals and progress."""

import re
import sys
from typing import Self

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


class ProgressLine:
    """A line on stderr that rewrites itself and is gone at the end. A log gets none."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._show("")

    def indexing(self, path: str) -> None:
        self._show(f"Indexing {path}")

    def comparing(self, done: int, total: int, target: str) -> None:
        self._show(f"Comparing {done}/{total}  {target}")

    def _show(self, text: str) -> None:
        if sys.stderr.isatty():
            # Wrapping is turned off around the text, as only the last row could be erased.
            print(f"\r\x1b[K\x1b[?7l{inert(text)}\x1b[?7h", end="", file=sys.stderr, flush=True)
