"""Edits to a file's imports, which can change a model though no definition differs."""

import ast
import re
from collections.abc import Iterable, Iterator

from layerdiff.graph.records import Note
from layerdiff.review.refills import Refill
from layerdiff.review.sides import Side
from layerdiff.source.codebase import Codebase, External, Namespace
from layerdiff.source.exports import EXPORT_LIST
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.impact import changed_paths
from layerdiff.source.reach import registries_of
from layerdiff.source.scanning import module_word
from layerdiff.source.syntax import ImportNode, top_level, unparsed, walk_scope


def is_rewired(base: Codebase, head: Codebase) -> bool:
    """Whether any file takes something else from the repository than it did, or in other order."""
    return any(
        list(_imports(base, path)) != list(_imports(head, path))
        for path in changed_paths(base.paths, head.paths)
    )


def moved_imports(base: Codebase, head: Codebase) -> Iterator[Refill]:
    """Evaluation takes every file that fills a registry as imported, so it cannot see these.

    Only modules that both revisions have count. The entries of the others are edits themselves.
    """
    for path in changed_paths(base.paths, head.paths):
        if path not in base.paths or path not in head.paths:
            continue
        lines = [_modules(side, path) for side in (base, head)]
        old, new = (
            [item for item in side if item in base.paths and item in head.paths] for side in lines
        )
        moved = set(old) ^ set(new) or {a for a, b in zip(old, new, strict=True) if a != b}
        for module in sorted(moved):
            if registry := _filled_from(head, module):
                message = f"the import of {module} changed, and it fills {registry.name}"
                note = Note(path, lines[1].get(module, 1), f"{message}; models may differ with it")
                yield Refill(registry, note)
                break


def export_notes(base: Codebase, head: Codebase, paths: Iterable[str]) -> Iterator[Note]:
    """Top-level code that takes a name away, or makes one, which lookups follow only in part."""
    for path in paths:
        if not ((before := base.file(path)) and (after := head.file(path))):
            continue
        old, new = _name_changers(before), _name_changers(after)
        if texts := old.keys() ^ new.keys():
            text = min(texts, key=lambda item: (item not in new, item))
            message = "this changes which names the file has; models that import it may differ"
            yield Note(path, (old | new)[text], message, old=text not in new)


def files_in_scope(side: Side) -> set[str]:
    """Those that a model has code in, and those that they star."""
    index = side.revision.index
    files = {definition.file for definition in side.reach.definitions.values()}
    origins = (
        index.imported_module(file, star) for file in files for star in file.running_star_imports
    )
    starred = (index.path_of(origin) for origin in origins if isinstance(origin, Namespace))
    return {*(file.path for file in files), *filter(None, starred)}


def _name_changers(file: SourceFile) -> dict[str, int]:
    found = {}
    for statement, _ in top_level(file.tree.body):
        match statement:
            case (
                ast.Delete([ast.Name(), *_])
                | ast.Assign([ast.Subscript(ast.Call(ast.Name("globals")))])
                | ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("globals")))))
                | ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__"), "remove" | "pop" | "clear")))
            ):
                found[unparsed(statement)] = statement.lineno
    return found


def _statements(codebase: Codebase, path: str) -> Iterator[tuple[SourceFile, ImportNode]]:
    if file := codebase.file(path):
        nodes = (node for statement in file.tree.body for node in walk_scope(statement))
        yield from ((file, node) for node in nodes if isinstance(node, ImportNode))


def _imports(codebase: Codebase, path: str) -> dict[tuple[Namespace, str, str | None], int]:
    """Each one's module, name and alias, with its line."""
    found = {}
    for file, node in _statements(codebase, path):
        for alias in node.names:
            origin: Namespace | External | None = (
                codebase.imported_module(file, node)
                if isinstance(node, ast.ImportFrom)
                else codebase.module(file, alias.name)
            )
            if isinstance(origin, Namespace):
                name = alias.name if isinstance(node, ast.ImportFrom) else ""
                found[origin, name, alias.asname] = node.lineno
    return found


def _modules(codebase: Codebase, path: str) -> dict[str, int]:
    """The files that it imports only so that they run, in order, each with its line."""
    found: dict[str, int] = {}
    for (origin, name, _), line in _imports(codebase, path).items():
        stem = origin.stem if name in ("", "*") else f"{origin.stem}/{name}".lstrip("/")
        module = codebase.path_of(Namespace(stem))
        if module and (path.endswith("__init__.py") or _is_unused(codebase, path, module)):
            found.setdefault(module, line)
    if path.endswith("__init__.py") and (file := codebase.file(path)) and file.exports:
        # A star import of the package runs the submodules that it lists.
        line = file.definitions[EXPORT_LIST].statements[0].lineno
        for name in sorted(file.exports):
            if module := codebase.path_of(Namespace(path.removesuffix("__init__.py") + name)):
                found.setdefault(module, line)
    return found


def _is_unused(codebase: Codebase, path: str, module: str) -> bool:
    content, word = codebase.content(path), re.escape(module_word(module)).encode()
    return len(re.findall(rb"\b%b\b" % word, content)) == 1


def _filled_from(codebase: Codebase, path: str) -> Definition | None:
    file = codebase.file(path)
    own = file.definitions.values() if file else ()
    entered = (item for each in own if not each.is_import for item in registries_of(codebase, each))
    return next((item for item in entered if item.file is not file), None)
