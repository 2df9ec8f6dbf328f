"""Answers the schema's questions: reads revisions, then asks the cache or the pool."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import msgspec

from layerdiff.errors import Refusal
from layerdiff.forges.rest import Memory
from layerdiff.graph.diagram import ModelDiff
from layerdiff.graph.nodes import Factory, ModelList
from layerdiff.operations.stopping import Stop
from layerdiff.portal import computations
from layerdiff.portal.answers import DatedReview, DrawnGraph, SourceFile
from layerdiff.portal.callers import OWNER
from layerdiff.portal.memo import Memo
from layerdiff.portal.mirrors import Mirrors
from layerdiff.portal.overlays import Overlays
from layerdiff.portal.pool import Pool
from layerdiff.portal.projects import Project
from layerdiff.portal.readings import Readings
from layerdiff.portal.registry import find_project
from layerdiff.portal.settings import Settings
from layerdiff.service.child import own_service
from layerdiff.service.client import Endpoint
from layerdiff.snapshots.limits import MEGABYTE
from layerdiff.snapshots.repository import Repository
from layerdiff.source.parsing import decode_source
from layerdiff.store.database import Store
from layerdiff.store.keys import Keys
from layerdiff.store.tables.projects import ProjectRow

_FORGE_THREADS = 64

_log = logging.getLogger(__name__)

Answer = TypeVar("Answer")
Job = Callable[..., bytes | computations.Windfall]


class Portal:
    def __init__(self, settings: Settings, pool: Pool, stop: Stop | None = None) -> None:
        """Opens the store and the secret key, creating them if need be."""
        try:
            settings.data.mkdir(0o700, parents=True, exist_ok=True)
            secret = settings.secret_key
            self.keys = Keys(secret) if secret else Keys.kept_in(settings.key_file)
        except OSError as error:
            raise Refusal(f"cannot keep data in {settings.data}: {error.strerror}") from error
        self.settings = settings
        self.store = Store(settings.store_address)
        with self.store.begin() as session:
            if self.keys.enrol(session):
                _log.warning(
                    "this store was last opened with another secret key, so its forge tokens, "
                    "webhooks and share links will not work here; give every server and worker "
                    "the same LAYERDIFF_SECRET_KEY"
                )
        self.mirrors = Mirrors(settings.data / "mirrors", self.store, self.keys)
        self.forge_memory = Memory()
        self._forge_threads = ThreadPoolExecutor(_FORGE_THREADS)
        self.pool = pool
        self.stop = stop or Stop()
        self.local_user = OWNER
        """Whoever asks, if there is no sign-in."""
        self.readings = Readings(settings.snapshot_cache_mb * MEGABYTE)
        self._memo = Memo(settings.answer_cache_mb * MEGABYTE, pool.keeps_waiting)

    async def project(self, name: str) -> Project:
        return await self.open(await self.store.run(find_project, name))

    async def open(self, row: ProjectRow) -> Project:
        root = await self.ask_forge(partial(self.mirrors.root, row))
        return Project(
            row.name,
            root,
            lambda commit: self.ask_forge(partial(self.mirrors.fetch_commit, row, commit)),
        )

    async def ask_forge(self, question: Callable[[], Answer]) -> Answer:
        """In threads apart from the store's, so that a forge that hangs stalls nothing else."""
        return await asyncio.wrap_future(self._forge_threads.submit(question))

    async def models(self, name: str, revision: str | None) -> ModelList:
        return await self._compute(ModelList, computations.list_models, name, [revision], ())

    async def factories(self, name: str, revision: str | None) -> list[Factory]:
        return await self._compute(list[Factory], computations.list_factories, name, [revision], ())

    async def graph(
        self, name: str, target: str, revision: str | None, inputs: str | None, overlays: Overlays
    ) -> DrawnGraph:
        service = None if inputs is None else self.capture_service()
        return await self._compute(
            DrawnGraph, computations.draw_graph, name, [revision], overlays, target, inputs, service
        )

    def capture_service(self) -> Endpoint:
        """Without one to point at, this starts the process's own. It does not wait for it."""
        url = self.settings.capture_url
        return Endpoint(url) if url else own_service(self.settings.service)

    async def suggested_calls(
        self, name: str, target: str, revision: str | None, overlays: Overlays
    ) -> list[str]:
        return await self._compute(
            list[str], computations.list_calls, name, [revision], overlays, target
        )

    async def python(self, name: str, target: str, revision: str | None, overlays: Overlays) -> str:
        return await self._compute(
            str, computations.write_python, name, [revision], overlays, target
        )

    async def review(
        self,
        name: str,
        base: str,
        head: str,
        scope: computations.Scope,
        overlays: Overlays,
        is_preview: bool,
    ) -> DatedReview:
        job = computations.preview_models if is_preview else computations.review_models
        return await self._compute(DatedReview, job, name, [base, head], overlays, scope)

    async def markdown(
        self, name: str, base: str, head: str, scope: computations.Scope, overlays: Overlays
    ) -> str:
        return await self._compute(
            str, computations.write_markdown, name, [base, head], overlays, scope
        )

    async def model_diff(
        self, name: str, base: str, head: str, target: str, call: str | None, overlays: Overlays
    ) -> ModelDiff:
        return await self._compute(
            ModelDiff, computations.compare_model, name, [base, head], overlays, target, call
        )

    async def source(
        self, name: str, revision: str, path: str, overlays: Overlays
    ) -> SourceFile | None:
        project = await self.project(name)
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
        project = await self.project(name)
        *earlier, last = [
            await project.ask(lambda repository: repository.default_revision)
            if each is None
            else each
            for each in revisions
        ]
        sides = [await self.readings.read(project, each) for each in earlier]
        sides.append(await self.readings.read(project, last, overlays))
        files = (project.root, *((side.label, side.digest) for side in sides))

        async def compute() -> bytes:
            result = await self.pool.run(job, project.root, *sides, *arguments)
            answer, others = (result, {}) if isinstance(result, bytes) else result
            for question, encoded in others.items():
                self._memo.keep((files, *question), encoded)
            return answer

        encoded = await self.remember((files, job, *arguments), compute)
        return msgspec.json.decode(encoded, type=record)

    async def remember(self, key: Hashable, compute: Callable[[], Awaitable[bytes]]) -> bytes:
        """The answer must depend on its key alone."""
        return await self._memo.recall(key, compute)
