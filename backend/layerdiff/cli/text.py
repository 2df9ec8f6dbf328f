"""What all text for people shares. Lines are built from parts, so no source is read as markup."""

import io
import sys
from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console
from rich.text import Text

from layerdiff.export.phrases import inert, place
from layerdiff.graph.records import Note

Part = str | tuple[str, str]
"""Text, or text and its style."""


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with 1, which is the status of `--fail-on`."""
        raise BrokenPipeError


def show(lines: Iterable[Text]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    _Console(soft_wrap=True, highlight=False).print(Text("\n").join(lines))


def line(*parts: Part) -> Text:
    text = Text()
    for part in parts:
        content, style = (part, "") if isinstance(part, str) else part
        text.append(inert(content), style)
    return text


def spaced(*parts: Part) -> list[Part]:
    """The parts that are not empty, two spaces apart."""
    present = [part for part in parts if (part if isinstance(part, str) else part[0])]
    return [each for part in present for each in ("  ", part)][1:]


def note_lines(notes: Sequence[Note], indent: str = "  ") -> Iterator[Text]:
    for note in notes:
        yield line(indent, (place(note), "dim"), "  ", note.message)


def note_section(title: str, notes: Sequence[Note]) -> Iterator[Text]:
    if notes:
        yield line()
        yield line((title, "bold"))
        yield from note_lines(notes)
