"""Collects the files of a snapshot, by the same rules for git objects and for the disk."""

import posixpath
import stat
from collections.abc import Callable
from pathlib import Path

from layerdiff.errors import UnreadableFile
from layerdiff.graph.records import Note
from layerdiff.snapshots.memory import blob_id

SUFFIXES = (".py", ".yaml", ".yml", ".json", ".toml")

MAX_FILE_BYTES = 8 * 1024 * 1024
"""Far above any model file written by hand, and parsed in seconds."""

TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES // 1024**2} MB"

Reader = Callable[[], bytes]
"""Gives the same bytes, or raises the same refusal, every time."""


class ListedSnapshot:
    def __init__(
        self, label: str, entries: dict[str, tuple[str, Reader]], notes: list[Note]
    ) -> None:
        self.label = label
        self.files = {path: entries[path][0] for path in sorted(entries)}
        self.notes = sorted(notes)
        self._entries = entries

    def read(self, path: str) -> bytes:
        if path not in self._entries:
            raise UnreadableFile(path, "no such file")
        return self._entries[path][1]()


class Listing:
    """A snapshot under construction."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[str, Reader]] = {}
        self._links: dict[str, str] = {}
        self._notes: list[Note] = []

    def add(self, path: str, identity: str, reader: Reader) -> None:
        if _printable(path) == path:
            self._entries[path] = (identity, reader)
        else:
            self.note(path, "not read: its name is not valid UTF-8")

    def add_link(self, path: str, target: str) -> None:
        self._links[path] = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))

    def add_from_disk(self, path: str, file: Path) -> None:
        """Read the file now, so that a later edit cannot reach the snapshot."""
        try:
            status = file.lstat()
            if stat.S_ISLNK(status.st_mode):
                self.add_link(path, file.readlink().as_posix())
            elif not stat.S_ISREG(status.st_mode):
                self.note(path, "not read: not a regular file")
            elif status.st_size > MAX_FILE_BYTES:
                # Hashing a data set takes minutes, and its id only has to change when it does.
                self._add_unreadable(path, TOO_LARGE, f"{status.st_size} {status.st_mtime_ns}")
            else:
                content = file.read_bytes()
                self.add(path, blob_id(content), lambda: content)
        except FileNotFoundError:
            pass  # Deleted since it was listed.
        except OSError as error:
            self._add_unreadable(path, f"cannot be read: {error.strerror}", str(error.errno))

    def note(self, path: str, message: str) -> None:
        self._notes.append(Note(_printable(path), 1, message))

    def finish(self, label: str) -> ListedSnapshot:
        # Links are followed inside the listing and never on the disk, so none can lead out of it.
        for path, target in self._links.items():
            visited = {path}
            while target in self._links and target not in visited:
                visited.add(target)
                target = self._links[target]
            if target in self._entries:
                self.add(path, *self._entries[target])
            else:
                self.note(path, "not read: a symbolic link to something outside these sources")
        return ListedSnapshot(label, self._entries, self._notes)

    def _add_unreadable(self, path: str, reason: str, version: str) -> None:
        def refuse() -> bytes:
            raise UnreadableFile(path, reason)

        self.add(path, blob_id(f"\0{version}".encode()), refuse)


def _printable(path: str) -> str:
    return path if path.isascii() else path.encode(errors="replace").decode()
