"""The commonest reasons why a file cannot be imported, which lazy evaluation would never meet."""

import ast
import builtins
import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from layerdiff.graph.records import Note
from layerdiff.source.codebase import Codebase, Namespace
from layerdiff.source.files import SourceFile
from layerdiff.source.syntax import bound_names, parameters, walk

_NEWER_BINDER = re.compile(r"\s*(?:(?:def|class) \w+\[|type \w)")
_MAKES_NAMES = (b"import *", b"__getattr__", b"sys.modules", b"globals(", b"locals(", b"exec(")


_found: WeakKeyDictionary[Codebase, dict[SourceFile, list[Note]]] = WeakKeyDictionary()


def import_errors(codebase: Codebase, file: SourceFile) -> list[Note]:
    """Remembered, as every build of a review enters the same files."""
    found = _found.setdefault(codebase, {})
    if file not in found:
        found[file] = list(_errors(codebase, file))
    return found[file]


def _errors(codebase: Codebase, file: SourceFile) -> Iterator[Note]:
    for statement in file.tree.body:
        if isinstance(statement, ast.ImportFrom) and statement.names[0].name != "*":
            yield from _missing_names(codebase, file, statement)
    yield from _undefined_annotations(file)


def _missing_names(
    codebase: Codebase, file: SourceFile, statement: ast.ImportFrom
) -> Iterator[Note]:
    """Looks only at bytes, so that no file is parsed for it."""
    origin = codebase.imported_module(file, statement)
    if isinstance(origin, Namespace) and (path := codebase.path_of(origin)):
        content = codebase.content(path)
        for name in (alias.name for alias in statement.names):
            if name.isascii() and name.encode() not in content:
                is_open = name.startswith("__") or any(word in content for word in _MAKES_NAMES)
                if not is_open and not codebase.member(origin, name):
                    yield Note(file.path, statement.lineno, f"{path} has no {name} to import")


def _undefined_annotations(file: SourceFile) -> Iterator[Note]:
    """Python evaluates the annotations of a `def` as it meets it, unless told not to."""
    if file.star_imports or "annotations" in file.definitions:
        return
    for statement in file.tree.body:
        members = statement.body if isinstance(statement, ast.ClassDef) else [statement]
        for name in (name for member in members for name in _annotation_names(member)):
            is_known = name.id in file.definitions or name.id in vars(builtins)
            if not (is_known or name.id in bound_names(members) or _has_newer_binders(file)):
                yield Note(file.path, name.lineno, f"{name.id} is not defined")


def _has_newer_binders(file: SourceFile) -> bool:
    """Type parameters and `type` statements leave no trace in the tree."""
    return any(map(_NEWER_BINDER.match, file.lines))


def _annotation_names(statement: ast.stmt) -> Iterator[ast.Name]:
    if isinstance(statement, ast.FunctionDef):
        annotations = [statement.returns, *(item.annotation for item in parameters(statement.args))]
        inside = (node for annotation in filter(None, annotations) for node in walk(annotation))
        yield from (node for node in inside if isinstance(node, ast.Name))
