"""The limits on each value in a capture file, as types that msgspec checks while it decodes."""

import re
from functools import cache
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec
from msgspec import Meta

from layerdiff.graph.captures import Capture
from layerdiff.graph.execution import Execution
from layerdiff.graph.nodes import Node
from layerdiff.graph.records import Note, Record, Span
from layerdiff.graph.shapes import Port
from layerdiff.graph.weights import Count, Weights

MAX_ITEMS = 1_000_000
"""Of any list or object. Writes to a tensor with many views give far more edges than nodes."""
MAX_FILES = 20_000
MAX_TEXT = 65_536
MAX_NAME = 1024
"""Of a file's path, a node's id and a class."""
MAX_DIMENSIONS = 256

_NO_NUL = r"\A[^\x00]*\Z"
_RELATIVE = r"\A(?![/\\]|[A-Za-z]:[/\\])(?!(?s:.*[/\\])?\.\.(?:[/\\]|\Z))[^\x00]*\Z"
_BLOB_ID = r"\A(?:[0-9a-f]{40})?\Z"
_PATTERNS = {
    _NO_NUL: "a text holds a NUL character",
    _RELATIVE: "a file's path must be relative, with no `..` and no NUL character",
    _BLOB_ID: "expected a git blob id of 40 hexadecimal digits, or an empty text",
}

_Text = Annotated[str, Meta(max_length=MAX_TEXT, pattern=_NO_NUL)]
_Path = Annotated[str, Meta(max_length=MAX_NAME, pattern=_RELATIVE)]
_Files = Annotated[dict[_Path, Annotated[str, Meta(pattern=_BLOB_ID)]], Meta(max_length=MAX_FILES)]
_Count = Annotated[int, Meta(ge=0, le=2**53 - 1)]
"""What JavaScript holds exactly."""
_Total = Annotated[int, Meta(ge=0, le=2**63 - 1)]
"""What a column holds. A large batch passes 2**53, and totals are only ever shown rounded."""
_Size = Annotated[int, Meta(ge=-1, le=2**53 - 1)]
"""It is -1 where a tensor is ragged, or its size depends on values that are not there."""

_LEAVES: dict[object, object] = {
    str: _Text,
    int: Annotated[int, Meta(ge=0, le=2**31 - 1)],  # GraphQL's `Int`.
    Count: _Count,
}
_FIELDS: dict[tuple[type, str], object] = {
    (Span, "file"): _Path,
    (Note, "file"): _Path,
    (Capture, "sources"): _Files,
    (Capture, "libraries"): _Files,
    (Node, "id"): Annotated[str, Meta(min_length=1, max_length=MAX_NAME, pattern=_NO_NUL)],
    (Port, "shape"): Annotated[list[_Size], Meta(max_length=MAX_DIMENSIONS)],
    (Weights, "state"): Annotated[dict[_Text, list[_Size]], Meta(max_length=MAX_ITEMS)],
    (Execution, "definition"): _Path | None,
    (Execution, "flops"): _Total,
    (Execution, "activation_bytes"): _Total,
}


@cache
def bounded(record: type[Record]) -> Any:
    """A twin of the record that refuses values past their limits, and encodes no defaults."""
    fields = [
        (
            field.name,
            _FIELDS.get((record, field.name)) or _bounded_type(field.type),
            msgspec.field(default=field.default, default_factory=field.default_factory),  # type: ignore[call-overload]
        )
        for field in msgspec.structs.fields(record)
    ]
    # Decoded JSON has no cycles, and looking for them would take most of the time.
    return msgspec.defstruct(
        record.__name__, fields, rename="camel", kw_only=True, omit_defaults=True, gc=False
    )


def _bounded_type(annotation: Any) -> Any:
    if annotation in _LEAVES:
        return _LEAVES[annotation]
    origin = get_origin(annotation)
    if origin in (list, dict):
        items = tuple(map(_bounded_type, get_args(annotation)))
        return Annotated[origin[items], Meta(max_length=MAX_ITEMS)]
    if origin in (Union, UnionType):
        present, _ = get_args(annotation)
        return _bounded_type(present) | None
    if origin is None and issubclass(annotation, Record):
        return bounded(annotation)
    return annotation


def explain(error: msgspec.ValidationError) -> str:
    """The field's path and its fault, with our patterns in words."""
    fault, _, place = str(error).rpartition(" - at ")
    if not fault:
        fault, place = place, "`$`"
    for pattern, meaning in _PATTERNS.items():
        if fault.endswith(repr(pattern)):
            fault = meaning
    # An enum's wrong value is quoted whole.
    fault = re.sub(r"(?s)(?<=\A.{120}).+", "…", fault)
    place = place.replace("`key` in", "a key of").replace("`", "")
    return f"at {place}: {fault[0].lower()}{fault[1:]}"
