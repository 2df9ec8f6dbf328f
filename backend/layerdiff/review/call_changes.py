"""Edits that reach a model only through the call that builds it, such as a config's default.

The class as written cannot show them, so the configured models are compared too, and what that
adds is laid on the as-written picture.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from layerdiff.graph.changes import Change, Field, NodePair, Status
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Span
from layerdiff.graph.weights import CallOrigin, WeightsChange
from layerdiff.projection.publish import placed_nodes
from layerdiff.projection.targets import Target
from layerdiff.review.affected import Affected
from layerdiff.review.both import Both
from layerdiff.review.builds import SMALL
from layerdiff.review.checkpoints import weights_differ
from layerdiff.review.choice import Built
from layerdiff.review.comparison import Comparison, compare, read_side
from layerdiff.review.findings import statement_change
from layerdiff.review.idle_changes import without_idle
from layerdiff.review.sides import Side
from layerdiff.review.wording import overlap
from layerdiff.source.files import Definition


def add_call_changes(
    written: Comparison, built: Built, weights: WeightsChange, affected: Affected
) -> None:
    before, after = (item.side if item else None for item in built.builds)
    if before is None or after is None:
        return
    targets = Both(before.target, after.target)
    edited = [
        definition
        for side, model in zip((before, after), written.sides, strict=True)
        for definition in _setup(side.target, model, side)
        if affected.differs(definition.key)
    ]
    is_refilled = not before.trace.coverage.is_filled_like(after.trace.coverage)
    if not (edited or is_refilled or (not written.changes and _must_show(weights))):
        return
    revisions = (side.revision for side in written.sides)
    # Without `forward`, what only it reads shows as an attribute or as unresolved, and is not lost.
    is_large = before is not after and built.present[-1].cost > SMALL
    sides = Both(before, after) if is_large else Both(*map(read_side, revisions, targets))
    configured = compare(sides)
    keys = {definition.key for definition in edited}
    found = [
        change
        for change in configured.changes
        if _comes_from_call(change, configured, keys)
        if not (written.changes and change.status is Status.INPUTS)
    ]
    if built.origin is CallOrigin.CONFIG:
        found = without_idle(found, configured.sides, edited, built.is_complete)
    if found and built.origin is CallOrigin.CONFIG:
        # Every default was used, so the configured comparison accounts for the config's edits.
        written.changes = [
            change
            for change in written.changes
            if not (change.kind is Kind.STATEMENT and _lies_in(change, written, keys))
        ]
    _merge(written, found)


def unexplained_change(weights: WeightsChange, sides: Both[Side]) -> Iterator[Change]:
    """Stands in for an edit that shows in the weights and nowhere else."""
    if _must_show(weights):
        spans = Both[Span | None](
            *(side.definition.file.heading(side.definition.bindings[-1]) for side in sides)
        )
        change = statement_change(weights.call, Field("source", None, None), spans)
        what = "no longer constructs" if weights.failure_after else "builds other weights"
        yield replace(change, message=f"The call {what}", fields=[], reached=True)


def _must_show(weights: WeightsChange) -> bool:
    is_failure_new_or_gone = bool(weights.failure_before) != bool(weights.failure_after)
    return weights_differ(weights) or is_failure_new_or_gone


def is_call_edited(call: Target, sides: Both[Side | None], affected: Affected) -> bool:
    """Whether an edit may reach a model through a call, as far as can be told without building."""
    return any(
        affected.differs(definition.key)
        for side in filter(None, sides)
        for definition in _setup(call, side)
    )


def _setup(call: Target, model: Side, built: Side | None = None) -> Iterator[Definition]:
    """What a call uses beyond the class, and its arguments even where the class names them."""
    revision = model.revision
    if built and built.revision is revision:
        reach = built.reach
    else:
        reach = revision.dependencies.reach(revision.named_by(call))
    yield from (
        definition
        for key, definition in reach.definitions.items()
        if key not in model.reach.definitions
    )
    # The class as written evaluates the helpers that it shares with a factory, but no config.
    yield from (item for item in revision.up_to_models(call) if item.classes)


def _comes_from_call(change: Change, configured: Comparison, keys: set[str]) -> bool:
    """False for what can only repeat the comparison of the class as written."""
    return change.kind is not Kind.STATEMENT or _lies_in(change, configured, keys)


def _lies_in(change: Change, comparison: Comparison, keys: set[str]) -> bool:
    for span, side in zip((change.before, change.after), comparison.sides, strict=True):
        for key in keys & side.reach.definitions.keys():
            definition = side.revision.whole(side.reach.definitions[key])
            spans = map(definition.file.span, definition.statements)
            if any(overlap(span, other) for other in spans):
                return True
    return False


def _merge(written: Comparison, found: list[Change]) -> None:
    own = len(written.changes)
    nodes = [
        [node for node, _ in placed_nodes(side.trace) if node.parent] for side in written.sides
    ]
    before_ids = {new: old for old, new in written.node_pairs.items()}
    for change in found:
        twins = (
            index
            for index, other in enumerate(written.changes[:own])
            if other.status is not Status.INPUTS
            if overlap(change.before, other.before) or overlap(change.after, other.after)
        )
        if (index := next(twins, None)) is not None:
            written.changes[index] = _with_fields(written.changes[index], change)
            continue
        old, new = (
            [node.id for node in side if node.span == span and node.kind is change.kind]
            for side, span in zip(nodes, (change.before, change.after), strict=True)
        )
        pairs = [NodePair(item, written.node_pairs.get(item)) for item in old]
        pairs = list(dict.fromkeys(pairs + [NodePair(before_ids.get(item), item) for item in new]))
        # The tile stays in the source even where the call no longer builds it.
        is_kept = change.status in (Status.ADDED, Status.REMOVED)
        for pair in pairs:
            written.statuses.setdefault(pair, Status.MODIFIED if is_kept else change.status)
        is_placed = change.kind is not Kind.STATEMENT
        written.changes.append(
            replace(change, nodes=pairs, reached=is_placed or None, through_call=True)
        )
    written.changes.sort(key=lambda change: change.kind is Kind.STATEMENT)


def _with_fields(change: Change, twin: Change) -> Change:
    """One place can be edited and be reached by the call's edit. It then shows both."""
    if not (change.status is twin.status is Status.MODIFIED and change.type == twin.type):
        return change
    names = {item.name for item in change.fields}
    return replace(change, fields=change.fields + [f for f in twin.fields if f.name not in names])
