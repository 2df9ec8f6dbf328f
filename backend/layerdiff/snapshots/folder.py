"""The files under a folder that git knows nothing of."""

import os
from pathlib import Path

from layerdiff.errors import NotARepository
from layerdiff.snapshots.inventory import ListedSnapshot
from layerdiff.snapshots.listing import SUFFIXES, Listing
from layerdiff.snapshots.snapshot import Snapshot

FOLDER = "FOLDER"
_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})
_PACKAGES = "node_modules"


def require_folder(path: Path) -> Path:
    """The folder's real path."""
    if not os.path.isdir(path):
        problem = "is not a folder" if os.path.exists(path) else "does not exist"
        raise NotARepository(f"{path} {problem}")
    return path.resolve()


def holds_dependencies(folder: Path) -> bool:
    """Whether it is a virtual or conda environment, or npm's packages."""
    return folder.name == _PACKAGES or any(os.path.exists(folder / name) for name in _MARKERS)


def read_folder(folder: Path, *, on_demand: bool = False) -> Snapshot:
    """`on_demand` suits one question about one model, which opens a few files of thousands."""
    root = os.path.join(require_folder(folder), "")
    listing = Listing()

    def report(error: OSError) -> None:
        listing.note(error.filename.removeprefix(root) or ".", f"not read: {error.strerror}")

    for current, folders, names in os.walk(root, onerror=report):
        if current != root and not _MARKERS.isdisjoint((*folders, *names)):
            folders.clear()
            continue
        listing.count_entries(len(folders) + len(names))
        folders[:] = [name for name in folders if not name.startswith(".") and name != _PACKAGES]
        prefix = os.path.join(current, "")
        for name in names:
            if name.endswith(SUFFIXES):
                listing.add_from_disk(prefix.removeprefix(root) + name, prefix + name)
    return listing.finish_unread(FOLDER) if on_demand else ListedSnapshot(listing.finish(FOLDER))
