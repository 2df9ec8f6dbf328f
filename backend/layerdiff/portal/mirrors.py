"""Each process's own copies of remote projects. They may vanish, and are fetched again."""

import hashlib
import shutil
import threading
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from pathlib import Path

from cachetools import LRUCache, TTLCache
from sqlalchemy import select

from layerdiff.errors import Refusal
from layerdiff.forges.addresses import Remote
from layerdiff.forges.mirror import Mirror, Progress
from layerdiff.forges.refusals import MissingRef
from layerdiff.portal.hosts import remote_of
from layerdiff.snapshots.history import RefKind
from layerdiff.snapshots.repository import Repository
from layerdiff.store.database import Store
from layerdiff.store.keys import Keys
from layerdiff.store.tables.projects import ProjectRow

RECHECK_SECONDS = 30.0
"""How soon a mirror is looked over again, and a failed catch-up or a missing commit retried."""
PATIENCE_SECONDS = 3.0
"""How long readers wait for a catch-up before they read what there is."""


class ProjectNotReady(Refusal):
    code = "PROJECT_NOT_READY"


@dataclass
class _CatchUp:
    tips: str | None
    started: float = field(default_factory=time.monotonic)
    outcome: Future[None] = field(default_factory=Future)

    @property
    def age(self) -> float:
        return time.monotonic() - self.started


class Mirrors:
    """Its methods block, and write nothing to the store."""

    def __init__(self, folder: Path, store: Store, keys: Keys) -> None:
        self._folder = folder
        self._store = store
        self._keys = keys
        self._lock = threading.Lock()
        self._catch_ups: LRUCache[str, _CatchUp] = LRUCache(10_000)
        """The latest of each project, by its id."""
        self._missing: TTLCache[tuple[str, str], str] = TTLCache(1000, RECHECK_SECONDS)

    def of(self, project: ProjectRow) -> Mirror:
        return Mirror(self._folder / f"{project.id}.git")

    def sweep(self) -> None:
        """Deletes the mirrors of projects that were removed, perhaps by another process."""
        mirrors = list(self._folder.glob("*.git"))
        with self._store.begin() as session:
            kept = set(session.scalars(select(ProjectRow.id)))
        for mirror in (each for each in mirrors if each.stem not in kept):
            shutil.rmtree(mirror, ignore_errors=True)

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

    def fetch_commit(self, project: ProjectRow, commit: str) -> None:
        """For a commit that this mirror may lack, such as the head of a pull request."""
        mirror = self.of(project)
        if project.folder is not None or mirror.has(commit):
            return
        with self._lock:
            if problem := self._missing.get((project.id, commit)):
                raise MissingRef(problem)
        try:
            mirror.fetch_commit(self.remote(project), commit)
        except MissingRef as error:
            with self._lock:
                self._missing[project.id, commit] = str(error)
            raise

    def root(self, project: ProjectRow) -> Path:
        """The project's repository: as of its last refresh, or older if the forge is away."""
        if project.folder is not None:
            return Path(project.folder)
        if project.fetched_at is None:
            raise ProjectNotReady(project.problem or f"{project.name} is still being fetched")
        mirror = self.of(project)
        catch_up = self._catch_up(project, mirror)
        wait([catch_up.outcome], max(0, PATIENCE_SECONDS - catch_up.age))
        has_succeeded = catch_up.outcome.done() and catch_up.outcome.exception() is None
        if not has_succeeded and not mirror.is_sound():
            catch_up.outcome.result()
        return mirror.root

    def _catch_up(self, project: ProjectRow, mirror: Mirror) -> _CatchUp:
        """One at a time for a project, and in a thread, so that a reader can stop waiting."""
        with self._lock:
            last = self._catch_ups.get(project.id)
            if last and not last.outcome.done():
                return last
            if last and last.tips == project.tips and last.age < RECHECK_SECONDS and mirror.exists:
                return last
            catch_up = self._catch_ups[project.id] = _CatchUp(project.tips)

        def run() -> None:
            try:
                if not mirror.is_sound() or tips_of(mirror.root) != project.tips:
                    self.fetch(project)
            except Exception as error:
                catch_up.outcome.set_exception(error)
            else:
                catch_up.outcome.set_result(None)

        threading.Thread(target=run, daemon=True).start()
        return catch_up


def tips_of(root: Path) -> str:
    """A digest of the branches and tags, and of which branch is the default."""
    repository = Repository(root)
    refs = (ref for ref in repository.refs() if ref.kind is not RefKind.PULL_REQUEST)
    tips = sorted((ref.name, ref.commit) for ref in refs)
    return hashlib.sha256(repr((tips, repository.default_branch())).encode()).hexdigest()
