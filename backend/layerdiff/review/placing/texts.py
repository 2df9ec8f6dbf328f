"""What the two sides' files say at a span."""

import ast

from layerdiff.graph.records import Span
from layerdiff.review.both import Both
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.codebase import Codebase
from layerdiff.source.files import SourceFile


class Texts:
    """Every span is one of the captured side, whose index is `side`."""

    def __init__(self, snapshots: Both[Snapshot], side: int) -> None:
        self._sources = Codebase(snapshots[side]), Codebase(snapshots[1 - side])
        self._squeezed: dict[str, list[str]] = {}
        self._expressions: dict[str, dict[Span, Span]] = {}

    def is_rewritten(self, span: Span) -> bool:
        """Whether its own text was edited, which holds for every call and every instance."""
        own, other = files = [source.file(span.file) for source in self._sources]
        if own is None or (other and other.lines == own.lines):
            return False
        if span.file not in self._squeezed:
            self._squeezed[span.file] = [_squeeze(file.lines if file else []) for file in files]
        text = _squeeze(own.lines[span.line - 1 : span.end_line])
        here, there = (whole.count(text) for whole in self._squeezed[span.file])
        return here > there

    def expression_at(self, span: Span) -> Span:
        """The span that a source graph gives to the instruction that Python reports at `span`."""
        if span.file not in self._expressions:
            file = self._sources[0].file(span.file)
            self._expressions[span.file] = dict(_respelled(file)) if file else {}
        return self._expressions[span.file].get(span, span)


def _squeeze(lines: list[str]) -> str:
    return "\n" + "".join("".join(line.split()) + "\n" for line in lines)


def _respelled(file: SourceFile) -> list[tuple[Span, Span]]:
    found = []
    for node in ast.walk(file.tree):
        match node:
            case ast.Call(func=ast.Attribute() as last) | (ast.Attribute() as last):
                # In a chain over several lines, Python starts at the name after the last dot.
                whole, name = file.span(node), file.span(last)
                start = name.end_line, name.end_column - len(last.attr)
                if whole.line < name.end_line:
                    found.append((Span(file.path, *start, whole.end_line, whole.end_column), whole))
            case ast.Assign(targets=[ast.Subscript() as target]):
                found.append((file.span(target), file.span(node)))
    return found
