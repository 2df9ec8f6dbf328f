"""The repositories that a portal serves."""

import asyncio
import itertools
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from layerdiff.api.failures import BadArgument
from layerdiff.snapshots.history import Commit
from layerdiff.snapshots.repository import Repository

MAX_PAGE = 1000

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Project:
    name: str
    root: Path
    has_working_tree: bool
    default_revision: str

    async def ask(self, question: Callable[[Repository], Answer]) -> Answer:
        """Read from git in a thread, so that a slow disk does not stall other requests."""
        return await asyncio.to_thread(lambda: question(Repository(self.root)))

    async def commits(self, revision: str, first: int, after: str | None) -> list[Commit]:
        if not 0 <= first <= MAX_PAGE:
            raise BadArgument(f"first must be between 0 and {MAX_PAGE}")
        return await self.ask(lambda repository: repository.commits(revision, first, after))


def open_projects(paths: Iterable[Path]) -> list[Project]:
    """One project for each repository, named after its folder: `nets`, then `nets-2`."""
    projects: dict[str, Project] = {}
    for path in paths:
        repository = Repository(path)
        root = repository.root
        if any(project.root == root for project in projects.values()):
            continue
        stem = _name(path, repository)
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if name not in projects)
        projects[name] = Project(
            name, root, repository.has_working_tree, repository.default_revision
        )
    return list(projects.values())


def _name(path: Path, repository: Repository) -> str:
    """The user knows a repository by the path that they typed, which may be a symbolic link."""
    typed = Path(os.path.abspath(path))
    spellings = (each for each in (typed, *typed.parents) if each.resolve() == repository.root)
    folder = next(spellings, repository.root)
    if repository.has_working_tree:
        return folder.name or "project"
    stem = folder.name.removesuffix(".git")
    return (folder.parent.name if stem in ("", "repo") else stem) or "project"
