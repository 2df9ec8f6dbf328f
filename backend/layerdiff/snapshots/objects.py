"""Lists files that live in git's object database, and reads them only when asked."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import pygit2
from pygit2.enums import FileMode

from layerdiff.errors import UnreadableFile
from layerdiff.snapshots.limits import MAX_FILE_BYTES, TOO_LARGE
from layerdiff.snapshots.listing import SUFFIXES, Listing
from layerdiff.snapshots.refusals import MissingHistory


def add_tree(listing: Listing, git: pygit2.Repository, root: pygit2.Oid, folder: str) -> None:
    """List what the tree holds under `folder`, which is empty or ends with a slash."""
    for path, entry in walk_tree(listing, git, root, folder):
        add_object(listing, git, path, entry.id, entry.filemode)


def walk_tree(
    listing: Listing, git: pygit2.Repository, root: pygit2.Oid, folder: str
) -> Iterator[tuple[str, pygit2.Object]]:
    """All but folders, named from `folder`. The listing only counts them against its limit."""
    pending = [("", root)]
    while pending:
        prefix, identity = pending.pop()
        tree = git.get(identity)
        if not isinstance(tree, pygit2.Tree):
            raise _missing(prefix or "the top folder", str(identity))
        listing.count_entries(len(tree))
        for entry in tree:
            path = prefix + os.fsdecode(entry.raw_name or b"")
            if isinstance(entry, pygit2.Tree):
                if path.startswith(folder) or folder.startswith(f"{path}/"):
                    pending.append((f"{path}/", entry.id))
            elif path.startswith(folder):
                yield path.removeprefix(folder), entry


def add_object(
    listing: Listing, git: pygit2.Repository, path: str, identity: pygit2.Oid, mode: int
) -> None:
    if mode == FileMode.COMMIT:
        listing.note(path, "not read: a submodule")
    elif not path.endswith(SUFFIXES):
        return
    elif mode == FileMode.LINK:
        listing.add_link(path, os.fsdecode(read_blob(git, path, str(identity))))
    else:
        listing.add(path, str(identity))


def read_blob(git: pygit2.Repository, path: str, identity: str) -> bytes:
    if size_of_blob(git, path, identity) > MAX_FILE_BYTES:
        raise UnreadableFile(path, TOO_LARGE)
    with _reading(path, identity):
        return git.odb.read(identity)[1]


def size_of_blob(git: pygit2.Repository, path: str, identity: str) -> int:
    with _reading(path, identity):
        return git.odb.read_header(identity)[1]


@contextmanager
def _reading(path: str, identity: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise _missing(path, identity) from error
    except pygit2.GitError as error:
        raise UnreadableFile(path, f"git cannot read it: {error}") from error


def _missing(path: str, identity: str) -> MissingHistory:
    return MissingHistory(
        f"this clone lacks the content of {path} (object {identity[:10]}); "
        "if it is a partial clone, use one made without --filter"
    )
