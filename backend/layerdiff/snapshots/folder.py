"""The files under a folder that git knows nothing of."""

import os
from pathlib import Path

from layerdiff.errors import NotARepository
from layerdiff.snapshots.inventory import ListedSnapshot
from layerdiff.snapshots.listing import SUFFIXES, Listing
from layerdiff.snapshots.snapshot import Snapshot

FOLDER = "FOLDER"


def require_folder(path: Path) -> Path:
    """The folder's real path."""
    if not os.path.isdir(path):
        problem = "is not a folder" if os.path.exists(path) else "does not exist"
        raise NotARepository(f"{path} {problem}")
    return path.resolve()


def holds_dependencies(folder: Path) -> bool:
    """Whether it is a virtual or conda environment, or npm's packages."""
    markers = ("pyvenv.cfg", "conda-meta")
    return folder.name == "node_modules" or any(os.path.exists(folder / name) for name in markers)


def read_folder(folder: Path) -> Snapshot:
    root = require_folder(folder)
    listing = Listing()

    def report(error: OSError) -> None:
        path = Path(error.filename).relative_to(root).as_posix()
        listing.note(path, f"not read: {error.strerror}")

    for current, folders, names in os.walk(root, onerror=report):
        listing.count_entries(len(folders) + len(names))
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and not holds_dependencies(Path(current, name))
        ]
        for name in names:
            if name.endswith(SUFFIXES):
                file = Path(current, name)
                listing.add_from_disk(file.relative_to(root).as_posix(), file)
    return ListedSnapshot(listing.finish(FOLDER))
