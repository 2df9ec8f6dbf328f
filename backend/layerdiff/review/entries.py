"""What the source alone says about which entry of a container is which."""

import ast
from collections.abc import Hashable

from layerdiff.projection.trace import Declaration
from layerdiff.review.alignment import unique_pairs


def pair_entries(old: list[Declaration], new: list[Declaration]) -> dict[Declaration, Declaration]:
    pairs = unique_pairs(old, new, _local) if _locals(old) == _locals(new) else {}
    taken = set(pairs.values())
    written = unique_pairs(old, new, _source)
    return pairs | {a: b for a, b in written.items() if a not in pairs and b not in taken}


def _source(entry: Declaration) -> Hashable:
    """How an entry is written, through the helpers that made it."""
    nodes = (entry.created.node, *(call for _, call in entry.created.calls[1:]))
    return tuple(map(ast.dump, nodes)) if len(nodes) > 1 else None


def _local(entry: Declaration) -> str | None:
    """The `encode` of `encode = nn.Linear(4, 4)`."""
    match entry.created.statement:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
            return name if value is entry.created.node else None
    return None


def _locals(entries: list[Declaration]) -> list[str | None]:
    """In the order of their assignments. If that differs, the names may have been exchanged."""
    return [_local(item) for item in sorted(filter(_local, entries), key=_line)]


def _line(entry: Declaration) -> int:
    return entry.created.node.lineno
