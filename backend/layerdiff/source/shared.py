"""What the codebases of one process share in memory, as it depends only on a file's content."""

import re
from collections.abc import Callable
from weakref import WeakValueDictionary

from cachetools import LRUCache

from layerdiff.snapshots.limits import MEGABYTE
from layerdiff.source.exports import decorations
from layerdiff.source.files import SourceFile

_LITERAL_ALL = re.compile(rb"""^__all__ = \[(?:\s|,|"\w+"|'\w+')*+\]\s*$""", re.MULTILINE)
_BYTES_PER_FILE = 1024

# The two sides of a review share every file that they agree on, for as long as either lives.
_parsed: WeakValueDictionary[tuple[str, str], SourceFile] = WeakValueDictionary()
_recent: LRUCache[SourceFile, int] = LRUCache(0, getsizeof=int)
_listed_exports: LRUCache[tuple[str, bool], bytes] = LRUCache(4 * MEGABYTE, getsizeof=len)


def keep_recent_files(source_bytes: int) -> None:
    """For a process that answers many questions: parsed files now outlive their codebases."""
    global _recent
    _recent = LRUCache(source_bytes, getsizeof=int)


def parsed(identity: tuple[str, str], parse: Callable[[], SourceFile]) -> SourceFile:
    file = _parsed[identity] = _parsed.get(identity) or parse()
    size = _BYTES_PER_FILE + sum(map(len, file.lines))
    if size <= _recent.maxsize:
        _recent[file] = size
    return file


def export_text(blob: str, read: Callable[[], bytes], with_decorated: bool) -> bytes | None:
    """Bytes that hold every name that a file exports. None if it may export any."""
    if known := _listed_exports.get((blob, with_decorated)):
        return known
    content = read()
    start = content.find(b"__all__")
    is_alone = start >= 0 and content.rfind(b"__all__") == start
    listed = _LITERAL_ALL.match(content, start) if is_alone else None
    if not listed:
        return None if not content or b"import *" in content else content
    decorated = (name for _, name in decorations(content)) if with_decorated else ()
    text = b" ".join((listed[0], *decorated))
    if len(text) <= _listed_exports.maxsize:
        _listed_exports[blob, with_decorated] = text
    return text
