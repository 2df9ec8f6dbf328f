"""What a review of one model says, in the terms of a history."""

from msgspec import field
from msgspec.structs import replace

from layerdiff.export.change_rows import Row, change_rows, fits_a_line
from layerdiff.export.phrases import clip, count
from layerdiff.graph.changes import Change, ModelReview, Status
from layerdiff.graph.records import Record
from layerdiff.graph.weights import Count, Verdict, WeightsChange
from layerdiff.snapshots.history import Commit
from layerdiff.store.tables.live import EntryKind

KEPT_CHANGES = 20

_NAMED_ROWS = 3
_LONGEST_VALUE = 40
_LONGEST_NAME = 60


class Finding(Record, frozen=True, kw_only=True):
    """Stored as JSON, so a new field needs a default."""

    base: str
    commit: Commit
    kind: EntryKind | None = None
    """None if the model is as it was."""
    summary: str = ""
    changes: list[Change] = field(default_factory=list)
    change_count: int = 0
    is_different: bool = False
    """Whether the graph differs, which begins a revision."""
    problem: str | None = None
    """Why the model cannot be drawn at the commit."""
    call: str | None = None
    is_call_given: bool = False
    """Whether a review would choose another call if it was not given this one."""
    parameters: Count | None = None
    parameters_before: Count | None = None
    checkpoint: Verdict | None = None


def with_review(finding: Finding, model: ModelReview) -> Finding:
    kept = [replace(change, nodes=[]) for change in model.changes[:KEPT_CHANGES]]
    finding = replace(finding, changes=kept, change_count=len(model.changes))
    if (weights := model.weights) is None:
        return finding
    has_both = finding.kind not in (EntryKind.ADDED, EntryKind.REMOVED)
    has_after = weights.complete and finding.kind is not EntryKind.REMOVED
    has_before = weights.complete and finding.kind is not EntryKind.ADDED
    return replace(
        finding,
        call=call_of(weights),
        parameters=weights.parameters_after if has_after else None,
        parameters_before=weights.parameters_before if has_before else None,
        checkpoint=weights.verdict if has_both else None,
    )


def call_of(weights: WeightsChange) -> str:
    return f"{weights.file}:{weights.call}"


def summary_of(changes: list[Change]) -> str:
    """Such as `fc: out_features 8 → 16; act added`. What is proven comes first."""
    proven = [change for change in changes if change.status is not Status.UNRESOLVED]
    # An edit also changes the inputs of what follows it, which is no news.
    telling = [change for change in proven if change.status is not Status.INPUTS] or proven
    # A lost residual matters more than a width, and only the first few are named.
    telling.sort(
        key=lambda change: (change.status is not Status.REMOVED, change.status is not Status.ADDED)
    )
    phrases = list(dict.fromkeys(map(_phrase, change_rows(telling))))
    parts = phrases[:_NAMED_ROWS]
    if more := len(phrases[_NAMED_ROWS:]):
        parts.append(f"{more} more")
    if unresolved := [change for change in changes if change.status is Status.UNRESOLVED]:
        parts.append(count(len(unresolved), "unresolved edit"))
        if not proven:
            names = ", ".join(dict.fromkeys(change.path or change.title for change in unresolved))
            parts[-1] += f": {clip(names, _LONGEST_NAME)}"
    return "; ".join(parts)


def _phrase(row: Row) -> str:
    change = row.change
    name = clip(row.name, _LONGEST_NAME) if row.size <= _NAMED_ROWS else count(row.size, "block")
    if change.status in (Status.ADDED, Status.REMOVED):
        return f"{name} {change.status}" + (
            f" in {clip(row.within, _LONGEST_NAME)}" if row.within else ""
        )
    match change.fields:
        case [only] if only.before and only.after and fits_a_line(only):
            if max(len(only.before), len(only.after)) <= _LONGEST_VALUE:
                return f"{name}: {only.name} {only.before} → {only.after}"
    return f"{name}: {change.message[:1].lower()}{change.message[1:]}"
