"""Runs the engine in another process, so that a stall or a crash fails one test and no more."""

import multiprocessing
import resource
from contextlib import suppress

from pebble import ProcessPool

from layerdiff.errors import Refusal
from layerdiff.graph.changes import Review
from layerdiff.graph.nodes import Graph
from layerdiff.review import review
from tests.support.sources import TARGET, snapshot_of
from tests.support.well_formed import checked_graph

STALLED = 120
"""Seconds after which a test is given up. It is no measure of speed."""
_MEMORY = 2 * 2**30


def new_pool() -> ProcessPool:
    # A forked worker would inherit torch, which alone is near the cap on memory.
    return ProcessPool(1, initializer=_cap_memory, context=multiprocessing.get_context("spawn"))


def _cap_memory() -> None:
    with suppress(ValueError):  # macOS does not allow it.
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))


def graph_or_refusal(files: dict[str, str], target: str = TARGET) -> Graph | str:
    try:
        return checked_graph(snapshot_of(files), target)
    except Refusal as refusal:
        return str(refusal)


def review_or_refusal(before: dict[str, str], after: dict[str, str]) -> Review | str:
    try:
        return review(snapshot_of(before), snapshot_of(after))
    except Refusal as refusal:
        return str(refusal)
