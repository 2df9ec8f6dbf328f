"""A codebase for questions about the whole repository: who is a model, and who refers to whom.

It holds skeletons in place of files. They are cached by blob, so a file is parsed in full once,
and thousands of them fit in memory.
"""

import ast
import sys
from collections.abc import Callable, Collection
from contextlib import suppress

import msgspec

from layerdiff.graph.records import Span
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source import shared
from layerdiff.source.codebase import Codebase
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.parsing import parse_source
from layerdiff.source.skeleton import skeleton_of
from layerdiff.source.sketches import Sketch

Indexing = Callable[[str], None]
"""Gets the path of each file that is not in the cache, before it is parsed."""

_VERSION = f"skeleton-6-{sys.version_info.minor}"
"""Part of every key. Raise it when `skeleton.py` or `sketches.py` gives other results."""
_WORTH_CACHING = 4096
_KEPT_BYTES = 400_000
_FEWEST_FILES = 20
"""A smaller repository is parsed in about the time that opening the cache takes."""


class _Entry(msgspec.Struct, array_like=True):
    skeleton: str
    spans: dict[str, tuple[int, int, int, int]]
    sketches: dict[str, Sketch]


class Skeleton(SourceFile):
    def __init__(self, path: str, entry: _Entry) -> None:
        super().__init__(path, ast.parse(entry.skeleton), entry.skeleton.split("\n"))
        self._entry = entry

    def definition_span(self, definition: Definition) -> Span:
        return Span(self.path, *self._entry.spans[definition.name])

    def sketch(self, definition: Definition) -> Sketch | None:
        return self._entry.sketches.get(definition.name)


class Index(Codebase):
    """`exact` are the files to keep whole, because their statements will be compared."""

    def __init__(
        self, snapshot: Snapshot, exact: Collection[str] = (), indexing: Indexing | None = None
    ) -> None:
        super().__init__(snapshot)
        self._indexing = indexing
        self._exact = exact
        self._parsed_bytes = 0
        self._kept: list[SourceFile] = []
        """A review first indexes what the edited files import, and will need those whole."""

    def _identity(self, path: str) -> str:
        return super()._identity(path) + ("" if path in self._exact else " skeleton")

    def _parse(self, path: str) -> SourceFile:
        if path in self._exact:
            return super()._parse(path)
        content = self.snapshot.read(path)
        if len(content) < _WORTH_CACHING or len(self.paths) < _FEWEST_FILES:
            return Skeleton(path, self._entry(path, content))
        from layerdiff.source import cache  # Small reviews never pay for opening it.

        key = f"{_VERSION} {self.paths[path]}"
        if stored := cache.read(key):
            with suppress(msgspec.DecodeError, SyntaxError):  # A damaged entry is made again.
                return Skeleton(path, msgspec.json.decode(stored, type=_Entry))
        if self._indexing:
            self._indexing(path)
        entry = self._entry(path, content)
        cache.write(key, msgspec.json.encode(entry).decode())
        return Skeleton(path, entry)

    def _entry(self, path: str, content: bytes) -> _Entry:
        identity = path, self.paths[path]
        whole = shared.parsed(identity, lambda: SourceFile(path, *parse_source(path, content)))
        self._parsed_bytes += len(content)
        if self._exact and self._parsed_bytes <= _KEPT_BYTES:
            self._kept.append(whole)
        return _entry_of(whole)


def _entry_of(file: SourceFile) -> _Entry:
    defined = {
        name: item for name, item in file.definitions.items() if item.classes or item.function
    }
    spans = {name: file.definition_span(item) for name, item in defined.items()}
    return _Entry(
        skeleton_of(file),
        {name: (s.line, s.column, s.end_line, s.end_column) for name, s in spans.items()},
        {name: sketch for name, item in defined.items() if (sketch := file.sketch(item))},
    )
