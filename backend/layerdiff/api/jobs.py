"""What runs in the pool. A job takes pinned revisions, and answers with an encoded record."""

from pathlib import Path

import msgspec
from msgspec.structs import asdict

from layerdiff.api.answers import DatedReview, DrawnGraph
from layerdiff.snapshots.repository import Repository

# The engine is imported inside each job: only the workers need to load it.


def list_models(root: Path, revision: str) -> bytes:
    from layerdiff.source import discovery

    return msgspec.json.encode(discovery.list_models(Repository(root).snapshot(revision)))


def draw_graph(root: Path, revision: str, target: str) -> bytes:
    from layerdiff.projection import project
    from layerdiff.review import draw

    graph = project(Repository(root).snapshot(revision), target)
    return msgspec.json.encode(DrawnGraph(**asdict(graph), diagram=draw(graph)))


def review_models(root: Path, base: str, head: str, targets: tuple[str, ...], others: int) -> bytes:
    from layerdiff.review import review

    repository = Repository(root)
    result = review(repository.snapshot(base), repository.snapshot(head), targets, others=others)
    return msgspec.json.encode(
        DatedReview(
            **asdict(result),
            base_commit=repository.find_commit(base),
            head_commit=repository.find_commit(head),
        )
    )


def compare_model(root: Path, base: str, head: str, target: str) -> bytes:
    from layerdiff.review import diff_model

    repository = Repository(root)
    difference = diff_model(repository.snapshot(base), repository.snapshot(head), target)
    return msgspec.json.encode(difference)
