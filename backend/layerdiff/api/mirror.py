"""GraphQL types derived from the records, so that each record is written once.

Resolvers return the records themselves: a derived type only tells Strawberry their shape.
"""

import ast
import enum
import inspect
import itertools
from functools import cache
from typing import Any, NewType

import msgspec
import strawberry
from msgspec import inspect as shapes
from strawberry.types.scalar import ScalarDefinition

from layerdiff.api.answers import DatedReview, DrawnGraph
from layerdiff.api.descriptions import DESCRIPTIONS
from layerdiff.graph.diagram import Diagram, ModelDiff

DiagramJSON = NewType("DiagramJSON", object)
ModelDiffJSON = NewType("ModelDiffJSON", object)
TextMap = NewType("TextMap", object)

# The values stay records until the response is encoded, which msgspec does in one pass.
SCALARS: dict[object, ScalarDefinition] = {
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

_NAMES: dict[type, str] = {DrawnGraph: "Graph", DatedReview: "Review"}


def _itself(root: ModelDiff) -> object:
    return root


@cache
def mirror(record: type[msgspec.Struct]) -> Any:
    """The GraphQL object type with the fields of this record."""
    shape = shapes.type_info(record)
    assert isinstance(shape, shapes.StructType)
    members = {
        field.name: strawberry.field(
            graphql_type=_graphql_type(field.type), description=_describe(record, field.name)
        )
        for field in shape.fields
        # GraphQL has no type for a field that can only be null.
        if not isinstance(field.type, shapes.NoneType)
    }
    if record is ModelDiff:
        members["document"] = strawberry.field(
            _itself, graphql_type=ModelDiffJSON, description=_describe(record, "document")
        )
    name = _NAMES.get(record, record.__name__)
    return strawberry.type(type(name, (), members), description=_describe(record))


def list_of(record: type[msgspec.Struct]) -> Any:
    return _list(mirror(record))


def _list(item: Any) -> Any:
    return list.__class_getitem__(item)


def _graphql_type(shape: shapes.Type) -> Any:
    match shape:
        case shapes.StrType():
            return str
        case shapes.IntType():
            return int
        case shapes.BoolType():
            return bool
        case shapes.EnumType(cls=enumeration):
            return _mirror_enum(enumeration)
        case shapes.StructType(cls=record):
            return DiagramJSON if record is Diagram else mirror(record)
        case shapes.ListType(item_type=item):
            return _list(_graphql_type(item))
        case shapes.DictType(value_type=shapes.StrType()):
            return TextMap
        case shapes.UnionType(types=(present, shapes.NoneType())):
            return _graphql_type(present) | None
    raise TypeError(f"no GraphQL type for {shape}")


@cache
def _mirror_enum(enumeration: type[enum.Enum]) -> Any:
    # Strawberry writes on the enum that it is given, so it gets a copy with equal values.
    members = {
        member.name: strawberry.enum_value(
            member.value, description=_describe(enumeration, member.name)
        )
        for member in enumeration
    }
    copy: Any = enum.Enum(enumeration.__name__, members)  # type: ignore[misc]
    return strawberry.enum(copy, description=_describe(enumeration))


def _describe(owner: type, member: str = "") -> str | None:
    """The docstring of a class or of one of its members, else its entry in `DESCRIPTIONS`."""
    for ancestor in owner.__mro__:
        if not ancestor.__module__.startswith("layerdiff."):
            break
        listed = DESCRIPTIONS.get(ancestor.__name__, {})
        if text := _docstrings(ancestor).get(member) or listed.get(member):
            return text
        if not member:
            break
    return None


@cache
def _docstrings(owner: type) -> dict[str, str]:
    """Python keeps no docstrings of attributes, so they are read from the class's source."""
    definition = ast.parse(inspect.getsource(owner)).body[0]
    assert isinstance(definition, ast.ClassDef)
    found = {"": ast.get_docstring(definition) or ""}
    for pair in itertools.pairwise(definition.body):
        match pair:
            case (
                ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]),
                ast.Expr(ast.Constant(str(text))),
            ):
                found[name] = inspect.cleandoc(text)
    return found
