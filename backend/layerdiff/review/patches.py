"""Edits such as `F.gelu = fast_gelu`, which change code from outside the file that defines it."""

import ast
from collections.abc import Iterator

import msgspec

from layerdiff.graph.changes import Change, Field
from layerdiff.graph.records import Note, Span
from layerdiff.review.both import Both
from layerdiff.review.findings import statement_change
from layerdiff.review.sides import Side
from layerdiff.source.codebase import Codebase
from layerdiff.source.files import SourceFile
from layerdiff.source.impact import changed_paths
from layerdiff.source.outline import lines_of
from layerdiff.source.syntax import dotted_parts


class Patch(msgspec.Struct, frozen=True):
    target: tuple[str, ...]
    texts: Both[str | None]
    spans: Both[Span | None]

    @property
    def note(self) -> Note:
        span = self.spans.after or self.spans.before
        assert span
        message = f"the setting of {'.'.join(self.target)} changed; models may differ with it"
        return Note(span.file, span.line, message)

    def concerns(self, side: Side) -> bool:
        """Whether a model uses the patched class, or names the patched member in that file."""
        return any(
            definition.name == self.target[-2]
            or (
                definition.file.path == self.note.file
                and any(self.target[-1] in line.attributes for line in lines_of(definition))
            )
            for definition in side.reach.definitions.values()
        )

    def as_change(self) -> Change:
        return statement_change(".".join(self.target), Field("source", *self.texts), self.spans)


def edited_patches(base: Codebase, head: Codebase) -> Iterator[Patch]:
    for path in changed_paths(base.paths, head.paths):
        old, new = (_patches_in(side, path) for side in (base, head))
        for target in new | old:
            before, after = (side.get(target, (None, None)) for side in (old, new))
            if before[0] != after[0]:
                yield Patch(target, Both(before[0], after[0]), Both(before[1], after[1]))


def _patches_in(codebase: Codebase, path: str) -> dict[tuple[str, ...], tuple[str, Span]]:
    file = codebase.load(path) if path in codebase.paths else None
    if not isinstance(file, SourceFile):
        return {}
    return {
        parts: (ast.unparse(node), file.span(node))
        for node in file.tree.body
        if len(parts := _patched_name(node)) > 1
        if parts[0] in file.definitions and file.definitions[parts[0]].is_import
    }


def _patched_name(statement: ast.stmt) -> tuple[str, ...]:
    match statement:
        case ast.Assign([target]):
            return dotted_parts(target) or ()
        case ast.Expr(ast.Call(ast.Attribute(attr=name) as setter)) if name.startswith("set_"):
            return dotted_parts(setter) or ()  # As in `torch.set_default_dtype(...)`.
    return ()
