"""Arguments that narrow and page the long lists of a record. Without them a list is whole."""

import enum
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import strawberry

from layerdiff.api.enums import mirror_enum
from layerdiff.api.paging import After, page
from layerdiff.graph.captures import Capture
from layerdiff.graph.changes import ModelReview, ModelStatus, Status
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Graph, Kind, ModelList
from layerdiff.portal.answers import DatedReview, DrawnGraph

Wanted = Sequence[enum.Enum] | None
Some = Annotated[
    int | None, strawberry.argument(description="How many, at most 1,000. Null is all.")
]
AfterTarget = Annotated[
    str | None, strawberry.argument(description="The last target of the previous page.")
]


def _any_of(enumeration: type[enum.Enum]) -> Any:
    members = list.__class_getitem__(mirror_enum(enumeration))
    return strawberry.argument(
        graphql_type=members | None, description="Only those with one of these."
    )


def _is_among(value: enum.Enum, wanted: Wanted) -> bool:
    return wanted is None or any(each.value == value.value for each in wanted)


def _nodes(
    root: Graph,
    kind: Annotated[Wanted, _any_of(Kind)] = None,
    family: Annotated[Wanted, _any_of(Family)] = None,
    under: Annotated[
        str | None,
        strawberry.argument(description="Only the module with this path, and all that it holds."),
    ] = None,
    first: Some = None,
    after: After = None,
) -> object:
    inside: set[str] = set()
    for node in root.nodes:
        if under in (None, node.path) or node.parent in inside:
            inside.add(node.id)
    wanted = (
        node
        for node in root.nodes
        if node.id in inside and _is_among(node.kind, kind) and _is_among(node.family, family)
    )
    return page(wanted, lambda node: node.id, first, after)


def _edges(
    root: Graph,
    touching: Annotated[
        list[str] | None,
        strawberry.argument(
            description="Only those from or to one of these nodes, such as a page."
        ),
    ] = None,
) -> object:
    ends = set(touching or ())
    return [
        edge
        for edge in root.edges
        if touching is None or edge.source in ends or edge.target in ends
    ]


def _listed_models(
    root: ModelList,
    search: Annotated[str, strawberry.argument(description="A part of the target.")] = "",
    first: Some = None,
    after: AfterTarget = None,
) -> object:
    wanted = (model for model in root.models if search.casefold() in model.target.casefold())
    return page(wanted, lambda model: model.target, first, after)


def _reviewed_models(
    root: DatedReview,
    status: Annotated[Wanted, _any_of(ModelStatus)] = None,
    first: Some = None,
    after: AfterTarget = None,
) -> object:
    wanted = (model for model in root.models if _is_among(model.status, status))
    return page(wanted, lambda model: model.target, first, after)


def _changes(root: ModelReview, status: Annotated[Wanted, _any_of(Status)] = None) -> object:
    return [change for change in root.changes if _is_among(change.status, status)]


FILTERS: dict[type, dict[str, Callable[..., object]]] = {
    DrawnGraph: {"nodes": _nodes, "edges": _edges},
    Capture: {"nodes": _nodes, "edges": _edges},
    ModelList: {"models": _listed_models},
    DatedReview: {"models": _reviewed_models},
    ModelReview: {"changes": _changes},
}
