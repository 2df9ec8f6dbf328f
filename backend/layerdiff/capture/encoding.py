"""A request for shapes as JSON, since it may cross a network and so cannot be a pickle.

A program shares its routines and terms, so it is written as a table. A row is a JSON scalar, or a
type's name followed by the numbers of the earlier rows that are its parts.
"""

import dataclasses
import json
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any

import msgspec

from layerdiff.capture.messages import Request
from layerdiff.catalog import Passing
from layerdiff.export.program import Action, Entry, Form, Routine, Slot, Step, Term, Unit
from layerdiff.graph.records import Note, Span

_RECORDS = Request, Unit, Routine, Slot, Step, Term, Entry, Note, Span
_BUILDERS: dict[str, Callable[..., object]] = {
    **{record.__name__: record for record in _RECORDS},
    **{kind.__name__: kind.__members__.__getitem__ for kind in (Action, Form, Passing)},
    "tuple": lambda *parts: parts,
    "list": lambda *parts: list(parts),
    "set": lambda *parts: set(parts),
    "dict": lambda *parts: dict(zip(parts[::2], parts[1::2], strict=True)),
    "bytes": bytes.fromhex,
    "complex": complex,
    "ellipsis": lambda: ...,
}


def encode_request(request: Request) -> bytes:
    rows: list[object] = []
    # Each value is kept, or a later one could get its id.
    numbers: dict[int, tuple[int, object]] = {}

    def add(value: object) -> int:
        if id(value) not in numbers:
            if isinstance(value, str | int | float | None):
                rows.append(value)
            else:
                rows.append([type(value).__name__, *[add(part) for part in _parts(value)]])
            numbers[id(value)] = len(rows) - 1, value
        return numbers[id(value)][0]

    add(request)
    # Not msgspec, as a constant may be infinite or hold a lone surrogate.
    return json.dumps(rows, separators=(",", ":")).encode()


def _parts(value: Any) -> Iterable[object]:
    match value:
        case Enum():
            return [value.name]
        case msgspec.Struct():
            return msgspec.structs.astuple(value)
        case tuple() | list() | set():
            return value
        case dict():
            return [part for pair in value.items() for part in pair]
        case bytes():
            return [value.hex()]
        case complex():
            return value.real, value.imag
    return [] if value is ... else [getattr(value, each.name) for each in dataclasses.fields(value)]


def decode_request(content: bytes) -> Request:
    """Builds nothing but the records of a program, and plain values."""
    values: list[Any] = []
    for row in json.loads(content):
        if isinstance(row, list):
            kind, *parts = row
            values.append(_BUILDERS[kind](*(values[part] for part in parts)))
        else:
            values.append(row)
    if not isinstance(values[-1], Request):
        raise ValueError("this is no request for shapes")
    return values[-1]
