"""The old and new values of changes that have no argument to show: source text, and inputs."""

import textwrap
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from layerdiff.graph.changes import Field
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Span
from layerdiff.projection.trace import Block, Card, Operand, Site
from layerdiff.review.both import Both
from layerdiff.source.files import SourceFile

_SHOWN_LINES = 40
_CONTEXT_LINES = 2


def cover(spans: Iterable[Span]) -> Span | None:
    """The smallest span around some spans of one file."""
    listed = list(spans)
    if not listed:
        return None
    start = min((span.line, span.column) for span in listed)
    end = max((span.end_line, span.end_column) for span in listed)
    return Span(listed[0].file, *start, *end)


def overlap(first: Span | None, second: Span | None) -> bool:
    if first is None or second is None or first.file != second.file:
        return False
    start = max((span.line, span.column) for span in (first, second))
    return start < min((span.end_line, span.end_column) for span in (first, second))


def extent(sites: list[Site]) -> Span | None:
    """Where some sites are. If they lie in several functions, those of the first."""
    return cover(
        site.span
        for site in sites
        if site.function is sites[0].function and site.file is sites[0].file
    )


def excerpts(files: Both[SourceFile], spans: Both[Span | None]) -> Both[str | None]:
    """Both sides of an edit. Of a long statement, such as a table, only the parts that differ."""
    old, new = (
        _lines(file, [span] if span else []) for file, span in zip(files, spans, strict=True)
    )
    if old and new and old != new and max(len(old), len(new)) > _SHOWN_LINES:
        hunks = list(SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES))
        old = _abridged(old, [(hunk[0][1], hunk[-1][2]) for hunk in hunks])
        new = _abridged(new, [(hunk[0][3], hunk[-1][4]) for hunk in hunks])
    return Both(_shown(old), _shown(new))


def _lines(file: SourceFile, spans: Iterable[Span]) -> list[str]:
    """The whole lines that spans touch, without their common indentation."""
    numbers = sorted({line for span in spans for line in range(span.line, span.end_line + 1)})
    text = "\n".join(file.lines[number - 1].rstrip() for number in numbers)
    return textwrap.dedent(text).split("\n") if numbers else []


def _abridged(lines: list[str], kept: list[tuple[int, int]]) -> list[str]:
    """The first line stays too, as it says what the rest belongs to."""
    shown, done = lines[:1], 1
    for start, end in kept:
        shown += [*["…"] * (start > done), *lines[max(start, done) : end]]
        done = max(end, done)
    return shown + ["…"] * (done < len(lines))


def _shown(lines: list[str]) -> str | None:
    more = len(lines) - _SHOWN_LINES
    return "\n".join(lines[:_SHOWN_LINES] + [f"… and {more} more lines"] * (more > 0)) or None


def source_field(sites: Both[list[Site]]) -> Field:
    def text(side: list[Site]) -> str | None:
        files = dict.fromkeys(site.file for site in side)
        parts = (_lines(file, (site.span for site in side if site.file is file)) for file in files)
        return "\n".join(filter(None, map(_shown, parts))) or None

    return Field("source", text(sites.before), text(sites.after))


def unproven(old: Sequence[Block], new: Sequence[Block]) -> str:
    """The message for a gap whose two sides cannot be matched."""
    names = [
        block.title if block.kind is Kind.OPERATION else block.type.rpartition(".")[2]
        for block in (*old, *new)
    ]
    if len(old) == len(new) == 1 and all(names) and names[0] != names[1]:
        return f"{names[1]} stands where {names[0]} was, but the match is not proven"
    return "Edited, but which became which is not proven"


def inputs_field(before: Card, after: Card) -> Field | None:
    """What feeds a card on each side, in as little detail as tells the two apart."""
    for detail in range(3):
        old, new = _inputs(before, detail), _inputs(after, detail)
        if old != new:
            return Field("inputs", old, new)
    return None


def _inputs(card: Card, detail: int) -> str | None:
    inside = set(card.walk())
    ports: dict[int, dict[str, None]] = {}
    for operand in (operand for inner in card.walk() for operand in inner.operands):
        if operand.card not in inside:
            name = _name(operand, card, is_exact=detail > 0)
            if detail > 1 and operand.card.operands:
                name += f" of {_name(operand.card.operands[0], card, is_exact=False)}"
            ports.setdefault(0 if card.children else operand.port, {})[name] = None
    return ", ".join(" or ".join(sources) for sources in ports.values()) or None


def _name(operand: Operand, seen_from: Card, is_exact: bool) -> str:
    """A source by the outermost module that holds it but not its consumer, or by all of them."""
    around: set[Card] = set()
    frame = seen_from.frame
    while frame:
        around.add(frame)
        frame = frame.frame
    source, titles = operand.card, [operand.card.title]
    while source.frame and source.frame not in around:
        source = source.frame
        titles.insert(0, source.title)
    for index, name in operand.card.unpacked.items():
        if operand.source_port.startswith(item := f"out[{index}]"):
            return name + operand.source_port.removeprefix(item)
    return (" › ".join(titles) if is_exact else titles[0]) + operand.source_port.removeprefix("out")
