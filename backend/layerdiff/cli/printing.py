"""Output that needs no Rich: JSON, refusals and progress."""

import sys
from typing import Self

import msgspec

from layerdiff.export.phrases import inert

_OBJECTS_PER_UPDATE = 100


def complain(message: str) -> None:
    print("layerdiff:", inert(" ".join(message.splitlines())), file=sys.stderr)


def print_json(record: msgspec.Struct) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(record))
    sys.stdout.buffer.write(b"\n")


def print_document(text: str) -> None:
    """Python and Markdown are UTF-8, whatever the terminal is."""
    sys.stdout.buffer.write(text.encode())


class ProgressLine:
    """A line on stderr that rewrites itself and is gone at the end. A log gets none."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._show("")

    def fetching(self, done: int, total: int) -> None:
        if done == total or done % _OBJECTS_PER_UPDATE == 0:
            self._show(f"Fetching {done:,}/{total:,} objects")

    def indexing(self, path: str) -> None:
        self._show(f"Indexing {path}")

    def comparing(self, done: int, total: int, target: str) -> None:
        self._show(f"Comparing {done}/{total}  {target}")

    def _show(self, text: str) -> None:
        if sys.stderr.isatty():
            # Wrapping is turned off around the text, as only the last row could be erased.
            print(f"\r\x1b[K\x1b[?7l{inert(text)}\x1b[?7h", end="", file=sys.stderr, flush=True)
