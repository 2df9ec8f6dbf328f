"""Each process's own copies of remote projects. They may vanish, and are fetched again."""

import hashlib
from contextlib import suppress
from pathlib import Path

from layerdiff.errors import Refusal
from layerdiff.forges.addresses import Remote
from layerdiff.forges.mirror import Mirror, Progress
from layerdiff.portal.hosts import remote_of
from layerdiff.snapshots.history import RefKind
from layerdiff.snapshots.repository import Repository
from layerdiff.store.database import Store
from layerdiff.store.keys import Keys
from layerdiff.store.tables.projects import ProjectRow


class ProjectNotReady(Refusal):
    code = "PROJECT_NOT_READY"


class Mirrors:
    """Its methods block, and write nothing to the store."""

    def __init__(self, folder: Path, store: Store, keys: Keys) -> None:
        self._folder = folder
        self._store = store
        self._keys = keys
        self._caught_up: dict[str, str | None] = {}
        """By project id, the last `tips` that this process has fetched for."""

    def of(self, project: ProjectRow) -> Mirror:
        return Mirror(self._folder / f"{project.id}.git")

    def remote(self, project: ProjectRow) -> Remote:
        with self._store.begin() as session:
            return remote_of(session, self._keys, project)

    def fetch(self, project: ProjectRow, progress: Progress | None = None) -> Path:
        """The project's repository as it is now. A folder needs no fetching."""
        if project.folder is not None:
            return Path(project.folder)
        mirror = self.of(project)
        mirror.fetch(self.remote(project), progress)
        return mirror.root

    def root(self, project: ProjectRow) -> Path:
        """The project's repository: as of its last refresh, or older if the forge is away."""
        if project.folder is not None:
            return Path(project.folder)
        if project.fetched_at is None:
            raise ProjectNotReady(project.problem or f"{project.name} is still being fetched")
        mirror = self.of(project)
        if not mirror.exists:
            self.fetch(project)
        elif self._caught_up.get(project.id) != project.tips:
            if tips_of(mirror.root) != project.tips:
                with suppress(Refusal):
                    self.fetch(project)
        self._caught_up[project.id] = project.tips
        return mirror.root


def tips_of(root: Path) -> str:
    refs = (ref for ref in Repository(root).refs() if ref.kind is not RefKind.PULL_REQUEST)
    return hashlib.sha256(repr(sorted((ref.name, ref.commit) for ref in refs)).encode()).hexdigest()
