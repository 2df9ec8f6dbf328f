"""Which files hold a word. For a large repository the answer comes from the cache, unread."""

import hashlib
import zlib
from array import array
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

import msgspec

from layerdiff.source.codebase import Codebase
from layerdiff.source.scanning import looked_into, usable_words

_VERSION = "words-4"
_WORTH_CACHING = 500
"""Files. Fewer are read sooner than the cache is opened and written."""
_GROUPS = 128
"""Files are cached in groups, so that few entries are read and an edit outdates just one."""
_FEW_WORDS = 24
"""Past this many, going through a file's checksums once is cheaper than a search for each."""
_INSIDE = "in "
_OTHER_SCRIPT = b"\xff"
"""Stands for every word outside ASCII, whose bytes depend on the file's encoding."""


class Vocabulary:
    """Holds a checksum of each word of each file, so it may err, and only towards yes."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def holders(self, words: Collection[str]) -> list[str]:
        """The files that may hold any of the words, in the codebase's order."""
        if not words:
            return []
        wanted = {zlib.crc32(word.encode() if word.isascii() else _OTHER_SCRIPT) for word in words}
        files = self._checksums.items()
        if len(wanted) > _FEW_WORDS:
            return [path for path, held in files if not wanted.isdisjoint(array("I", held))]
        needles = [array("I", [checksum]).tobytes() for checksum in wanted]
        return [path for path, held in files if any(map(held.__contains__, needles))]

    def lookers(self, modules: Collection[str]) -> list[str]:
        """The files that may pick a member of one of these modules by a computed name."""
        return self.holders([_INSIDE + module for module in modules])

    def prepare(self) -> None:
        """Fills the cache, where it is used."""
        if len(self._codebase.paths) >= _WORTH_CACHING:
            _ = self._checksums

    @cached_property
    def _checksums(self) -> dict[str, bytes]:
        paths = self._codebase.paths
        if len(paths) < _WORTH_CACHING:
            return {path: self._read(path) for path in paths}
        self._codebase.searched.update(paths)
        groups: dict[int, list[str]] = {}
        for path in paths:
            groups.setdefault(zlib.crc32(path.encode()) % _GROUPS, []).append(path)
        found: dict[str, bytes] = {}
        for group in groups.values():
            found.update(zip(group, self._cached(group), strict=True))
        return {path: found[path] for path in paths}

    def _cached(self, group: list[str]) -> list[bytes]:
        from layerdiff.source import cache  # Small reviews never pay for opening it.

        blobs = " ".join(self._codebase.paths[path] for path in group)
        key = f"{_VERSION} {hashlib.sha256(blobs.encode()).hexdigest()}"
        if stored := cache.read(key):
            with suppress(msgspec.DecodeError):  # A damaged entry is made again.
                checksums = msgspec.json.decode(stored, type=list[bytes])
                if len(checksums) == len(group) and not any(len(held) % 4 for held in checksums):
                    return checksums
        checksums = [self._read(path) for path in group]
        cache.write(key, msgspec.json.encode(checksums).decode())
        return checksums

    def _read(self, path: str) -> bytes:
        content = self._codebase.content(path)
        words = usable_words(content) | (set() if content.isascii() else {_OTHER_SCRIPT})
        words.update(_INSIDE.encode() + module for module in looked_into(content))
        return array("I", map(zlib.crc32, words)).tobytes()
