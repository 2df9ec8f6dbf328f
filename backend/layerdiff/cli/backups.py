"""Copies a portal's store into a file, and back. They import the store only when they run."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

from cyclopts import Parameter

from layerdiff.cli.portal_options import Data, Database
from layerdiff.errors import Refusal
from layerdiff.export.phrases import count, inert

if TYPE_CHECKING:
    from layerdiff.portal.settings import Settings

File = Annotated[str, Parameter(allow_leading_hyphen=True)]

_PIPE = "-"
_NOUNS = {
    "projects": "project",
    "users": "account",
    "live_graphs": "live graph",
    "captures": "capture",
    "shares": "share link",
}


def backup(file: File, /, *, data: Data = None, database_url: Database = None) -> None:
    """Write a portal's store to a file. The portal may be running.

    Parameters
    ----------
    file
        The backup to write, or - for standard output. It restores into SQLite or PostgreSQL.
    """
    from layerdiff.portal.settings import read_settings
    from layerdiff.store.backups import write_backup

    settings = read_settings(data=data, database_url=database_url)
    settings.require_store()
    if file == _PIPE and sys.stdout.isatty():
        raise Refusal("a backup is not text; name a file, or redirect the output")
    try:
        with nullcontext(sys.stdout.buffer) if file == _PIPE else _replacing(Path(file)) as stream:
            counts = write_backup(settings.store_address, stream)
            stream.flush()
    except OSError as error:
        raise Refusal(f"cannot write {file}: {error.strerror}") from error
    _tell(f"Backed up {_summary(counts)}.")
    _tell(f"The secret key is not in the backup. Keep {_home_of_key(settings)} too, apart from it.")


def restore(file: File, /, *, data: Data = None, database_url: Database = None) -> None:
    """Fill an empty store from a backup.

    Parameters
    ----------
    file
        What `layerdiff backup` wrote, or - for standard input.
    """
    from layerdiff.portal.settings import read_settings
    from layerdiff.store.backup_files import Reader
    from layerdiff.store.backups import restore_backup

    settings = read_settings(data=data, database_url=database_url)
    try:
        with nullcontext(sys.stdin.buffer) if file == _PIPE else open(file, "rb") as stream:
            reader = Reader(stream)
            if settings.database_url is None:
                settings.data.mkdir(0o700, parents=True, exist_ok=True)
            counts = restore_backup(settings.store_address, reader)
    except OSError as error:
        raise Refusal(f"cannot use {error.filename or file}: {error.strerror}") from error
    _tell(f"Restored {_summary(counts)}, as of {reader.heading.created_at:%Y-%m-%d %H:%M %Z}.")
    if not _has_its_key(settings):
        _tell(
            "The backup's secret key is not here. Before you start the portal, set "
            f"LAYERDIFF_SECRET_KEY to it, or copy its file to {settings.key_file}. Without it, "
            "forge tokens and webhook secrets must be entered again, and share links sent again."
        )


@contextmanager
def _replacing(file: Path) -> Iterator[BinaryIO]:
    """The last backup stays until the next is whole. Only its owner can read it."""
    import tempfile

    if file.exists() and not _is_backup(file):
        raise Refusal(f"{file} exists and is no backup, so it is not replaced")
    file = file.resolve()
    descriptor, draft = tempfile.mkstemp(".partial", f".{file.name}.", file.parent)
    try:
        with open(descriptor, "wb") as stream:
            yield stream
            os.fsync(descriptor)
        os.replace(draft, file)
    finally:
        Path(draft).unlink(missing_ok=True)


def _is_backup(file: Path) -> bool:
    from layerdiff.store.backup_files import BadBackup, Reader

    if not file.is_file():
        return False
    with file.open("rb") as stream:
        try:
            return file.stat().st_size == 0 or bool(Reader(stream))
        except BadBackup:
            return False


def _has_its_key(settings: "Settings") -> bool:
    """It makes no key, which would then stand in the way of the right one."""
    from layerdiff.store.database import Store
    from layerdiff.store.keys import Keys

    try:
        keys = Keys(settings.secret_key) if settings.secret_key else Keys.read(settings.key_file)
    except (OSError, Refusal):
        return False
    with closing(Store(settings.store_address)) as store, store.begin() as session:
        return keys.is_enrolled(session)


def _home_of_key(settings: "Settings") -> str:
    if settings.secret_key or not settings.key_file.exists():
        return "the portal's LAYERDIFF_SECRET_KEY"
    return str(settings.key_file)


def _summary(counts: Mapping[str, int]) -> str:
    return ", ".join(count(counts.get(table, 0), noun) for table, noun in _NOUNS.items())


def _tell(text: str) -> None:
    """Standard output may be the backup."""
    print(inert(text), file=sys.stderr)
