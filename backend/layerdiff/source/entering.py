"""Top-level statements that put something in a registry, such as `register("wide", Wide)`.

They belong to no definition, so no reference leads to them.
"""

import ast
from collections.abc import Collection, Iterator
from itertools import chain

from layerdiff.source.codebase import Codebase
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.outline import Reference, lines_of, tokens_of
from layerdiff.source.reach import filled_by, meanings_of, with_originals
from layerdiff.source.syntax import MUTATORS, dotted_parts, statements_in, top_level, walk


def entered_by(codebase: Codebase, file: SourceFile, statement: ast.stmt) -> list[Definition]:
    """The registries that it may write to, also through a function of its own file."""
    found: dict[Definition, None] = {}
    helpers: set[Definition] = set()
    pending = list(statements_in([statement]))
    for inner in pending:
        for owner in _written(codebase, file, inner):
            if owner.function is None:
                # What a file does to its own global is a part of that definition.
                if owner.file is not file or helpers:
                    found.update(dict.fromkeys(with_originals(codebase, owner)))
                continue
            found.update(dict.fromkeys(filled_by(owner)))
            if owner.file is file and owner not in helpers:
                helpers.add(owner)
                pending += statements_in(owner.function.body)
                found.update(dict.fromkeys(_behind(codebase, owner)))
    return list(found)


class Handings:
    """Which definitions such statements hand to which registries. A file is looked at once."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._seen: set[str] = set()
        self._found: list[tuple[set[str], list[Definition]]] = []

    def registries(self, paths: set[str], keys: Collection[str]) -> list[Definition]:
        """Those that get one of these definitions, in these files or any given before."""
        for file in self._codebase.files(sorted(paths - self._seen)):
            self._read(file)
        self._seen |= paths
        return [
            registry
            for named, registries in self._found
            if any(key in keys for key in named)
            for registry in registries
        ]

    def _read(self, file: SourceFile) -> None:
        for outer in file.tree.body:  # What an `if` around the statement names counts too.
            inside = (entered_by(self._codebase, file, item) for item, _ in top_level([outer]))
            if registries := list(chain.from_iterable(inside)):
                self._found.append((_named(self._codebase, file, outer), registries))


def _named(codebase: Codebase, file: SourceFile, statement: ast.stmt) -> set[str]:
    tokens = (
        token
        for node in walk(statement)
        if isinstance(node, ast.Name | ast.Attribute)
        for token in tokens_of(node)
        if isinstance(token, Reference)
    )
    meanings = (item for token in tokens for item, _ in meanings_of(codebase, file, token))
    return {item.key for item in meanings if isinstance(item, Definition)}


def _written(codebase: Codebase, file: SourceFile, statement: ast.stmt) -> Iterator[Definition]:
    """The functions that it calls for their effect, and the values that it changes in place."""
    match statement:
        case ast.Expr(ast.Call(callee, arguments)):
            while isinstance(callee, ast.Call):
                callee = callee.func
            for owner, rest in _resolve(codebase, file, callee):
                is_method = bool(rest) and (rest[-1] in MUTATORS or rest[-1].startswith("register"))
                if is_method or (owner.function and not rest):
                    yield owner
                if owner.function and not rest:
                    yield from _handed(codebase, file, arguments)
        case ast.Assign([ast.Subscript(table)]) | ast.Delete([ast.Subscript(table)]):
            yield from (owner for owner, _ in _resolve(codebase, file, table))


def _handed(codebase: Codebase, file: SourceFile, given: list[ast.expr]) -> Iterator[Definition]:
    """Other files' values, which a function may write to, as `add_options(cfg)` does."""
    for owner, _ in (meaning for node in given for meaning in _resolve(codebase, file, node)):
        if owner.file is not file and isinstance(owner.bindings[0], ast.Assign):
            yield owner


def _behind(codebase: Codebase, helper: Definition) -> Iterator[Definition]:
    """What the functions that it names fill. A skeleton has no more than those names."""
    for reference in (item for line in lines_of(helper) for item in line.references):
        for owner, rest in meanings_of(codebase, helper.file, reference):
            if isinstance(owner, Definition) and owner.function and not rest:
                yield from filled_by(owner)


def _resolve(
    codebase: Codebase, file: SourceFile, node: ast.expr
) -> list[tuple[Definition, tuple[str, ...]]]:
    meanings = codebase.resolve(file, parts) if (parts := dotted_parts(node)) else ()
    return [(owner, rest) for owner, rest in meanings if isinstance(owner, Definition)]
