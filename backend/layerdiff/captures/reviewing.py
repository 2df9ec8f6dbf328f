"""Stored captures in reviews, and beside each other. Nothing here writes to the store."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from sqlalchemy.orm import Session

from layerdiff.captures.catalogue import capture_file, find_capture, list_captures
from layerdiff.graph.captures import Capture
from layerdiff.graph.diagram import ModelDiff
from layerdiff.graph.differences import CaptureComparison
from layerdiff.graph.placements import PlacedReview, ReviewSide
from layerdiff.portal.overlays import Overlays
from layerdiff.portal.portal import Portal
from layerdiff.portal.projects import Project
from layerdiff.review.both import Both
from layerdiff.review.placing import place_review
from layerdiff.review.placing.provenance import Provenance
from layerdiff.review.runs import ComparedCaptures
from layerdiff.snapshots.inventory import Inventory
from layerdiff.snapshots.repository import Repository
from layerdiff.source.runtime import room_to_work
from layerdiff.store.tables.captures import CaptureRow

RECENT_CAPTURES = 200
"""How far back those of other models are looked through. Each may list thousands of files."""


class Reviewed(NamedTuple):
    """One model in one review."""

    project: str
    base: str
    head: str
    overlays: Overlays
    model: str


class Match(NamedTuple):
    row: CaptureRow
    side: ReviewSide
    is_of_model: bool


async def _read(portal: Portal, reviewed: Reviewed) -> tuple[Project, Both[Inventory]]:
    project = await portal.project(reviewed.project)
    base = await portal.readings.read(project, reviewed.base)
    head = await portal.readings.read(project, reviewed.head, reviewed.overlays)
    return project, Both(base, head)


async def matching_captures(portal: Portal, reviewed: Reviewed) -> list[Match]:
    """The model's own, then those of models that may hold it. Each newest first."""
    project, sides = await _read(portal, reviewed)
    file = reviewed.model.partition(".py:")[0] + ".py"

    def listed(session: Session) -> list[CaptureRow]:
        own = list_captures(session, reviewed.project, model=reviewed.model, with_sources=True)
        recent = list_captures(session, reviewed.project, first=RECENT_CAPTURES, with_sources=True)
        return [row for row in dict.fromkeys([*own, *recent]) if file in row.sources]

    def match(repository: Repository) -> list[Match]:
        provenance = Provenance(*map(repository.open, sides))
        return [
            Match(row, side, reviewed.model in (row.model, row.target))
            for row in rows
            if (side := provenance.of(row.sources)[0])
        ]

    rows = await portal.store.run(listed)
    return await project.ask(match) if rows else []


async def placed_review(
    portal: Portal, reviewed: Reviewed, call: str | None, identity: str
) -> PlacedReview:
    row = await portal.store.run(find_capture, reviewed.project, identity)
    project, sides = await _read(portal, reviewed)
    base, head = (f"{side.label}@{side.digest}" for side in sides)

    async def compute() -> bytes:
        difference = await portal.model_diff(reviewed.project, base, head, reviewed.model, call, ())
        content = await portal.store.run(capture_file, row)
        return await portal.pool.run(_place, project.root, sides, difference, content)

    encoded = await portal.remember((_place, row.id, base, head, reviewed.model, call), compute)
    return msgspec.json.decode(encoded, type=PlacedReview)


def _place(root: Path, sides: Both[Inventory], difference: ModelDiff, content: bytes) -> bytes:
    base, head = map(Repository(root).open, sides)
    capture = msgspec.json.decode(content, type=Capture)
    return msgspec.json.encode(place_review(base, head, difference, capture))


class DrawnComparison(CaptureComparison, frozen=True, kw_only=True):
    diagram: msgspec.Raw
    """It stays encoded, as it is several times the size of both files."""


async def compared_captures(
    portal: Portal, project: str, before: str, after: str
) -> DrawnComparison:
    rows = [await portal.store.run(find_capture, project, each) for each in (before, after)]

    async def compute() -> bytes:
        contents = [await portal.store.run(capture_file, row) for row in rows]
        return await portal.pool.run(_compare, *contents)

    encoded = await portal.remember((_compare, *(row.id for row in rows)), compute)
    return msgspec.json.decode(encoded, type=DrawnComparison)


@room_to_work()
def _compare(before: bytes, after: bytes) -> bytes:
    old, new = (msgspec.json.decode(content, type=Capture) for content in (before, after))
    compared = ComparedCaptures(old, new)
    diagram = msgspec.Raw(msgspec.json.encode(compared.draw()))
    fields = msgspec.structs.asdict(compared.comparison)
    return msgspec.json.encode(DrawnComparison(**fields, diagram=diagram))
