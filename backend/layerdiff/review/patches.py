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
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.impact import changed_paths
from layerdiff.source.outline import lines_of
from layerdiff.source.syntax import MUTATORS, dotted_parts, unparsed

_Parts = tuple[str, ...]


class Patch(msgspec.Struct, frozen=True):
    target: _Parts
    texts: Both[str | None]
    spans: Both[Span | None]

    @property
    def title(self) -> str:
        return ".".join(self.target).replace(".[", "[")

    @property
    def note(self) -> Note:
        span = self.spans.after or self.spans.before
        assert span
        message = f"the setting of {self.title} changed; models may differ with it"
        return Note(span.file, span.line, message)

    def owners(self, codebase: Codebase) -> list[Definition]:
        """What it writes to, if that is the repository's."""
        file = codebase.file(self.note.file)
        return _owners(codebase, file, self.target) if file else []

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
        return statement_change(self.title, Field("source", *self.texts), self.spans)


def edited_patches(base: Codebase, head: Codebase) -> Iterator[Patch]:
    for path in changed_paths(base.paths, head.paths):
        old, new = (_patches_in(side, path) for side in (base, head))
        for target in new | old:
            before, after = (side.get(target, (None, None)) for side in (old, new))
            if before[0] != after[0]:
                yield Patch(target, Both(before[0], after[0]), Both(before[1], after[1]))


def _patches_in(codebase: Codebase, path: str) -> dict[_Parts, tuple[str, Span]]:
    if (file := codebase.file(path)) is None:
        return {}
    found: dict[_Parts, list[ast.stmt]] = {}
    for node in file.tree.body:
        setting, entry = _patched_name(node), _table_entry(node)
        parts = setting or entry
        if len(parts) > 1 and parts[0] in file.definitions and file.definitions[parts[0]].is_import:
            # Scripts fill `sys.path` and `os.environ` all the time, and no model reads those.
            if setting or _owners(codebase, file, entry):
                found.setdefault(parts, []).append(node)
    return {
        parts: ("\n".join(map(unparsed, nodes)), file.span(nodes[-1]))
        for parts, nodes in found.items()
    }


def _owners(codebase: Codebase, file: SourceFile, target: _Parts) -> list[Definition]:
    return [item for item, _ in codebase.resolve(file, target[:-1]) if isinstance(item, Definition)]


def _patched_name(statement: ast.stmt) -> _Parts:
    match statement:
        case ast.Assign([target]):
            return dotted_parts(target) or ()
        case ast.Expr(ast.Call(ast.Attribute(attr=name) as setter)) if name.startswith("set_"):
            return dotted_parts(setter) or ()  # As in `torch.set_default_dtype(...)`.
    return ()


def _table_entry(statement: ast.stmt) -> _Parts:
    match statement:
        case ast.Assign([ast.Subscript(table, key)]) | ast.Delete([ast.Subscript(table, key)]):
            return (*(dotted_parts(table) or ()), f"[{unparsed(key)}]")
        case ast.Expr(ast.Call(ast.Attribute(attr=name) as method)):
            if name in MUTATORS or name.startswith("register"):
                return dotted_parts(method) or ()
    return ()
