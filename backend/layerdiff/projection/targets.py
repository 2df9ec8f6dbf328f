"""The string that names what to draw: `file:Class`, or `file:call(...)`."""

import ast
import difflib
import posixpath

import msgspec

from layerdiff.errors import UnknownTarget, UnreadableFile
from layerdiff.source.codebase import Codebase, Unreadable
from layerdiff.source.discovery import is_model
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.syntax import walk


class Target(msgspec.Struct, frozen=True):
    path: str
    expression: ast.Name | ast.Call

    @classmethod
    def parse(cls, text: str) -> "Target":
        stem, separator, source = text.partition(".py:")
        try:
            expression = ast.parse(source.strip(), mode="eval").body if separator else None
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            expression = None
        if not isinstance(expression, ast.Name | ast.Call):
            raise UnknownTarget(
                f"{text!r} is not a target: write FILE.py:Class, or FILE.py:call(arguments)"
            )
        return cls(posixpath.normpath(f"{stem}.py"), expression)

    def __str__(self) -> str:
        return f"{self.path}:{ast.unparse(self.expression)}"

    @property
    def is_configured(self) -> bool:
        return isinstance(self.expression, ast.Call)

    @property
    def name(self) -> str:
        called: ast.expr = self.expression
        while isinstance(called, ast.Call | ast.Attribute | ast.Subscript):
            called = called.func if isinstance(called, ast.Call) else called.value
        return called.id if isinstance(called, ast.Name) else ""

    @property
    def names(self) -> list[str]:
        """Every global that it mentions."""
        return [node.id for node in walk(self.expression) if isinstance(node, ast.Name)]

    def file(self, codebase: Codebase) -> SourceFile:
        if self.path not in codebase.paths:
            raise UnknownTarget(f"there is no file {self.path}")
        file = codebase.load(self.path)
        if isinstance(file, Unreadable):
            raise UnreadableFile(file.note.file, file.note.message, file.note.line)
        return file

    def definition(self, codebase: Codebase) -> Definition:
        file = self.file(codebase)
        for meaning in codebase.lookup(file, self.name):
            if isinstance(meaning, Unreadable):
                raise UnreadableFile(meaning.note.file, meaning.note.message, meaning.note.line)
            if isinstance(meaning, Definition):
                if self.is_configured or is_model(codebase, meaning):
                    return meaning
                hint = "" if meaning.classes else f"; to draw what it builds, write {self}()"
                raise UnknownTarget(f"{self} is not a torch module class{hint}")
        models = [name for name, item in file.definitions.items() if is_model(codebase, item)]
        closest = difflib.get_close_matches(self.name, models, n=3, cutoff=0.5) or models[:5]
        more = f" and {len(models) - len(closest)} more" if len(models) > len(closest) else ""
        hint = f"; it has {', '.join(closest)}{more}" if closest else ""
        raise UnknownTarget(f"{self.path} has no model named {self.name}{hint}")
