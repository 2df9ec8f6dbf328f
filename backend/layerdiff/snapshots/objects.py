"""Lists files that live in git's object database, and reads them only when asked."""

import os

import pygit2
from pygit2.enums import FileMode

from layerdiff.errors import UnreadableFile
from layerdiff.snapshots.limits import MAX_FILE_BYTES, TOO_LARGE
from layerdiff.snapshots.listing import SUFFIXES, Listing
from layerdiff.snapshots.refusals import MissingHistory


def add_tree(listing: Listing, git: pygit2.Repository, root: pygit2.Oid, folder: str) -> None:
    """List what the tree holds under `folder`, which is empty or ends with a slash."""
    pending = [("", root)]
    while pending:
        prefix, identity = pending.pop()
        tree = git.get(identity)
        if not isinstance(tree, pygit2.Tree):
            raise _missing(prefix or "the top folder", str(identity))
        listing.count_entries(len(tree))
        for entry in tree:
            path = prefix + os.fsdecode(entry.raw_name or b"")
            if entry.filemode == FileMode.TREE:
                if path.startswith(folder) or folder.startswith(f"{path}/"):
                    pending.append((f"{path}/", entry.id))
            elif path.startswith(folder):
                add_object(listing, git, path.removeprefix(folder), entry.id, entry.filemode)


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
    try:
        _, size = git.odb.read_header(identity)
        if size > MAX_FILE_BYTES:
            raise UnreadableFile(path, TOO_LARGE)
        return git[identity].read_raw()
    except KeyError as error:
        raise _missing(path, identity) from error
    except pygit2.GitError as error:
        raise UnreadableFile(path, f"git cannot read it: {error}") from error


def _missing(path: str, identity: str) -> MissingHistory:
    return MissingHistory(
        f"this clone lacks the content of {path} (object {identity[:10]}); "
        "if it is a partial clone, use one made without --filter"
    )
