"""Source text for edits that can only be shown as they are written."""

import textwrap
from collections.abc import Iterable

from layerdiff.graph.changes import Field
from layerdiff.graph.records import Span
from layerdiff.projection.trace import Site
from layerdiff.review.sides import Both
from layerdiff.source.files import SourceFile

_SHOWN_LINES = 40


def cover(spans: Iterable[Span]) -> Span | None:
    """The smallest span around some spans of one file."""
    listed = list(spans)
    if not listed:
        return None
    start = min((span.line, span.column) for span in listed)
    end = max((span.end_line, span.end_column) for span in listed)
    return Span(listed[0].file, *start, *end)


def extent(sites: list[Site]) -> Span | None:
    """Where some sites are. If they lie in several functions, those of the first."""
    return cover(
        site.span
        for site in sites
        if site.function is sites[0].function and site.file is sites[0].file
    )


def excerpt(file: SourceFile, spans: Iterable[Span]) -> str | None:
    """The whole lines that spans touch, without their common indentation."""
    numbers = sorted({line for span in spans for line in range(span.line, span.end_line + 1)})
    lines = [file.lines[number - 1].rstrip() for number in numbers[:_SHOWN_LINES]]
    more = f"\n… and {len(numbers) - len(lines)} more lines" if len(numbers) > len(lines) else ""
    return textwrap.dedent("\n".join(lines)) + more or None


def source_field(sites: Both[list[Site]]) -> Field:
    def text(side: list[Site]) -> str | None:
        files = dict.fromkeys(site.file for site in side)
        parts = (excerpt(file, (site.span for site in side if site.file is file)) for file in files)
        return "\n".join(filter(None, parts)) or None

    return Field("source", text(sites.before), text(sites.after))
