"""Works out, in the pool, every answer that a link's guest may ask for."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from layerdiff.errors import UnreadableFile
from layerdiff.graph.changes import ModelReview
from layerdiff.graph.diagram import Diagram, ModelDiff
from layerdiff.graph.records import files_named
from layerdiff.portal.answers import DrawnGraph, SourceFile
from layerdiff.portal.computations import dated, draw_graph
from layerdiff.service.client import Endpoint
from layerdiff.shares import questions
from layerdiff.snapshots.inventory import Inventory
from layerdiff.snapshots.limits import MEGABYTE
from layerdiff.snapshots.refusals import LimitExceeded
from layerdiff.snapshots.repository import Repository
from layerdiff.source.parsing import decode_source

MAX_BYTES = 256 * MEGABYTE
"""Of JSON, which is stored at about a twentieth of its size."""


class Frozen:
    def __init__(self) -> None:
        self.answers: dict[str, bytes] = {}
        self.files: list[str] = []
        self._size = 0

    def keep(self, question: str, encoded: bytes) -> None:
        self._size += len(encoded)
        if self._size > MAX_BYTES:
            most = MAX_BYTES // MEGABYTE
            raise LimitExceeded(f"the link would pass the limit of {most} MB; share fewer commits")
        self.answers[question] = encoded

    def keep_sources(self, repository: Repository, paths: set[str], *sides: Inventory) -> None:
        self.files = sorted(path for path in paths if any(path in side.files for side in sides))
        for side in sides:
            snapshot = repository.open(side)
            for path in self.files:
                # The review has a note on a file that cannot be read.
                with suppress(UnreadableFile):
                    file = None
                    if path in side.files:
                        file = SourceFile(path, decode_source(path, snapshot.read(path)))
                    self.keep(questions.source(side.exact, path), msgspec.json.encode(file))


def freeze_review(
    root: Path, base: Inventory, head: Inventory, target: str | None, call: str | None
) -> Frozen:
    from layerdiff.review import diff_model, review

    repository, frozen = Repository(root), Frozen()
    sides = repository.open(base), repository.open(head)
    paths: set[str] = set()

    def keep(name: str, built_by: str | None, difference: ModelDiff) -> None:
        frozen.keep(questions.model_diff(name, built_by), msgspec.json.encode(difference))
        paths.update(files_named(difference))

    def keep_drawn(model: ModelReview, draw: Callable[[], Diagram]) -> None:
        if questions.model_diff(model.target, None) not in frozen.answers:
            keep(model.target, None, ModelDiff(model=model, diagram=draw()))

    if target is not None:
        for each in {None, call}:
            keep(target, each, diff_model(*sides, target, each))
    result = review(*sides, drawn=keep_drawn)
    frozen.keep(questions.review(), dated(result, repository, base, head))
    # The review's own notes may be about any file of the repository, so theirs are left out.
    frozen.keep_sources(repository, paths | {file.path for file in result.files}, base, head)
    return frozen


def freeze_graph(
    root: Path,
    revision: Inventory,
    target: str,
    inputs: str | None,
    service: Endpoint | None = None,
) -> Frozen:
    frozen = Frozen()
    paths: set[str] = set()
    for each in {None, inputs}:
        encoded = draw_graph(root, revision, target, each, service)
        frozen.keep(questions.graph(target, each), encoded)
        paths.update(files_named(msgspec.json.decode(encoded, type=DrawnGraph)))
    frozen.keep_sources(Repository(root), paths, revision)
    return frozen
