"""The statements of each `__init__` and `forward` that differ between two versions of a file.

This is the measure that the engine is held to, so it shares no code with it.
"""

import ast
import copy
import difflib
from collections.abc import Iterator
from dataclasses import dataclass

METHODS = ("__init__", "forward")
BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")


@dataclass(frozen=True)
class Statement:
    """A simple statement, or the heading of a compound one or of the method itself."""

    text: str
    first_line: int
    last_line: int
    last_line_governed: int
    """The end of the block, for a condition or a loop: its edit shows on what it guards."""


@dataclass(frozen=True)
class Difference:
    class_name: str
    is_after: bool
    statement: Statement
    counterpart: Statement | None
    """The old statement that it replaces, where as many came as went."""
    is_of_whole_class: bool


def differences(before: bytes, after: bytes) -> Iterator[Difference]:
    old, new = _classes(before), _classes(after)
    for name in sorted(old.keys() | new.keys()):
        is_whole = name not in old or name not in new
        for method in METHODS:
            old_lines, new_lines = (_method(side.get(name), method) for side in (old, new))
            texts = [[line.text for line in lines] for lines in (old_lines, new_lines)]
            matcher = difflib.SequenceMatcher(None, texts[0], texts[1], autojunk=False)
            for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
                if tag == "equal":
                    continue
                gone, come = old_lines[old_start:old_end], new_lines[new_start:new_end]
                if len(gone) == len(come):
                    for was, now in zip(gone, come, strict=True):
                        yield Difference(name, True, now, was, is_whole)
                else:
                    yield from (Difference(name, False, line, None, is_whole) for line in gone)
                    yield from (Difference(name, True, line, None, is_whole) for line in come)


def _classes(source: bytes) -> dict[str, ast.ClassDef]:
    return {
        node.name: node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ClassDef)
    }


def _method(holder: ast.ClassDef | None, name: str) -> list[Statement]:
    return [
        statement
        for member in (holder.body if holder else [])
        if isinstance(member, ast.FunctionDef) and member.name == name
        for statement in _flatten(member)
    ]


def _flatten(node: ast.AST) -> Iterator[Statement]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    heading = copy.copy(node)
    inner: list[ast.AST] = []
    for name in BLOCKS:
        if isinstance(block := getattr(node, name, None), list):
            inner += block
            setattr(heading, name, [])
    if isinstance(node, ast.stmt):
        end = node.end_lineno or node.lineno
        body_start = getattr(inner[0], "lineno", node.lineno) if inner else end + 1
        last = max(node.lineno, body_start - 1)
        governed = last if isinstance(node, ast.FunctionDef) else end
        yield Statement(ast.unparse(heading), node.lineno, last, governed)
    for child in inner:
        yield from _flatten(child)
