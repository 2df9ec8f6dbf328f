"""What runs in the pool. A job takes inventories, and answers with an encoded record."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict

from layerdiff.errors import BadArgument
from layerdiff.graph.changes import Review
from layerdiff.portal.answers import DatedReview, DrawnGraph
from layerdiff.service.client import Endpoint
from layerdiff.snapshots.inventory import Inventory
from layerdiff.snapshots.limits import MEGABYTE
from layerdiff.snapshots.repository import Repository
from layerdiff.source.runtime import room_to_work


@dataclass(frozen=True)
class Scope:
    """Which models a review compares, and the call to build each of them with."""

    targets: tuple[str, ...]
    calls: tuple[tuple[str, str], ...]
    others: int

    def __post_init__(self) -> None:
        if self.others < 0:
            raise BadArgument("others must not be negative")
        if len(dict(self.calls)) < len(self.calls):
            raise BadArgument("calls names a model twice")


class Windfall(NamedTuple):
    """An answer, with those to other jobs on the same revisions that came about on the way."""

    answer: bytes
    others: dict[tuple[Hashable, ...], bytes]
    """By the job and its own arguments."""


_KEPT_SOURCE_BYTES = 3 * MEGABYTE
"""Syntax trees take some fifty times as much."""

# The engine is imported inside each job: only the workers need to load it.


def prepare_worker() -> None:
    """Loads the engine before the first question, and keeps parsed files for the next."""
    import layerdiff.capture.shapes
    import layerdiff.review.survey  # noqa: F401
    from layerdiff.source.shared import keep_recent_files

    keep_recent_files(_KEPT_SOURCE_BYTES)


def list_models(root: Path, revision: Inventory) -> bytes:
    from layerdiff.source import discovery

    return msgspec.json.encode(discovery.list_models(Repository(root).open(revision)))


def list_factories(root: Path, revision: Inventory) -> bytes:
    from layerdiff.source import factories

    return msgspec.json.encode(factories.list_factories(Repository(root).open(revision)))


@room_to_work()
def draw_graph(
    root: Path,
    revision: Inventory,
    target: str,
    inputs: str | None,
    service: Endpoint | None = None,
) -> bytes:
    from layerdiff.capture.shapes import infer_shapes
    from layerdiff.projection import project
    from layerdiff.review import draw

    snapshot = Repository(root).open(revision)
    if inputs is None:
        graph = project(snapshot, target)
    else:
        graph = infer_shapes(snapshot, target, inputs, service.shapes if service else None)
    return msgspec.json.encode(
        DrawnGraph(
            **asdict(graph), revision=revision.label, digest=revision.digest, diagram=draw(graph)
        )
    )


def list_calls(root: Path, revision: Inventory, target: str) -> bytes:
    from layerdiff.review import suggest_calls

    return msgspec.json.encode(suggest_calls(Repository(root).open(revision), target))


def write_python(root: Path, revision: Inventory, target: str) -> bytes:
    from layerdiff.export.python import export_python

    return msgspec.json.encode(export_python(Repository(root).open(revision), target))


def review_models(root: Path, base: Inventory, head: Inventory, scope: Scope) -> bytes:
    from layerdiff.review import review

    repository = Repository(root)
    sides = repository.open(base), repository.open(head)
    result = review(*sides, scope.targets, calls=dict(scope.calls), others=scope.others)
    return dated(result, repository, base, head)


def preview_models(root: Path, base: Inventory, head: Inventory, scope: Scope) -> Windfall:
    from layerdiff.review import preview

    repository = Repository(root)
    sides = repository.open(base), repository.open(head)
    result = preview(*sides, scope.targets, calls=dict(scope.calls), others=scope.others)
    return Windfall(
        dated(result.review, repository, base, head, result.is_provisional),
        {
            (compare_model, difference.model.target, None): msgspec.json.encode(difference)
            for difference in result.differences
        },
    )


def dated(
    result: Review,
    repository: Repository,
    base: Inventory,
    head: Inventory,
    provisional: bool = False,
) -> bytes:
    return msgspec.json.encode(
        DatedReview(
            **asdict(result),
            base_digest=base.digest,
            head_digest=head.digest,
            base_commit=repository.find_commit(base.label),
            head_commit=repository.find_commit(head.label),
            provisional=provisional,
        )
    )


def write_markdown(root: Path, base: Inventory, head: Inventory, scope: Scope) -> bytes:
    from layerdiff.export.markdown import review_markdown
    from layerdiff.export.mermaid import Pictures
    from layerdiff.review import review

    repository, pictures = Repository(root), Pictures()
    sides = repository.open(base), repository.open(head)
    result = review(
        *sides, scope.targets, calls=dict(scope.calls), others=scope.others, drawn=pictures.offer
    )
    return msgspec.json.encode(review_markdown(result, pictures.by_target))


def compare_model(
    root: Path, base: Inventory, head: Inventory, target: str, call: str | None
) -> bytes:
    from layerdiff.review import diff_model

    repository = Repository(root)
    difference = diff_model(repository.open(base), repository.open(head), target, call)
    return msgspec.json.encode(difference)
