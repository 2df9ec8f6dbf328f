"""A snapshot as plain data, which can be kept after the disk moves on, or sent to a worker."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec

from layerdiff.errors import UnreadableFile
from layerdiff.graph.records import Note
from layerdiff.snapshots.memory import blob_id


@dataclass(frozen=True)
class Inventory:
    label: str
    files: dict[str, str]
    """Each path, in order, and its blob id."""
    notes: list[Note]
    links: dict[str, str]
    """The files that are symbolic links, and the file that each ends at."""
    contents: dict[str, bytes]
    """By blob id, what git may have no copy of."""
    unreadable: dict[str, str]
    """By blob id, why a file on disk was not read."""

    @cached_property
    def digest(self) -> str:
        """Equal for equal sources, wherever they were read from."""
        return hashlib.sha256(msgspec.json.encode([self.files, self.notes])).hexdigest()

    @property
    def exact(self) -> str:
        """The revision that names these very files."""
        return f"{self.label}@{self.digest}"

    def overlaid(self, contents: Mapping[str, bytes]) -> "Inventory":
        """A copy with these files replaced or added."""
        identities = {path: blob_id(content) for path, content in contents.items()}
        links = {path: target for path, target in self.links.items() if path not in contents}
        files = self.files | identities
        files |= {path: files[target] for path, target in links.items()}
        return replace(
            self,
            files=dict(sorted(files.items())),
            notes=[note for note in self.notes if note.file not in contents],
            links=links,
            contents=self.contents | {identities[path]: contents[path] for path in contents},
        )


class ListedSnapshot:
    def __init__(
        self, inventory: Inventory, read_blob: Callable[[str, str], bytes] | None = None
    ) -> None:
        """`read_blob` takes a path and a blob id, for the files that only git holds."""
        self.label = inventory.label
        self.files = inventory.files
        self.notes = inventory.notes
        self._inventory = inventory
        self._read_blob = read_blob

    def read(self, path: str) -> bytes:
        if path not in self.files:
            raise UnreadableFile(path, "no such file")
        identity = self.files[path]
        if identity in self._inventory.unreadable:
            raise UnreadableFile(path, self._inventory.unreadable[identity])
        if self._read_blob is None or identity in self._inventory.contents:
            return self._inventory.contents[identity]
        return self._read_blob(path, identity)
