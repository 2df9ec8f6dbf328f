"""Turns the options of `review` into the two things to compare."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from layerdiff.errors import Refusal
from layerdiff.snapshots.snapshot import Snapshot

if TYPE_CHECKING:
    from layerdiff.snapshots.repository import Repository

_URL = re.compile(r"[a-z][a-z0-9+]+://|git@[^/]+:", re.IGNORECASE)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Sides:
    base: Annotated[str | None, Parameter(metavar="REV")] = None
    """The old revision. HEAD if omitted."""
    head: Annotated[str | None, Parameter(metavar="REV")] = None
    """The new revision. The working files if omitted."""
    staged: bool = False
    """Compare HEAD with the index."""
    unstaged: bool = False
    """Compare the index with the working files."""
    branch: Annotated[str | None, Parameter(metavar="BASE")] = None
    """Compare HEAD with the commit where it left this branch."""

    def revisions(self, repository: "Repository") -> tuple[str, str]:
        from layerdiff.snapshots.repository import INDEX, MERGE_BASE, WORKTREE

        modes = {
            "--base": self.base is not None,
            "--head": self.head is not None and self.base is None,
            "--staged": self.staged,
            "--unstaged": self.unstaged,
            "--branch": self.branch is not None,
        }
        chosen = [name for name, given in modes.items() if given]
        if len(chosen) > 1:
            raise Refusal(f"{chosen[0]} and {chosen[1]} cannot be used together")
        if not chosen and not repository.has_working_tree:
            raise Refusal(f"{repository.root} is a bare repository: give --base and --head")
        if self.staged:
            return "HEAD", INDEX
        if self.unstaged:
            return INDEX, WORKTREE
        if self.branch is not None:
            return MERGE_BASE + self.branch, "HEAD"
        return (
            "HEAD" if self.base is None else self.base,
            repository.default_revision if self.head is None else self.head,
        )


def from_root(target: str, subfolder: str, snapshots: Sequence[Snapshot]) -> str:
    """A target typed in a subfolder may name its file from there, as `models` lists it."""
    path = subfolder + target.partition(":")[0]
    return subfolder + target if any(path in each.files for each in snapshots) else target


def is_url(location: str) -> bool:
    return _URL.match(location) is not None


def local_folder(location: str) -> Path:
    # The address is not repeated, as it may hold a token.
    if is_url(location):
        raise Refusal("URLs are not supported: clone the repository and give its folder")
    return Path(location)
