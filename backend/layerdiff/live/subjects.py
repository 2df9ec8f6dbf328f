"""What the pool is told about a live graph, and what it answers."""

from pathlib import Path
from typing import NamedTuple

from layerdiff.live.findings import Finding


class Subject(NamedTuple):
    root: Path
    model: str
    call: str | None = None
    """The target whose parameters have been counted so far."""


class Drawing(NamedTuple):
    """With the columns of a `LiveDrawingRow`."""

    commit: str
    graph: bytes
    tile_ids: bytes
    sources: bytes


class Redrawn(NamedTuple):
    finding: Finding
    """From the earlier drawing to this one."""
    drawing: Drawing | None
    """None if the finding has a problem."""
    call: str | None = None
    parameters: int | None = None
