"""The file that a backup is: gzipped JSON lines, which fit either database.

A `Heading` comes first. Each `Part` is followed by its rows, as arrays, parents before children.
Gzip's checksum tells a damaged file, and its trailer one that was cut short.
"""

import gzip
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, BinaryIO, Literal, TypeVar

import msgspec

from layerdiff.errors import Refusal

FORMAT = 1
"""Of the lines. The tables in them have the format that `Heading.revision` names."""

_MOST_HEADING_BYTES = 4096

Line = TypeVar("Line")


class BadBackup(Refusal):
    code = "BAD_BACKUP"


class _Mark(msgspec.Struct):
    """What every later format must keep."""

    layerdiff_backup: int


class Heading(_Mark, kw_only=True):
    layerdiff_backup: int = FORMAT
    revision: str
    """The store's last migration."""
    created_at: datetime


class Part(msgspec.Struct):
    table: str
    columns: list[str]
    rows: int


_NEXT: Any = Part | Literal["end"]


class Writer:
    def __init__(self, stream: BinaryIO, heading: Heading) -> None:
        # The bulk is compressed already, so that a higher level would only cost time.
        self._lines = gzip.GzipFile("", "wb", 1, stream, mtime=0)
        self._write(heading)

    def write(self, part: Part, rows: Iterable[Sequence[object]]) -> None:
        self._write(part)
        for row in rows:
            self._write(tuple(row))

    def finish(self) -> None:
        self._write("end")
        self._lines.close()

    def _write(self, line: object) -> None:
        self._lines.write(msgspec.json.encode(line) + b"\n")


class Reader:
    def __init__(self, stream: BinaryIO) -> None:
        self._lines = gzip.GzipFile(fileobj=stream, mode="rb")
        try:
            line = self._lines.readline(_MOST_HEADING_BYTES)
            version = msgspec.json.decode(line, type=_Mark).layerdiff_backup
        except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError):
            raise BadBackup("this is not a backup that `layerdiff backup` wrote") from None
        if version != FORMAT:
            raise BadBackup(f"the backup has format {version}, which needs a newer Layerdiff")
        with _undamaged():
            self.heading = msgspec.json.decode(line, type=Heading)

    def parts(self) -> Iterator[Part]:
        """Read each one's rows before the next. The file is sound only once this has ended."""
        while isinstance(part := self.read(_NEXT), Part):
            yield part
        with _undamaged():
            if self._lines.read(1):
                raise ValueError("more follows its end")

    def read(self, kind: type[Line]) -> Line:
        with _undamaged():
            if not (line := self._lines.readline()):
                raise EOFError
            return msgspec.json.decode(line, type=kind)


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise BadBackup("the backup is cut short") from None
    except (gzip.BadGzipFile, zlib.error, ValueError, RecursionError) as error:
        raise BadBackup(f"the backup is damaged: {error}") from None
