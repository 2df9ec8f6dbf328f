"""One parsed Python file: its top-level names, and the places of its syntax."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

from layerdiff.graph.records import Span
from layerdiff.source import aliases, writes
from layerdiff.source.exports import EXPORT_LIST, deletions, listed_names
from layerdiff.source.sketches import Sketch, sketch_of
from layerdiff.source.syntax import (
    ImportNode,
    Located,
    bound_names,
    is_for_type_checkers,
    root_name,
    runs_only_as_script,
    walk_scope,
)

_MAY_TOUCH = frozenset(
    {ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Name, ast.Expr, *writes.CHANGERS}
)


@dataclass(eq=False)
class Definition:
    """Everything at the top of a file that binds or changes one name."""

    file: SourceFile
    name: str
    statements: list[ast.stmt] = field(default_factory=list)
    """In file order. An `if` or `try` is cut down to the parts that concern the name."""
    bindings: list[ast.stmt] = field(default_factory=list)
    """The same statements without the `if` and `try` around them."""

    @cached_property
    def key(self) -> str:
        return f"{self.file.path}:{self.name}"

    @cached_property
    def classes(self) -> list[ast.ClassDef]:
        return [binding for binding in self.bindings if isinstance(binding, ast.ClassDef)]

    @property
    def function(self) -> ast.FunctionDef | None:
        last = self.bindings[-1] if self.bindings else None
        return last if isinstance(last, ast.FunctionDef) else None

    @property
    def is_import(self) -> bool:
        """Whether it only names something else. An `if` that picks among imports does more."""
        if isinstance(self.statements[-1] if self.statements else None, ImportNode):
            return True
        is_picked = len(self.bindings) > 1 and any(isinstance(s, ast.If) for s in self.statements)
        return not is_picked and all(isinstance(binding, ImportNode) for binding in self.bindings)

    @property
    def imports(self) -> list[ImportNode]:
        """The imports that may bind it. A last one that always runs hides all before it."""
        if self.statements and isinstance(last := self.statements[-1], ImportNode):
            return [last]
        return [binding for binding in self.bindings if isinstance(binding, ImportNode)]

    @cached_property
    def run_time_writers(self) -> list[str]:
        """The definitions whose functions rebind or fill it."""
        return self.file.global_writes.writers_of(self.name) if self._is_variable else []

    @property
    def _is_variable(self) -> bool:
        return any(
            isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id == self.name
            for binding in self.bindings
            for node in walk_scope(binding)
        )

    @cached_property
    def is_bound_again(self) -> bool:
        return len(bound_names(self.statements)) + len(self.imports) > 1

    @cached_property
    def fillers(self) -> tuple[list[str], list[ast.stmt]]:
        """For a global that functions write: the definitions involved, and top-level calls."""
        is_value = any(isinstance(item, ast.Assign | ast.AnnAssign) for item in self.bindings)
        writers = self.run_time_writers if is_value else []
        return writes.users_of(self.file.tree, writers) if writers else ([], [])

    @cached_property
    def indirect_changes(self) -> list[ast.stmt]:
        return aliases.indirect_changes(self)

    @property
    def other_statements(self) -> list[ast.stmt]:
        """Those that may change it, though they neither bind it nor name it as what they change."""
        return list(dict.fromkeys((*self.fillers[1], *self.indirect_changes)))


class SourceFile:
    """Depends on nothing but its path and content, so revisions share it."""

    def __init__(self, path: str, tree: ast.Module, lines: list[str]) -> None:
        self.path = path
        self.tree = tree
        self.lines = lines
        self.definitions: dict[str, Definition] = {}
        self.star_imports: list[ast.ImportFrom] = []
        self.originals: dict[ast.stmt, ast.stmt] = {}
        """The whole `if` or `try` that each cut-down one came from."""
        self._sketches: dict[str, Sketch] = {}
        self._spans: WeakKeyDictionary[Located, Span] = WeakKeyDictionary()
        for statement in tree.body:
            for name, part in self._split(statement).items():
                self._definition(name).statements.append(part)

    @cached_property
    def module_name(self) -> str:
        stem = self.path.removesuffix(".py").removesuffix("/__init__").removeprefix("src/")
        return stem.replace("/", ".")

    def span(self, node: Located, last: Located | None = None) -> Span:
        """Remembered, as each round of a loop asks for the same ones."""
        if last:
            return self._measure(node, last)
        return self._spans.get(node) or self._spans.setdefault(node, self._measure(node, node))

    def _measure(self, node: Located, last: Located) -> Span:
        end_line = last.end_lineno or last.lineno
        return Span(
            self.path,
            node.lineno,
            self._column(node.lineno, node.col_offset),
            end_line,
            self._column(end_line, last.end_col_offset or 0),
        )

    @cached_property
    def running_star_imports(self) -> list[ast.ImportFrom]:
        """A lazy package stars hundreds of files, but only for type checkers: they hide no name."""
        unrun = {
            inner
            for statement in self.tree.body
            if isinstance(statement, ast.If) and is_for_type_checkers(statement.test)
            for inner in statement.body
        }
        return [star for star in self.star_imports if star not in unrun]

    def defined_above(self, statement: ast.stmt) -> str:
        """The name of the nearest function or class above a top-level statement."""
        above = (node for node in reversed(self.tree.body) if node.lineno < statement.lineno)
        return next(
            (node.name for node in above if isinstance(node, ast.FunctionDef | ast.ClassDef)), ""
        )

    def definition_span(self, definition: Definition) -> Span:
        """Of a class or a function."""
        return self.span(definition.function or definition.classes[-1])

    def sketch(self, definition: Definition) -> Sketch | None:
        if definition.function and definition.name not in self._sketches:
            self._sketches[definition.name] = sketch_of(definition.function)
        return self._sketches.get(definition.name)

    def heading(self, node: ast.stmt) -> Span:
        """The span of a statement without the block that it opens."""
        node = self.originals.get(node, node)
        body = getattr(node, "body", None)
        if not isinstance(body, list):
            return self.span(node)
        end = max(node.lineno, body[0].lineno - 1)
        while end > node.lineno and self.lines[end - 1].strip()[:1] in ("", "#", "@"):
            end -= 1
        column = self._column(node.lineno, node.col_offset)
        return Span(self.path, node.lineno, column, end, len(self.lines[end - 1].rstrip()))

    @cached_property
    def exports(self) -> frozenset[str] | None:
        """The names of `__all__`, if it has one that is made of literals."""
        if (listing := self.definitions.get(EXPORT_LIST)) is None:
            return None
        is_named_once = sum(EXPORT_LIST in line for line in self.lines) == 1
        is_filled = not is_named_once and listing.run_time_writers
        return None if is_filled else listed_names(listing.statements)

    @cached_property
    def deleted(self) -> dict[str, bool]:
        """The names that may be gone once the file has run, each with whether that is certain."""
        found: dict[str, bool] = {}
        for name, line, is_conditional in deletions(self.tree):
            bindings = self.definitions[name].bindings if name in self.definitions else ()
            if all(binding.lineno <= line for binding in bindings):
                may_return = any(star.lineno > line for star in self.star_imports)
                found[name] = found.get(name) or not (is_conditional or may_return)
        return found

    def offers(self, name: str) -> bool | None:
        """Whether a star import takes a name, should the file have it. None if code decides."""
        if self.exports is not None:
            is_listed: bool | None = name in self.exports
        elif name.startswith("_"):
            is_listed = False
        else:
            is_listed = None if EXPORT_LIST in self.definitions else True
        if is_listed is not False and name in self.deleted:
            return False if self.deleted[name] else None
        return is_listed

    @cached_property
    def handings(self) -> dict[str, list[ast.stmt]]:
        return aliases.handings(self.tree)

    @cached_property
    def global_writes(self) -> writes.GlobalWrites:
        return writes.GlobalWrites(self.tree, self.lines)

    @cached_property
    def attribute_writes(self) -> list[writes.AttributeWrite]:
        return writes.attribute_writes(self.tree)

    def _column(self, line: int, offset: int) -> int:
        text = self.lines[line - 1]
        return (
            min(offset, len(text))
            if text.isascii()
            else len(text.encode()[:offset].decode(errors="ignore"))
        )

    def _definition(self, name: str) -> Definition:
        if name not in self.definitions:
            self.definitions[name] = Definition(self, name)
        return self.definitions[name]

    def _split(self, statement: ast.stmt) -> dict[str, ast.stmt]:
        """The part of a statement that concerns each name."""
        if isinstance(statement, ast.If | ast.Try):
            return self._split_branches(statement)
        parts: dict[str, ast.stmt] = {}
        if isinstance(statement, ImportNode):
            for alias in statement.names:
                if isinstance(statement, ast.ImportFrom) and alias.name == "*":
                    self.star_imports.append(statement)
                    continue
                single = statement
                if len(statement.names) > 1:
                    single = copy.copy(statement)
                    single.names = [alias]
                parts[alias.asname or alias.name.partition(".")[0]] = single
        else:
            parts = dict.fromkeys(self._names_touched(statement), statement)
        for name, part in parts.items():
            self._definition(name).bindings.append(part)
        return parts

    def _names_touched(self, statement: ast.stmt) -> Iterator[str]:
        if isinstance(statement, ast.AnnAssign) and statement.value is None:
            return
        for node in walk_scope(statement):
            if type(node) not in _MAY_TOUCH:
                continue
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                yield node.name
            elif isinstance(node, ast.Name):
                if isinstance(node.ctx, ast.Store):
                    yield node.id
            elif (name := writes.changed_name(node) or self._used_object(node)) in self.definitions:
                # `torch.backends.x = 1` configures a library; it does not redefine `torch`.
                assert name is not None
                if not self.definitions[name].is_import:
                    yield name

    def _used_object(self, node: ast.AST) -> str | None:
        """The `parser` of `parser.add_argument(...)`. A call made for its effect may change it."""
        match node:
            case ast.Expr(ast.Call(ast.Attribute(owner))) if held := self.definitions.get(
                root_name(owner) or ""
            ):
                # Not `classes`, which would remember the bindings so far.
                is_class = any(isinstance(item, ast.ClassDef) for item in held.bindings)
                return None if is_class else held.name
        return None

    def _split_branches(self, statement: ast.If | ast.Try) -> dict[str, ast.stmt]:
        if isinstance(statement, ast.If) and runs_only_as_script(statement.test):
            return {}
        handlers = statement.handlers if isinstance(statement, ast.Try) else []
        fields = ["body", "orelse", *(["finalbody"] if isinstance(statement, ast.Try) else [])]
        blocks = {name: self._split_block(getattr(statement, name)) for name in fields}
        handled = [self._split_block(handler.body) for handler in handlers]
        parts: dict[str, ast.stmt] = {}
        for name in {name: None for block in (*blocks.values(), *handled) for name in block}:
            part = parts[name] = copy.copy(statement)
            self.originals[part] = statement
            for field_name, block in blocks.items():
                setattr(part, field_name, block.get(name, []))
            if isinstance(part, ast.Try):
                part.handlers = [copy.copy(handler) for handler in handlers]
                for handler, block in zip(part.handlers, handled, strict=True):
                    handler.body = block.get(name, [])
        return parts

    def _split_block(self, body: list[ast.stmt]) -> dict[str, list[ast.stmt]]:
        block: dict[str, list[ast.stmt]] = {}
        for statement in body:
            for name, part in self._split(statement).items():
                block.setdefault(name, []).append(part)
        return block
