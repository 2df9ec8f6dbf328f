"""Leaves out what an edited config shows in a model that makes no use of the edit.

One config serves many classes, and most of them ignore most of its fields.
"""

from collections.abc import Collection, Iterator

from layerdiff.graph.changes import Change
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Span
from layerdiff.projection.symbols import describe
from layerdiff.projection.values import Instance, Module
from layerdiff.review.both import Both
from layerdiff.review.sides import Side
from layerdiff.review.unseen import member_names, was_evaluated
from layerdiff.review.wording import overlap
from layerdiff.source.files import Definition
from layerdiff.source.outline import Line, Unit, outline


def without_idle(
    changes: list[Change], sides: Both[Side], edited: list[Definition], is_complete: bool
) -> list[Change]:
    configs = {definition.name for definition in edited if definition.classes}
    holders = [change for change in changes if _only_holds(change, configs)]
    if not is_complete:
        # Unknown code may read any field, so the holders go only if something else shows the edit.
        return [change for change in changes if change not in holders] or changes
    kept = [
        change for change in changes if change not in holders and not _is_unnamed(change, sides)
    ]
    if kept or not _is_read_elsewhere(sides, configs):
        return kept
    return [change for change in holders if change.kind is Kind.ATTRIBUTE]


def _only_holds(change: Change, configs: set[str]) -> bool:
    """Whether it is a module that is handed the config, or an attribute that keeps it."""
    texts = [text or "" for item in change.fields for text in (item.before, item.after)]
    is_holder = change.kind in (Kind.MODULE, Kind.ATTRIBUTE) and bool(texts)
    return is_holder and all(text.partition("(")[0] in configs for text in texts)


def _is_read_elsewhere(sides: Both[Side], configs: set[str]) -> bool:
    """Whether code that was not evaluated names a field that differs in a kept config."""
    old, new = (set(_kept_fields(side, configs)) for side in sides)
    names = {str(name) for name, _ in old ^ new}
    return any(
        not was_evaluated(line, side.trace.coverage)
        for side in sides
        for line in _lines_naming(side, names)
    )


def _kept_fields(side: Side, configs: set[str]) -> Iterator[tuple[object, str]]:
    modules = (item.module for item in side.trace.declaration.walk() if item.module)
    values = (value for module in modules for value in module.slots.values())
    kept = {id(item): item for item in values if isinstance(item, Instance)}
    for value in kept.values():
        if not isinstance(value, Module) and value.cls and value.cls.name in configs:
            yield from ((name, describe(item).key) for name, item in value.slots.items())


def _is_unnamed(change: Change, sides: Both[Side]) -> bool:
    spans = zip((change.before, change.after), sides, strict=True)
    return change.kind is Kind.STATEMENT and all(
        _holds_unnamed_members(span, side) for span, side in spans if span
    )


def _holds_unnamed_members(span: Span, side: Side) -> bool:
    members: set[str] = set()
    for definition, unit, line in _lines_in(side, span.file):
        if overlap(span, definition.file.heading(line.statement)):
            names = member_names(unit, line) if definition.classes else set()
            if not names or was_evaluated(line, side.trace.coverage):
                return False
            members |= names
    if not members or any(name.startswith("__") for name in members):
        return False
    return not any(_lines_naming(side, members))


def _lines_naming(side: Side, attributes: Collection[str]) -> Iterator[Line]:
    """A skeleton has no attributes, so a file that holds one of these is read whole."""
    for path in dict.fromkeys(item.file.path for item in side.reach.definitions.values()):
        content = side.revision.source.content(path)
        if any(not name.isascii() or name.encode() in content for name in attributes):
            lines = (line for _, _, line in _lines_in(side, path))
            yield from (line for line in lines if not line.attributes.isdisjoint(attributes))


def _lines_in(side: Side, path: str) -> Iterator[tuple[Definition, Unit, Line]]:
    reached = (item for item in side.reach.definitions.values() if item.file.path == path)
    for definition in map(side.revision.whole, reached):
        for unit in outline(definition).values():
            yield from ((definition, unit, line) for line in unit.lines)
