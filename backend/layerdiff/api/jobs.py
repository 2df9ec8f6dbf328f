"""What runs in the pool. A job takes inventories, and answers with an encoded record."""

from pathlib import Path

import msgspec
from msgspec.structs import asdict

from layerdiff.api.answers import DatedReview, DrawnGraph
from layerdiff.snapshots.inventory import Inventory
from layerdiff.snapshots.repository import Repository

# The engine is imported inside each job: only the workers need to load it.


def list_models(root: Path, revision: Inventory) -> bytes:
    from layerdiff.source import discovery

    return msgspec.json.encode(discovery.list_models(Repository(root).open(revision)))


def draw_graph(root: Path, revision: Inventory, target: str) -> bytes:
    from layerdiff.projection import project
    from layerdiff.review import draw

    graph = project(Repository(root).open(revision), target)
    return msgspec.json.encode(
        DrawnGraph(
            **asdict(graph), revision=revision.label, digest=revision.digest, diagram=draw(graph)
        )
    )


def review_models(
    root: Path, base: Inventory, head: Inventory, targets: tuple[str, ...], others: int
) -> bytes:
    from layerdiff.review import review

    repository = Repository(root)
    result = review(repository.open(base), repository.open(head), targets, others=others)
    return msgspec.json.encode(
        DatedReview(
            **asdict(result),
            base_digest=base.digest,
            head_digest=head.digest,
            base_commit=repository.find_commit(base.label),
            head_commit=repository.find_commit(head.label),
        )
    )


def compare_model(root: Path, base: Inventory, head: Inventory, target: str) -> bytes:
    from layerdiff.review import diff_model

    repository = Repository(root)
    difference = diff_model(repository.open(base), repository.open(head), target)
    return msgspec.json.encode(difference)
