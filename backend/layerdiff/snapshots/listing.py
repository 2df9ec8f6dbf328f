"""Collects the files of a snapshot, by the same rules for git objects and for the disk."""

import itertools
import os
import posixpath
import stat
from functools import cache

from layerdiff.graph.records import Note
from layerdiff.snapshots import limits
from layerdiff.snapshots.inventory import Inventory, ListedSnapshot
from layerdiff.snapshots.memory import blob_id
from layerdiff.snapshots.refusals import LimitExceeded

SUFFIXES = (".py", ".yaml", ".yml", ".json", ".toml")

_IRREGULAR = "not read: not a regular file"
_REMEDY = "have git ignore data and generated files, or keep them in another folder"
_LONGEST_CHAIN = 40
"""Of symbolic links, as on Linux."""
_UNREAD = itertools.count()
"""Parsed files are shared by id, so no two unread ones may have the same."""


class Listing:
    """A snapshot under construction."""

    def __init__(self) -> None:
        self._files: dict[str, str] = {}
        self._links: dict[str, str] = {}
        self._notes: list[Note] = []
        self._on_disk: dict[str, str] = {}
        self._contents: dict[str, bytes] = {}
        self._unreadable: dict[str, str] = {}
        self._disk_bytes = 0
        self._entries = 0

    def add(self, path: str, identity: str) -> None:
        if _printable(path) == path:
            self._files[path] = identity
            self._check_count()
        else:
            self.note(path, "not read: its name is not valid UTF-8")

    def add_link(self, path: str, target: str) -> None:
        self._links[path] = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
        self._check_count()

    def add_from_disk(self, path: str, file: str) -> None:
        """`finish` reads it, so that a listing past a limit is refused before any reading."""
        try:
            status = os.lstat(file)
            if stat.S_ISLNK(status.st_mode):
                self.add_link(path, os.readlink(file))
            elif self._is_worth_reading(path, status):
                self._on_disk[path] = file
                self._check_count()
                self._disk_bytes += status.st_size
        except OSError as error:
            self._report(path, error)
        if self._disk_bytes > limits.MAX_DISK_BYTES:
            most = limits.MAX_DISK_BYTES // limits.MEGABYTE
            raise LimitExceeded(
                f"the files to read from disk pass the limit of {most} MB: {_REMEDY}"
            )

    def count_entries(self, number: int) -> None:
        """Called with the size of each folder, before it is searched."""
        self._entries += number
        if self._entries > limits.MAX_ENTRIES:
            raise LimitExceeded(
                f"the sources pass the limit of {limits.MAX_ENTRIES:,} files and folders"
            )

    def note(self, path: str, message: str) -> None:
        self._notes.append(Note(_printable(path), 1, message))

    def finish(self, label: str) -> Inventory:
        """Reads the files on disk now, so that a later edit cannot reach the snapshot."""
        while self._on_disk:
            self._read(*self._on_disk.popitem())
        # Links are followed inside the listing and never on the disk, so none can lead out of it.
        ends = {path: self._follow(path) for path in self._links}
        self._links.clear()
        for path, target in ends.items():
            if target in self._files and target not in ends:
                self.add(path, self._files[target])
            else:
                self.note(path, "not read: a symbolic link to something outside these sources")
        return Inventory(
            label,
            files=dict(sorted(self._files.items())),
            notes=sorted(self._notes),
            links={path: target for path, target in ends.items() if path in self._files},
            contents=self._contents,
            unreadable=self._unreadable,
        )

    def finish_unread(self, label: str) -> ListedSnapshot:
        """Reads each file on disk when it is first asked for. The ids are then no blob ids."""
        waiting, self._on_disk = self._on_disk, {}
        files = {}
        for path, file in waiting.items():
            identity = f"unread {next(_UNREAD)}"
            files[identity] = file
            self.add(path, identity)

        @cache
        def read(path: str, identity: str) -> bytes:
            listing = Listing()
            listing.add_from_disk(path, files[identity])
            return ListedSnapshot(listing.finish(label)).read(path)

        return ListedSnapshot(self.finish(label), read)

    def _follow(self, path: str) -> str:
        for _ in range(_LONGEST_CHAIN):
            path = self._links.get(path, path)
        return path

    def _read(self, path: str, file: str) -> None:
        # It may have become a pipe or a link since it was listed.
        def opener(name: str, flags: int) -> int:
            return os.open(name, flags | os.O_NONBLOCK | os.O_NOFOLLOW)

        try:
            with open(file, "rb", opener=opener) as stream:
                if self._is_worth_reading(path, os.fstat(stream.fileno())):
                    content = stream.read()
                    identity = blob_id(content)
                    self._contents[identity] = content
                    self.add(path, identity)
        except OSError as error:
            self._report(path, error)

    def _is_worth_reading(self, path: str, status: os.stat_result) -> bool:
        """If it is not, the listing says why."""
        if not stat.S_ISREG(status.st_mode):
            self.note(path, _IRREGULAR)
            return False
        if status.st_size > limits.MAX_FILE_BYTES:
            # Hashing a data set takes minutes, and its id only has to change when it does.
            self._add_unreadable(path, limits.TOO_LARGE, f"{status.st_size} {status.st_mtime_ns}")
            return False
        return True

    def _report(self, path: str, error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):  # Deleted since it was listed.
            self._add_unreadable(path, f"cannot be read: {error.strerror}", str(error.errno))

    def _add_unreadable(self, path: str, reason: str, version: str) -> None:
        identity = blob_id(f"\0{version}".encode())
        self._unreadable[identity] = reason
        self.add(path, identity)

    def _check_count(self) -> None:
        if len(self._files) + len(self._links) + len(self._on_disk) > limits.MAX_FILES:
            raise LimitExceeded(
                f"the sources pass the limit of {limits.MAX_FILES:,} Python and configuration "
                f"files: {_REMEDY}"
            )


def _printable(path: str) -> str:
    return path if path.isascii() else path.encode(errors="replace").decode()
