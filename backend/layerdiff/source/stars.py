"""Whether a star import takes a name from a file, where the file alone does not say."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from layerdiff.graph.records import Note
from layerdiff.source import shared
from layerdiff.source.exports import EXPORT_LIST, decorations, may_extend_exports
from layerdiff.source.files import Definition, SourceFile

if TYPE_CHECKING:
    from layerdiff.source.codebase import Codebase


class Stars:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._texts: dict[tuple[str, bool], bytes | None] = {}
        self._enlisted: dict[SourceFile, set[str]] = {}

    def may_offer(self, path: str, name: str, runs: bool) -> bool:
        """A look at the bytes, as a package may star thousands of files, if only for checkers."""
        if (path, runs) not in self._texts:
            codebase = self._codebase
            codebase.searched.add(path)
            self._texts[path, runs] = shared.export_text(
                codebase.paths[path], lambda: codebase.content(path), with_decorated=runs
            )
        text = self._texts[path, runs]
        return text is None or not name.isascii() or name.encode() in text

    def offers(self, file: SourceFile, name: str) -> bool | None:
        """None if code decides, as another file's decorator does that adds to `__all__`."""
        said = file.offers(name)
        if name not in file.definitions or name in file.deleted or name in (file.exports or ()):
            return said
        if file.exports is not None:
            return None if name in self._enlisted_in(file) else False
        return None if said and self._enlisted_in(file) else said

    def doubt(self, source: SourceFile, name: str, importer: SourceFile) -> Note:
        decider = f"del {name}" if name in source.deleted else EXPORT_LIST
        # By its bytes, as a skeleton has other lines.
        starts = re.compile(rb"\s*%b\b" % decider.split()[0].encode()).match
        lines = enumerate(self._codebase.content(source.path).splitlines(), 1)
        line = next((number for number, text in lines if starts(text)), 1)
        why = f"only running `{decider}` tells which {name} the star import of {importer.path} gets"
        return Note(source.path, line, why)

    def _enlisted_in(self, file: SourceFile) -> set[str]:
        if file not in self._enlisted:
            codebase = self._codebase
            self._enlisted[file] = set()  # The decorator may itself come by a star import.
            found = decorations(codebase.content(file.path))
            exporters = {
                decorator
                for decorator in {decorator for decorator, _ in found}
                for meaning, _ in codebase.resolve(file, tuple(decorator.decode().split(".")))
                if isinstance(meaning, Definition) and meaning.file is not file
                if may_extend_exports(codebase.content(meaning.file.path))
            }
            self._enlisted[file] = {name.decode() for each, name in found if each in exporters}
        return self._enlisted[file]
