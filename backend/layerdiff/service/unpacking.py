"""Writes a request's sources to a folder, and nowhere else."""

import posixpath
from pathlib import Path

from layerdiff.errors import BadArgument
from layerdiff.export.phrases import clip
from layerdiff.snapshots.commits import MAX_COMMIT_BYTES, CommitFiles
from layerdiff.snapshots.limits import MAX_FILES, MEGABYTE

_DEPTH = 64


def unpack(sources: CommitFiles, root: Path) -> None:
    """The folder must be empty."""
    if sum(map(len, sources.files.values())) > MAX_COMMIT_BYTES:
        raise BadArgument(f"the sources pass the limit of {MAX_COMMIT_BYTES // MEGABYTE} MB")
    # Every folder is made before any link, so no path leads through one.
    path = ""
    try:
        for path in _folders([*sources.files, *sources.links]):
            (root / path).mkdir()
        for path, content in sources.files.items():
            (root / path).write_bytes(content)
        # Only the sandbox follows them, where they cannot lead to anything more than a path can.
        for path, target in sources.links.items():
            (root / path).symlink_to(target)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise BadArgument(f"cannot unpack {clip(path, 200)!r}: {cause}") from None


def _folders(paths: list[str]) -> list[str]:
    """Each after the one that holds it."""
    folders: set[str] = set()
    for path in paths:
        parts = path.split("/", _DEPTH)
        if len(parts) > _DEPTH or not {"", ".", ".."}.isdisjoint(parts):
            raise BadArgument(
                f"{clip(path, 200)!r} is not a plain relative path of at most {_DEPTH} parts"
            )
        while (path := posixpath.dirname(path)) and path not in folders:
            folders.add(path)
        if max(len(folders), len(paths)) > MAX_FILES:
            raise BadArgument(f"the sources pass the limit of {MAX_FILES:,} files or folders")
    return sorted(folders)
