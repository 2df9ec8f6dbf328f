"""Answers the schema's questions: reads revisions, then asks the cache or the pool."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import msgspec
from cachetools import LRUCache

from layerdiff.api import jobs
from layerdiff.api.answers import DatedReview, DrawnGraph, SourceFile
from layerdiff.api.failures import UnknownProject
from layerdiff.api.overlays import Overlays
from layerdiff.api.pool import Pool
from layerdiff.api.projects import Project
from layerdiff.api.readings import Readings
from layerdiff.graph.diagram import ModelDiff
from layerdiff.graph.nodes import Factory, ModelList
from layerdiff.snapshots.repository import Repository
from layerdiff.source.parsing import decode_source

CACHE_BYTES = 128 * 1024 * 1024

Answer = TypeVar("Answer")
Job = Callable[..., bytes | jobs.Windfall]


class Portal:
    def __init__(
        self, projects: Sequence[Project], pool: Pool, cache_bytes: int = CACHE_BYTES
    ) -> None:
        self.projects = projects
        self.pool = pool
        self.readings = Readings()
        self._cache: LRUCache[Hashable, bytes] = LRUCache(cache_bytes, getsizeof=len)
        self._running: dict[Hashable, asyncio.Task[bytes]] = {}
        """A page that is loaded again joins the work that it started."""

    def project(self, name: str) -> Project:
        for project in self.projects:
            if project.name == name:
                return project
        raise UnknownProject(f"unknown project {name!r}")

    async def models(self, name: str, revision: str | None) -> ModelList:
        return await self._compute(ModelList, jobs.list_models, name, [revision], ())

    async def factories(self, name: str, revision: str | None) -> list[Factory]:
        return await self._compute(list[Factory], jobs.list_factories, name, [revision], ())

    async def graph(
        self, name: str, target: str, revision: str | None, inputs: str | None, overlays: Overlays
    ) -> DrawnGraph:
        return await self._compute(
            DrawnGraph, jobs.draw_graph, name, [revision], overlays, target, inputs
        )

    async def suggested_calls(
        self, name: str, target: str, revision: str | None, overlays: Overlays
    ) -> list[str]:
        return await self._compute(list[str], jobs.list_calls, name, [revision], overlays, target)

    async def python(self, name: str, target: str, revision: str | None, overlays: Overlays) -> str:
        return await self._compute(str, jobs.write_python, name, [revision], overlays, target)

    async def review(
        self,
        name: str,
        base: str,
        head: str,
        scope: jobs.Scope,
        overlays: Overlays,
        is_preview: bool,
    ) -> DatedReview:
        job = jobs.preview_models if is_preview else jobs.review_models
        return await self._compute(DatedReview, job, name, [base, head], overlays, scope)

    async def markdown(
        self, name: str, base: str, head: str, scope: jobs.Scope, overlays: Overlays
    ) -> str:
        return await self._compute(str, jobs.write_markdown, name, [base, head], overlays, scope)

    async def model_diff(
        self, name: str, base: str, head: str, target: str, call: str | None, overlays: Overlays
    ) -> ModelDiff:
        return await self._compute(
            ModelDiff, jobs.compare_model, name, [base, head], overlays, target, call
        )

    async def source(
        self, name: str, revision: str, path: str, overlays: Overlays
    ) -> SourceFile | None:
        project = self.project(name)
        inventory = await self.readings.read(project, revision, overlays)

        def read(repository: Repository) -> SourceFile:
            return SourceFile(path, decode_source(path, repository.open(inventory).read(path)))

        return await project.ask(read) if path in inventory.files else None

    async def _compute(
        self,
        record: type[Answer],
        job: Job,
        name: str,
        revisions: Sequence[str | None],
        overlays: Overlays,
        *arguments: Hashable,
    ) -> Answer:
        """The overlays lie over the last revision."""
        project = self.project(name)
        *earlier, last = (project.default_revision if each is None else each for each in revisions)
        sides = [await self.readings.read(project, each) for each in earlier]
        sides.append(await self.readings.read(project, last, overlays))
        files = (project.root, *((side.label, side.digest) for side in sides))
        key = (files, job, *arguments)

        async def run() -> bytes:
            try:
                result = await self.pool.run(job, project.root, *sides, *arguments)
            finally:
                del self._running[key]
            answer, others = (result, {}) if isinstance(result, bytes) else result
            for question, encoded in {**others, (job, *arguments): answer}.items():
                if len(encoded) <= self._cache.maxsize:
                    self._cache[files, *question] = encoded
            return answer

        if (encoded := self._cache.get(key)) is None:
            if key not in self._running:
                self._running[key] = asyncio.create_task(run())
            encoded = await asyncio.shield(self._running[key])
        return msgspec.json.decode(encoded, type=record)
