"""Answers the schema's questions: pins revisions, then asks the cache or the pool."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import msgspec
from cachetools import LRUCache

from layerdiff.api import jobs
from layerdiff.api.answers import DatedReview, DrawnGraph, SourceFile
from layerdiff.api.failures import BadArgument, UnknownProject
from layerdiff.api.pool import Pool
from layerdiff.api.projects import Project
from layerdiff.graph.diagram import ModelDiff
from layerdiff.graph.nodes import ModelList
from layerdiff.snapshots.repository import CHANGEABLE, Repository
from layerdiff.source.parsing import decode_source

CACHE_BYTES = 128 * 1024 * 1024

Answer = TypeVar("Answer")


class Portal:
    def __init__(
        self, projects: Sequence[Project], pool: Pool, cache_bytes: int = CACHE_BYTES
    ) -> None:
        self.projects = projects
        self.pool = pool
        self._cache: LRUCache[Hashable, bytes] = LRUCache(cache_bytes, getsizeof=len)

    def project(self, name: str) -> Project:
        for project in self.projects:
            if project.name == name:
                return project
        raise UnknownProject(f"unknown project {name!r}")

    async def models(self, name: str, revision: str | None) -> ModelList:
        return await self._compute(ModelList, jobs.list_models, name, [revision])

    async def graph(self, name: str, target: str, revision: str | None) -> DrawnGraph:
        return await self._compute(DrawnGraph, jobs.draw_graph, name, [revision], target)

    async def review(
        self, name: str, base: str, head: str, targets: tuple[str, ...], others: int
    ) -> DatedReview:
        if others < 0:
            raise BadArgument("others must not be negative")
        sides = [base, head]
        return await self._compute(DatedReview, jobs.review_models, name, sides, targets, others)

    async def model_diff(self, name: str, base: str, head: str, target: str) -> ModelDiff:
        return await self._compute(ModelDiff, jobs.compare_model, name, [base, head], target)

    async def source(self, name: str, revision: str, path: str) -> SourceFile | None:
        def read(repository: Repository) -> SourceFile | None:
            snapshot = repository.snapshot(revision)
            if path not in snapshot.files:
                return None
            return SourceFile(path, decode_source(path, snapshot.read(path)))

        return await self.project(name).ask(read)

    async def _compute(
        self,
        record: type[Answer],
        job: Callable[..., bytes],
        name: str,
        revisions: Sequence[str | None],
        *arguments: Hashable,
    ) -> Answer:
        project = self.project(name)
        named = [project.default_revision if each is None else each for each in revisions]
        pinned = await project.ask(lambda repository: [repository.pin(each) for each in named])
        arguments = (project.root, *pinned, *arguments)
        if (job, arguments) in self._cache:
            encoded = self._cache[job, arguments]
        else:
            encoded = await self.pool.run(job, *arguments)
            if set(pinned).isdisjoint(CHANGEABLE) and len(encoded) <= self._cache.maxsize:
                self._cache[job, arguments] = encoded
        return msgspec.json.decode(encoded, type=record)
