"""Which `state_dict` keys belong to the same layer under another name.

The evidence is that of the graph's correspondence, plus one step that the graph does not take: an
attribute that went is the one that came if they alone are declared, or used, alike.
"""

import ast
import re
from collections.abc import Hashable, Iterator
from functools import lru_cache

from layerdiff.projection.trace import Declaration, Trace
from layerdiff.projection.values import Class
from layerdiff.review.alignment import Key, unique_pairs
from layerdiff.review.both import Both
from layerdiff.review.correspondence import identity_of, match_declarations, signature_of
from layerdiff.source.outline import outline

_ATTRIBUTE = re.compile(r"(?<=\.)\w+")


def moved_keys(traces: Both[Trace]) -> dict[str, str]:
    """From an old key to its new one."""
    pairs = _pairs(traces)
    new_keys = {holder: key for key, holder in _own_keys(traces.after)}
    moved = {}
    for key, (declaration, rest) in _own_keys(traces.before):
        new_key = new_keys.get((pairs[declaration], rest)) if declaration in pairs else None
        if new_key is not None and new_key != key:
            moved[key] = new_key
    return moved


def _own_keys(trace: Trace) -> Iterator[tuple[str, tuple[Declaration, str]]]:
    """A shared module is declared once, so the keys under its other names say nothing of it."""
    for key, (declaration, rest) in trace.holders.items():
        if key == ".".join(filter(None, (declaration.path, rest))):
            yield key, (declaration, rest)


def _pairs(traces: Both[Trace]) -> dict[Declaration, Declaration]:
    holding = {
        owner
        for trace in traces
        for declaration, _ in trace.holders.values()
        for owner in _lineage(declaration)
    }
    pairs = match_declarations(traces.before.declaration, traces.after.declaration)
    taken = set(pairs.values())
    owners = list(pairs.items())
    for before, after in owners:
        old = [item for item in before.children if item in holding and item not in pairs]
        new = [item for item in after.children if item in holding and item not in taken]
        renamed = (_shifted(before, after, holding) or _renamed(old, new)) if old and new else {}
        for first, second in renamed.items():
            inner = match_declarations(first, second)
            pairs |= inner
            taken.update(inner.values())
            owners += inner.items()
    return pairs


def _lineage(declaration: Declaration | None) -> Iterator[Declaration]:
    while declaration:
        yield declaration
        declaration = declaration.owner


def _shifted(
    before: Declaration, after: Declaration, holding: set[Declaration]
) -> dict[Declaration, Declaration]:
    """`fc1, fc2` that became `fc2, fc3`: where all uses line up, a kept name proves nothing."""
    old, new = ([item for item in side.children if item in holding] for side in (before, after))
    pairs = unique_pairs(old, new, _by_use(old + new, is_placed=True))
    return pairs if len(pairs) == len(old) == len(new) else {}


def _by_use(members: list[Declaration], is_placed: bool = False) -> Key[Declaration]:
    lone = frozenset(item.name for item in members if item.name)

    def used_alike(item: Declaration) -> Hashable:
        holders = (owner.module for owner in _lineage(item.owner))
        cls = next((module.cls for module in holders if module and module.cls), None)
        uses = _uses(cls, item.name, lone) if cls and item.name else ()
        evidence = uses if is_placed else tuple(text for _, text in uses)
        return (identity_of(item), evidence) if uses else None

    return used_alike


def _renamed(old: list[Declaration], new: list[Declaration]) -> dict[Declaration, Declaration]:
    keys: tuple[Key[Declaration], ...] = (_by_use(old + new), signature_of, _written)
    pairs: dict[Declaration, Declaration] = {}
    for key in keys:
        taken = set(pairs.values())
        found = unique_pairs(
            (item for item in old if item not in pairs),
            (item for item in new if item not in taken),
            key,
        )
        # Two entries that the graph could not match stay unmatched.
        pairs |= {first: second for first, second in found.items() if first.name or second.name}
    return pairs


def _written(declaration: Declaration) -> Hashable:
    node = declaration.created.node
    return (identity_of(declaration), ast.dump(node)) if isinstance(node, ast.Call) else None


def _uses(cls: Class, name: str, lone: frozenset[str]) -> tuple[tuple[int, str], ...]:
    """The statements that read an attribute and their places, with the `lone` names blanked."""

    def blank(match: re.Match[str]) -> str:
        return "!" if match[0] == name else "?" if match[0] in lone else match[0]

    return tuple(
        (place, _ATTRIBUTE.sub(blank, _heading(line.statement)))
        for base in cls.order
        if isinstance(base, Class)
        for unit in outline(base.scope.definition).values()
        for place, line in enumerate(unit.lines)
        if name in line.attributes and _reads(line.statement, name)
    )


def _reads(statement: ast.stmt, name: str) -> bool:
    return any(
        isinstance(node, ast.Attribute) and node.attr == name and isinstance(node.ctx, ast.Load)
        for node in ast.walk(statement)
    )


@lru_cache(maxsize=1024)
def _heading(statement: ast.stmt) -> str:
    return ast.unparse(statement).partition("\n")[0]
