"""GraphQL types derived from the records, so that each record is written once.

Resolvers return the records themselves: a derived type only tells Strawberry their shape.
"""

import enum
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NewType, Union, get_args, get_origin

import msgspec
import strawberry
from strawberry.types.scalar import ScalarDefinition

from layerdiff.api.descriptions import describe
from layerdiff.api.enums import mirror_enum
from layerdiff.api.filters import FILTERS
from layerdiff.export.key_folding import KeyRow, state_rows
from layerdiff.export.weights_wording import WeightsSummary, summarise, total
from layerdiff.graph.changes import ModelReview
from layerdiff.graph.diagram import Diagram, ModelDiff
from layerdiff.graph.weights import Count, Weights
from layerdiff.portal.answers import DatedReview, DrawnGraph

BigInt = NewType("BigInt", int)
ShapeMap = NewType("ShapeMap", object)
CaptureComparisonJSON = NewType("CaptureComparisonJSON", object)
DiagramJSON = NewType("DiagramJSON", object)
ModelDiffJSON = NewType("ModelDiffJSON", object)
TextMap = NewType("TextMap", object)

# The values stay records until the response is encoded, which msgspec does in one pass.
SCALARS: dict[object, ScalarDefinition] = {
    BigInt: strawberry.scalar(
        name="BigInt", description="A whole number of any size, sent as a JSON number."
    ),
    ShapeMap: strawberry.scalar(
        name="ShapeMap", description="A JSON object whose values are lists of `BigInt`."
    ),
    CaptureComparisonJSON: strawberry.scalar(
        name="CaptureComparisonJSON",
        description="A JSON object that follows capture-comparison.schema.json.",
    ),
    DiagramJSON: strawberry.scalar(
        name="DiagramJSON",
        description="A JSON object: the `Diagram` of model-diff.schema.json.",
    ),
    ModelDiffJSON: strawberry.scalar(
        name="ModelDiffJSON",
        description="A JSON object that follows model-diff.schema.json.",
    ),
    TextMap: strawberry.scalar(
        name="TextMap", description="A JSON object whose values are strings."
    ),
}

_LEAVES: dict[object, object] = {
    str: str,
    int: int,
    bool: bool,
    Literal[1]: int,
    Count: BigInt,
    Diagram: DiagramJSON,
    ModelDiff: ModelDiffJSON,
    dict[str, str]: TextMap,
    dict[str, list[Count]]: ShapeMap,
}

_NAMES: dict[type, str] = {DrawnGraph: "Graph", DatedReview: "Review"}


def _itself(root: ModelDiff) -> object:
    return root


def _weights_summary(root: ModelReview) -> object:
    return summarise(root)


def _folded_state(root: Weights) -> object:
    return state_rows(root)


def _total(root: Weights) -> object:
    return total(root)


_COMPUTED: dict[type, dict[str, tuple[Callable[..., object], object]]] = {
    ModelDiff: {"document": (_itself, ModelDiff)},
    ModelReview: {"weights_summary": (_weights_summary, WeightsSummary | None)},
    Weights: {"folded_state": (_folded_state, list[KeyRow]), "total": (_total, str)},
}
"""Fields that a record does not hold, each with its resolver and its annotation."""


@cache
def mirror(record: type[msgspec.Struct]) -> Any:
    """The GraphQL object type with the fields of this record."""
    filters: Any = FILTERS.get(record, {})
    members = {
        field.name: strawberry.field(
            filters.get(field.name),
            graphql_type=_graphql_type(field.type),
            description=describe(record, field.name),
        )
        for field in msgspec.structs.fields(record)
        # GraphQL has no type for a field that can only be null.
        if field.type not in (None, NoneType)
    }
    for name, (resolver, annotation) in _COMPUTED.get(record, {}).items():
        members[name] = strawberry.field(
            resolver, graphql_type=_graphql_type(annotation), description=describe(record, name)
        )
    name = _NAMES.get(record, record.__name__)
    return strawberry.type(type(name, (), members), description=describe(record))


def list_of(record: type[msgspec.Struct]) -> Any:
    return _list(mirror(record))


def _list(item: Any) -> Any:
    return list.__class_getitem__(item)


def _graphql_type(annotation: Any) -> Any:
    if annotation in _LEAVES:
        return _LEAVES[annotation]
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is list:
        return _list(_graphql_type(arguments[0]))
    if origin in (Union, UnionType) and arguments[1:] == (NoneType,):
        return _graphql_type(arguments[0]) | None
    if origin is None and issubclass(annotation, enum.Enum):
        return mirror_enum(annotation)
    if origin is None and issubclass(annotation, msgspec.Struct):
        return mirror(annotation)
    raise TypeError(f"no GraphQL type for {annotation}")
