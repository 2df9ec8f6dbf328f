"""Small pieces of wording that the terminal, Markdown and Mermaid share."""

import re
from collections.abc import Sequence

from layerdiff.graph.records import Note, Span

# Control characters drive the terminal, and direction overrides reorder what it shows.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SIDES = {"WORKTREE": "working tree", "INDEX": "index", "EMPTY": "no commit"}


def inert(text: str) -> str:
    """The text on one line, with anything that a terminal would obey spelled as an escape."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def place(span: Span | Note) -> str:
    is_old = isinstance(span, Note) and span.old
    return f"{span.file}:{span.line}{' (old)' * is_old}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def shape_text(shape: Sequence[int]) -> str:
    return str(list(shape))


def side_name(label: str) -> str:
    return _SIDES.get(label, label[:10])
