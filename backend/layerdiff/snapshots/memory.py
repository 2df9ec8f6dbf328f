"""A snapshot of files that are already in memory."""

import hashlib
from collections.abc import Mapping

from layerdiff.errors import UnreadableFile
from layerdiff.graph.records import Note


def blob_id(content: bytes) -> str:
    """The id that git would give this content."""
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


class MemorySnapshot:
    def __init__(self, contents: Mapping[str, bytes], label: str = "MEMORY") -> None:
        self.label = label
        self.files = {path: blob_id(content) for path, content in contents.items()}
        self.notes: list[Note] = []
        self._contents = dict(contents)

    def read(self, path: str) -> bytes:
        if path not in self._contents:
            raise UnreadableFile(path, "no such file")
        return self._contents[path]
