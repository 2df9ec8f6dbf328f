"""What the process that holds torch is asked, and what it answers."""

from dataclasses import dataclass

import msgspec

from layerdiff.export.program import Routine, Term, Unit
from layerdiff.graph.records import Note, Span
from layerdiff.graph.shapes import Mismatch, Port

NO_TORCH = 3
"""Its exit status if torch cannot be imported."""


@dataclass
class Request:
    unit: Unit
    entry: Routine
    inputs: list[Term]
    root: str
    """The id of the model's own card."""
    span: Span


class Answer(msgspec.Struct):
    outputs: dict[str, list[Port]] = {}
    """By the id of the card."""
    mismatch: Mismatch | None = None
    notes: list[Note] = []
