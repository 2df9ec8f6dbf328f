"""A commit's files with their bytes, for running it: code also reads vocabularies and the like."""

import os

import msgspec
import pygit2
from pygit2.enums import FileMode

from layerdiff.snapshots.limits import MAX_FILE_BYTES, MAX_FILES, MEGABYTE
from layerdiff.snapshots.listing import SUFFIXES, Listing
from layerdiff.snapshots.objects import read_blob, size_of_blob, walk_tree
from layerdiff.snapshots.refusals import LimitExceeded

MAX_COMMIT_BYTES = 256 * MEGABYTE
"""Python files must fit. Configuration fills what they leave."""
MAX_OTHER_BYTES = 64 * MEGABYTE
"""Of the files that are neither. They are mostly pictures and data, so the smallest are taken."""


class CommitFiles(msgspec.Struct, frozen=True):
    files: dict[str, bytes]
    links: dict[str, str] = {}
    """Each symbolic link, and its text."""


def read_commit(git: pygit2.Repository, tree: pygit2.Oid) -> CommitFiles:
    """Without submodules, and without what passes a limit."""
    found = []
    for path, entry in walk_tree(Listing(), git, tree, ""):
        if entry.filemode != FileMode.COMMIT and _is_unicode(path):
            rank = 0 if path.endswith(".py") else 1 if path.endswith(SUFFIXES) else 2
            identity = str(entry.id)
            found.append((rank, size_of_blob(git, path, identity), path, identity, entry.filemode))
    commit = CommitFiles({}, {})
    total = others = 0
    for rank, size, path, identity, mode in sorted(found):
        if size > MAX_FILE_BYTES or (rank == 2 and others + size > MAX_OTHER_BYTES):
            continue
        if total + size > MAX_COMMIT_BYTES or len(commit.files) + len(commit.links) == MAX_FILES:
            if rank == 0:
                raise LimitExceeded(
                    f"the commit's Python files pass the limit of {MAX_FILES:,} files "
                    f"and {MAX_COMMIT_BYTES // MEGABYTE} MB"
                )
            continue
        total += size
        others += size if rank == 2 else 0
        content = read_blob(git, path, identity)
        if mode != FileMode.LINK:
            commit.files[path] = content
        elif _is_unicode(target := os.fsdecode(content)):
            commit.links[path] = target
    return commit


def _is_unicode(name: str) -> bool:
    return name.encode(errors="replace").decode() == name
