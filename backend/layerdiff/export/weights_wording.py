"""What a review says of a model's weights, in the same words on every surface."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec.structs import replace

from layerdiff.export.key_folding import KeyRow, fold_keys, in_index_order
from layerdiff.export.phrases import count, shape_text
from layerdiff.graph.changes import ModelReview, ModelStatus
from layerdiff.graph.records import Note, Record
from layerdiff.graph.weights import CallOrigin, Weights, WeightsChange


class Outcome(StrEnum):
    """The verdict, or what takes its place. The gravest comes first."""

    BROKEN = "broken"
    """The new revision does not construct."""
    FAILS = "fails"
    """An old checkpoint is refused."""
    DIFFERS = "differs"
    """An old checkpoint loads, but not as saved."""
    UNKNOWN = "unknown"
    """It cannot be told whether an old checkpoint loads."""
    LOADS = "loads"
    """An old checkpoint loads, each tensor into the same layer."""
    NEW = "new"
    """The model was added, so it has no old checkpoint."""


class KeyChange(StrEnum):
    """What became of a `state_dict` key."""

    ADDED = "added"
    """Only the new side has it."""
    REMOVED = "removed"
    """Only the old side has it."""
    RESHAPED = "reshaped"
    """Its tensor has another shape."""
    RENAMED = "renamed"
    """Its tensor has another key."""
    MOVED = "moved"
    """Its tensor has another key, and one of the two keys is on both sides."""
    TIED = "tied"
    """It now shares its tensor with another key."""
    UNTIED = "untied"
    """It no longer shares its tensor with another key."""
    REASSIGNED = "reassigned"
    """It now belongs to another layer."""


class KeyGroup(Record, frozen=True):
    """The keys that changed in one way."""

    change: KeyChange
    """What became of them."""
    count: int
    """How many there are."""
    rows: list[KeyRow]
    """The keys, folded."""


class WeightsSummary(Record, frozen=True, kw_only=True):
    """A model's change of weights, worded for people."""

    outcome: Outcome
    """The verdict, or what takes its place."""
    headline: str
    """The outcome in plain words, such as `Old checkpoints load`."""
    explanation: str
    """The reason in one sentence. Empty where the headline or the failure says it all."""
    difference: str
    """Such as `+1,024 parameters`. Empty if a side's count is not known."""
    counts: str
    """Such as `40 → 80 parameters (+40)`. Empty if a side's count is not known."""
    origin: str
    """Where the call comes from, such as `default arguments`."""
    keys: list[KeyGroup]
    """Only groups that have keys. A renamed key is not also among the added and the removed."""
    notes: list[Note]
    """What leaves the verdict open, other than where a constructor raises."""


HEADLINES = {
    Outcome.BROKEN: "This revision does not construct",
    Outcome.FAILS: "Old checkpoints fail to load",
    Outcome.DIFFERS: "Old checkpoints load, but not as saved",
    Outcome.UNKNOWN: "Unknown whether old checkpoints load",
    Outcome.LOADS: "Old checkpoints load",
    Outcome.NEW: "No old checkpoints",
}
OLD_SIDE_BROKEN = "The old revision does not construct"
NOT_REACHED = "not reached by this call"

_ORIGINS = {
    CallOrigin.GIVEN: "as given",
    CallOrigin.SETTINGS: "from pyproject.toml",
    CallOrigin.DEFAULTS: "default arguments",
    CallOrigin.CONFIG: "default config",
    CallOrigin.FACTORY: "a factory",
}


def outcome_of(model: ModelReview) -> Outcome | None:
    """None if no call was found."""
    if model.weights is None:
        return None
    if model.weights.failure_after:
        return Outcome.BROKEN
    return Outcome.NEW if model.status == ModelStatus.ADDED else Outcome(model.weights.verdict)


def summarise(model: ModelReview) -> WeightsSummary | None:
    weights, outcome = model.weights, outcome_of(model)
    if weights is None or outcome is None:
        return None
    difference, counts = _parameters(weights, model.status)
    failures = [note for note in (weights.failure_before, weights.failure_after) if note]
    # Against a side that is absent or raises, every key would be listed, and none is news.
    has_two_sides = model.status not in (ModelStatus.ADDED, ModelStatus.REMOVED) and not failures
    return WeightsSummary(
        outcome=outcome,
        headline=HEADLINES[outcome],
        explanation="" if outcome in (Outcome.BROKEN, Outcome.NEW) else weights.explanation,
        difference=difference,
        counts=counts,
        origin=_ORIGINS[weights.origin],
        keys=list(_key_groups(weights)) if has_two_sides else [],
        notes=[note for note in weights.notes if replace(note, old=False) not in failures],
    )


def call_lead(weights: WeightsChange) -> str:
    return "Built as" if weights.built else "Would be built as"


def total(weights: Weights) -> str:
    counted = count(weights.parameters, "parameter")
    if weights.complete:
        return counted
    return f"At least {counted}" if weights.parameters else "Parameter count unknown"


def _parameters(weights: WeightsChange, status: ModelStatus) -> tuple[str, str]:
    before, after = weights.parameters_before, weights.parameters_after
    if not weights.complete or weights.failure_before or weights.failure_after:
        return "", ""
    if status in (ModelStatus.ADDED, ModelStatus.REMOVED):
        only = count(before + after, "parameter")
        return (only, only) if status == ModelStatus.ADDED else (f"Had {only}", f"Had {only}")
    if before == after:
        return "Same parameter count", f"{count(after, 'parameter')}, as before"
    sign, step = "+" if after > before else "\N{MINUS SIGN}", abs(after - before)
    return (
        sign + count(step, "parameter"),
        f"{before:,} → {count(after, 'parameter')} ({sign}{step:,})",
    )


def _key_groups(weights: WeightsChange) -> Iterator[KeyGroup]:
    sides = {each.key: (each.before, each.after) for each in weights.shapes}

    def shapes(old: str | None, new: str | None) -> str:
        pair = sides.get(old or "", (None, None))[0], sides.get(new or "", (None, None))[1]
        return " → ".join(dict.fromkeys(shape_text(each) for each in pair if each is not None))

    def pairs(listed: list[list[str]]) -> list[KeyRow]:
        return [KeyRow(old, shapes(old, new), new) for old, new in listed]

    paired = weights.keys_renamed + weights.keys_moved
    olds, news = {old for old, _ in paired}, {new for _, new in paired}
    groups = {
        KeyChange.ADDED: [KeyRow(key, shapes(None, key)) for key in {*weights.keys_added} - news],
        KeyChange.REMOVED: [
            KeyRow(key, shapes(key, None)) for key in {*weights.keys_removed} - olds
        ],
        KeyChange.RESHAPED: [KeyRow(key, shapes(key, key)) for key in weights.keys_reshaped],
        KeyChange.RENAMED: pairs(weights.keys_renamed),
        KeyChange.MOVED: pairs(weights.keys_moved),
        KeyChange.TIED: [KeyRow(key, "") for key in weights.keys_tied],
        KeyChange.UNTIED: [KeyRow(key, "") for key in weights.keys_untied],
        KeyChange.REASSIGNED: [KeyRow(key, "") for key in {*weights.keys_reassigned} - olds - news],
    }
    for change, rows in groups.items():
        if rows:
            rows.sort(key=lambda row: in_index_order(row.key))
            yield KeyGroup(change, len(rows), fold_keys(rows))
