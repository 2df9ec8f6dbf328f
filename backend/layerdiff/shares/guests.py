"""Answers a guest from what was frozen. A guest reaches no repository and starts no work."""

from typing import Any, TypeVar

import msgspec
from sqlalchemy.orm import Session

from layerdiff.graph.diagram import ModelDiff
from layerdiff.portal.answers import DatedReview, DrawnGraph, SourceFile
from layerdiff.portal.computations import Scope
from layerdiff.portal.overlays import Overlays
from layerdiff.portal.refusals import Forbidden
from layerdiff.shares import questions
from layerdiff.store.database import Store
from layerdiff.store.tables.shares import SharePartRow, ShareRow

Answer = TypeVar("Answer")

_ELSEWHERE = "a share link opens only what was shared"


class GuestReader:
    """Has those of the portal's methods that a guest's page needs."""

    def __init__(self, store: Store, share: ShareRow) -> None:
        self._store = store
        self._share = share

    async def review(
        self, name: str, base: str, head: str, scope: Scope, overlays: Overlays, is_preview: bool
    ) -> DatedReview:
        self._require(name, base, head, bool(overlays or scope.targets or scope.calls))
        return await self._read(DatedReview, questions.review(), _ELSEWHERE)

    async def model_diff(
        self, name: str, base: str, head: str, target: str, call: str | None, overlays: Overlays
    ) -> ModelDiff:
        self._require(name, base, head, bool(overlays))
        absent = "this comparison is not part of the link; ask for a link to it"
        return await self._read(ModelDiff, questions.model_diff(target, call), absent)

    async def graph(
        self, name: str, target: str, revision: str | None, inputs: str | None, overlays: Overlays
    ) -> DrawnGraph:
        self._require(name, None, revision or self._share.head, bool(overlays))
        return await self._read(DrawnGraph, questions.graph(target, inputs), _ELSEWHERE)

    async def source(
        self, name: str, revision: str, path: str, overlays: Overlays
    ) -> SourceFile | None:
        sides = (self._share.head, self._share.base)
        side = next((each for each in sides if each and _names(revision, each)), None)
        if side is None or overlays or name != self._share.project.name:
            raise Forbidden(_ELSEWHERE)
        record: Any = SourceFile | None
        question = questions.source(side, path)
        file: SourceFile | None = await self._read(record, question, "this file is not in the link")
        return file

    def _require(self, name: str, base: str | None, head: str, is_altered: bool) -> None:
        share = self._share
        is_pinned = _names(base, share.base) and _names(head, share.head)
        if is_altered or not is_pinned or name != share.project.name:
            raise Forbidden(_ELSEWHERE)

    async def _read(self, record: type[Answer], question: str, absent: str) -> Answer:
        def read(session: Session) -> Answer:
            part = session.get(SharePartRow, (self._share.id, question))
            if part is None:
                raise Forbidden(absent)
            return msgspec.json.decode(part.answer, type=record)

        return await self._store.run(read)


def _names(revision: str | None, exact: str | None) -> bool:
    """With its digest or without."""
    return revision in (exact, exact and exact.partition("@")[0])
