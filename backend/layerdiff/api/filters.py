"""Arguments that narrow and page the long lists of a record. Without them a list is whole."""

import enum
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any, cast

import strawberry

from layerdiff.api.enums import mirror_enum
from layerdiff.api.paging import After, Item, page
from layerdiff.captures.opening import LazyCapture
from layerdiff.errors import BadArgument
from layerdiff.graph.captures import Capture
from layerdiff.graph.changes import ModelReview, ModelStatus, Status
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Edge, Graph, Kind, ModelList, Node
from layerdiff.portal.answers import DatedReview, DrawnGraph

Wanted = Sequence[enum.Enum] | None
Some = Annotated[
    int | None, strawberry.argument(description="How many, at most 1,000. Null is all.")
]
AfterTarget = Annotated[
    str | None, strawberry.argument(description="The last target of the previous page.")
]
Touching = Annotated[
    list[str] | None,
    strawberry.argument(description="Only those from or to one of these nodes, such as a page."),
]

MAX_UNPAGED = 5000
"""Of a capture's nodes or edges. Typed lists are resolved on the event loop, field by field."""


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
) -> list[Node]:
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
    touching: Touching = None,
) -> list[Edge]:
    ends = set(touching or ())
    return [
        edge
        for edge in root.edges
        if touching is None or edge.source in ends or edge.target in ends
    ]


@wraps(_nodes)
def _captured_nodes(root: LazyCapture, **filters: Any) -> list[Node]:
    chosen = _few(_nodes(cast(Graph, root), **filters))
    return root.whole_nodes({node.id for node in chosen})


def _captured_edges(
    root: Capture,
    touching: Touching = None,
    first: Some = None,
    skip: Annotated[
        int, strawberry.argument(description="How many came on earlier pages. Edges have no id.")
    ] = 0,
) -> list[Edge]:
    if skip < 0:
        raise BadArgument("skip must not be negative")
    return _few(page(_edges(root, touching)[skip:], str, first, None))


def _few(items: list[Item]) -> list[Item]:
    if len(items) > MAX_UNPAGED:
        raise BadArgument(
            f"this list has {len(items):,} items, and the limit is {MAX_UNPAGED:,}; "
            "page it with `first`, or ask for `diagram`"
        )
    return items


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
    Capture: {"nodes": _captured_nodes, "edges": _captured_edges},
    ModelList: {"models": _listed_models},
    DatedReview: {"models": _reviewed_models},
    ModelReview: {"changes": _changes},
}
