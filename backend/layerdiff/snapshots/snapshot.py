"""What the engine needs from a source of files."""

from collections.abc import Mapping
from typing import Protocol

from layerdiff.graph.records import Note


class Snapshot(Protocol):
    """The Python and configuration files of one revision. It never changes once it is read."""

    @property
    def label(self) -> str:
        """A full commit id, or a word such as `WORKTREE`."""

    @property
    def files(self) -> Mapping[str, str]:
        """Each file's path, relative and with forward slashes, and its git blob id."""

    @property
    def notes(self) -> list[Note]:
        """What was left out, and why."""

    def read(self, path: str) -> bytes:
        """The file's bytes. Raises `UnreadableFile`."""
