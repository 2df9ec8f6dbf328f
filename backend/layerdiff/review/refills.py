"""Edits to what a file enters in a registry, or to the order in which it does."""

import ast
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from layerdiff.graph.records import Note
from layerdiff.source.codebase import Codebase
from layerdiff.source.entering import entered_by
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.impact import changed_paths
from layerdiff.source.reach import registries_of
from layerdiff.source.syntax import top_level, unparsed, walk

_DEFINERS = (ast.FunctionDef, ast.ClassDef)


class Refill(NamedTuple):
    registry: Definition
    note: Note | None
    """None if only decorated definitions came or went. Those are edits in their own right."""


class _Entry(NamedTuple):
    text: str
    """A statement, or the name of a decorated definition."""
    statement: ast.stmt
    file: SourceFile


def refills(base: Codebase, head: Codebase) -> Iterator[Refill]:
    for path in changed_paths(base.paths, head.paths):
        if any(path in side.paths and not side.file(path) for side in (base, head)):
            continue  # All its entries would look removed. It has a note of its own.
        old, new = (list(_candidates(side, path)) for side in (base, head))
        if _texts(old) == _texts(new):
            continue
        before, after = _by_registry(base, old), _by_registry(head, new)
        for key, (registry, _) in (before | after).items():
            old, new = (side[key][1] if key in side else [] for side in (before, after))
            if _texts(old) != _texts(new):
                yield Refill(registry, _note(path, registry, old, new))


def used_at_import(base: Codebase, head: Codebase) -> Iterator[str]:
    """The names in the changed files' top-level statements, decorators and bases, on any side."""
    paths = changed_paths(base.paths, head.paths)
    for side in (base, head):
        for file in side.files(paths):
            for statement, _ in top_level(file.tree.body):
                parts: list[ast.AST] = [statement]
                if isinstance(statement, _DEFINERS):
                    parts = [*statement.decorator_list, *getattr(statement, "bases", ())]
                for node in (node for part in parts for node in walk(part)):
                    if isinstance(node, ast.Name | ast.Attribute):
                        yield node.id if isinstance(node, ast.Name) else node.attr


def _texts(entries: list[_Entry]) -> list[str]:
    return [entry.text for entry in entries]


def _candidates(codebase: Codebase, path: str) -> Iterator[_Entry]:
    if (file := codebase.file(path)) is None:
        return
    for statement, _ in top_level(file.tree.body):
        if isinstance(statement, _DEFINERS):
            if statement.decorator_list:
                yield _Entry(statement.name, statement, file)
        elif not (isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name)):
            yield _Entry(unparsed(statement), statement, file)


def _by_registry(
    codebase: Codebase, entries: list[_Entry]
) -> dict[str, tuple[Definition, list[_Entry]]]:
    found: dict[str, tuple[Definition, list[_Entry]]] = {}
    for entry in entries:
        if isinstance(entry.statement, _DEFINERS):
            registries = list(registries_of(codebase, entry.file.definitions[entry.text]))
        else:
            registries = entered_by(codebase, entry.file, entry.statement)
        for registry in dict.fromkeys(registries):
            found.setdefault(registry.key, (registry, []))[1].append(entry)
    return found


def _note(path: str, registry: Definition, old: list[_Entry], new: list[_Entry]) -> Note | None:
    shared = set(_texts(old)) & set(_texts(new))
    old, new = (
        [item for item in side if item.text in shared or not isinstance(item.statement, _DEFINERS)]
        for side in (old, new)
    )
    if _texts(old) == _texts(new):
        return None
    before, after = next(pair for pair in zip_longest(old, new) if _differ(*pair))
    message = f"what this file enters in {registry.name} changed; models may differ with it"
    return Note(path, (after or before).statement.lineno, message, old=after is None)


def _differ(before: _Entry | None, after: _Entry | None) -> bool:
    return before is None or after is None or before.text != after.text
