"""What becomes of an old checkpoint that is loaded strictly into the new revision."""

import ast
import re
from collections.abc import Iterable

from msgspec.structs import replace

from layerdiff.graph.records import Note
from layerdiff.graph.weights import KeyShapes, Verdict, Weights, WeightsChange
from layerdiff.projection.trace import Trace
from layerdiff.review.both import Both
from layerdiff.review.builds import Build
from layerdiff.review.calls import Call
from layerdiff.review.choice import Built
from layerdiff.review.moved_keys import moved_keys
from layerdiff.review.sides import merged_notes

_NOTHING = Weights(complete=True, parameters=0, state={}, assumptions=[])
_NORM = "torch.nn.modules.batchnorm._NormBase"
_NORM_GAIN = re.compile(r"(.*)parametrizations\.([^.]+)\.original0")
_COUNTER = "num_batches_tracked"


def weights_change(built: Built) -> WeightsChange:
    old, new = (item.weights if item else _NOTHING for item in built.builds)
    target = built.present[-1].target
    change = WeightsChange(
        call=ast.unparse(target.expression),
        file=target.path,
        origin=built.origin,
        complete=built.is_complete,
        verdict=Verdict.UNKNOWN,
        explanation="",
        parameters_before=old.parameters,
        parameters_after=new.parameters,
        failure_before=old.failure,
        failure_after=new.failure,
        assumptions=list(dict.fromkeys((*new.assumptions, *old.assumptions))),
        notes=merged_notes(old.notes, new.notes),
    )
    if change.complete:
        change = _with_keys(change, built, old, new)
    verdict, explanation = _judge(change, built)
    if verdict is Verdict.UNKNOWN and change.complete:
        change = replace(change, notes=new.load_hooks)
    return replace(change, verdict=verdict, explanation=explanation)


def in_doubt(change: WeightsChange, notes: list[Note]) -> WeightsChange:
    """For builds that take a name, or a registry's entry, as given, where an edit may undo it."""
    if not notes or change.verdict is not Verdict.LOADS:
        return change
    why = (
        "The keys look the same, but the model may no longer find the code that it was built with."
    )
    return replace(change, verdict=Verdict.UNKNOWN, explanation=why, notes=[*notes, *change.notes])


def not_built(call: Call) -> WeightsChange:
    """For a model that a large review has no time left to build."""
    return WeightsChange(
        call=ast.unparse(call.target.expression),
        file=call.target.path,
        origin=call.origin,
        complete=False,
        verdict=Verdict.UNKNOWN,
        explanation="Not built, as too many models came first; review it by name to build it.",
        parameters_before=0,
        parameters_after=0,
        built=False,
    )


def weights_differ(change: WeightsChange) -> bool:
    lists = (change.shapes, change.keys_tied, change.keys_untied, change.keys_reassigned)
    return change.complete and (any(lists) or change.parameters_before != change.parameters_after)


def _with_keys(change: WeightsChange, built: Built, old: Weights, new: Weights) -> WeightsChange:
    added, removed = new.state.keys() - old.state.keys(), old.state.keys() - new.state.keys()
    kept = old.state.keys() & new.state.keys()
    reshaped = {key for key in kept if old.state[key] != new.state[key]}
    before, after = (item.side if item else None for item in built.builds)
    is_compared = before and after and before is not after
    moved = moved_keys(Both(before.trace, after.trace)) if before and after and is_compared else {}
    pairs = [[key, moved[key]] for key in sorted(moved)]
    # Sharing is compared between the same layers, whatever they are called now.
    arrived = set(moved.values())
    names = {key: key for key in kept - arrived} | moved
    old_groups = [[names[key] for key in group if key in names] for group in old.tied]
    return replace(
        change,
        keys_added=sorted(added),
        keys_removed=sorted(removed),
        keys_reshaped=sorted(reshaped),
        keys_renamed=[pair for pair in pairs if pair[0] in removed and pair[1] in added],
        keys_moved=[pair for pair in pairs if pair[0] not in removed or pair[1] not in added],
        keys_tied=_joined(old_groups, new.tied, set(names.values())),
        keys_untied=_joined(new.tied, old_groups, set(names.values())),
        keys_reassigned=sorted((kept - reshaped) & (moved.keys() | arrived)),
        shapes=[
            KeyShapes(key, old.state.get(key), new.state.get(key))
            for key in sorted(added | removed | reshaped)
        ],
    )


def _joined(first: list[list[str]], second: list[list[str]], keys: set[str]) -> list[str]:
    """The keys that share a tensor in `second`, and do not all share one in `first`."""
    tensors = {key: group[0] for group in first for key in group}
    groups = ([key for key in group if key in keys] for group in second)
    return sorted(
        key
        for group in groups
        if len({tensors.get(member, member) for member in group}) > 1
        for key in group
    )


def _judge(change: WeightsChange, built: Built) -> tuple[Verdict, str]:
    before, after = built.builds
    if after is None:
        return (
            Verdict.FAILS,
            "The model was removed, so there is nothing to load a checkpoint into.",
        )
    if change.failure_after:
        again = ", and neither did the old one" if change.failure_before else ""
        note = change.failure_after
        cause = f"{note.file}:{note.line} {note.message.removeprefix('this ').rstrip('.')}"
        return Verdict.UNKNOWN, f"This revision does not construct{again}: {cause}."
    if before is None:
        return Verdict.LOADS, "The model is new, so no old checkpoint exists."
    if change.failure_before:
        return Verdict.UNKNOWN, "The old revision does not construct with this call."
    if not change.complete:
        which = [not item.weights.complete for item in (before, after)]
        side = "both revisions" if all(which) else f"the {'old' if which[0] else 'new'} revision"
        return Verdict.UNKNOWN, f"The weights of {side} are not all known from source."
    return _judge_keys(change, before, after)


def _judge_keys(change: WeightsChange, before: Build, after: Build) -> tuple[Verdict, str]:
    assert before.side and after.side
    old, new = before.side.trace, after.side.trace
    if change.shapes and after.weights.load_hooks:
        return Verdict.UNKNOWN, "Keys changed, and a load hook may translate the old ones."
    translated = _translated(before.weights, after.weights)
    missing = [
        key
        for key in change.keys_added
        if key not in translated and not _is_filled_in(key, old, new)
    ]
    removed = [key for key in change.keys_removed if key not in translated]
    vacant = tuple(f"{path}." for path in new.vacant)
    unexpected = [key for key in removed if not key.startswith(vacant)]
    # Torch accepts a vector of one element for a scalar.
    misfits = [
        key
        for key in change.keys_reshaped
        if (before.weights.state[key], after.weights.state[key]) != ([1], [])
    ]
    if missing or unexpected or misfits:
        return Verdict.FAILS, _refusal(change, missing, unexpected, misfits)
    surprises = _clauses(
        (change.keys_reassigned, "now belongs to another layer", "now belong to another layer"),
        (change.keys_tied, "is now tied", "are now tied, so the last one loaded wins"),
        (removed, "is dropped without a word", "are dropped without a word"),
    )
    if surprises:
        return Verdict.DIFFERS, f"An old checkpoint loads, but {surprises}."
    if change.keys_untied:
        return Verdict.LOADS, "An old checkpoint loads, and weights that were tied start equal."
    if change.shapes:
        return Verdict.LOADS, "An old checkpoint loads, as torch makes up for what differs."
    if not after.weights.state:
        return Verdict.LOADS, "The model has no weights at either revision."
    return Verdict.LOADS, "Every key keeps its name and shape."


def _translated(old: Weights, new: Weights) -> set[str]:
    """Torch's newer `weight_norm` takes the two keys of its older one."""
    keys: set[str] = set()
    for key in new.state.keys() - old.state.keys():
        if found := _NORM_GAIN.fullmatch(key):
            path, name = found.groups()
            pairs = {f"{path}{name}_g": key, f"{path}{name}_v": f"{key[:-1]}1"}
            if all(old.state.get(was, "") == new.state.get(now) for was, now in pairs.items()):
                keys.update(pairs, pairs.values())
    return keys


def _is_filled_in(key: str, old: Trace, new: Trace) -> bool:
    """Torch supplies a norm's batch counter if the checkpoint was not saved by such a norm."""
    path, _, name = key.rpartition(".")
    return name == _COUNTER and _is_norm(new, path) and not _is_norm(old, path)


def _is_norm(trace: Trace, path: str) -> bool:
    layers = (
        item.module.layer
        for item in trace.declaration.walk()
        if item.path == path and item.module and item.module.layer
    )
    return any(_NORM in layer.bases and "InstanceNorm" not in layer.type for layer in layers)


def _refusal(
    change: WeightsChange, missing: list[str], unexpected: list[str], misfits: list[str]
) -> str:
    renamed = {key for pair in change.keys_renamed for key in pair}
    causes = _clauses(
        ([old for old, _ in change.keys_renamed], "was renamed", "were renamed"),
        ([key for key in missing if key not in renamed], "was added", "were added"),
        ([key for key in unexpected if key not in renamed], "was removed", "were removed"),
        (misfits, "changed shape", "changed shape"),
    )
    return f"An old checkpoint is refused, as {causes}."


def _clauses(*parts: tuple[list[str], str, str]) -> str:
    """Each list of keys that is not empty, with what is said of one key or of several."""
    return _listed(
        f"{keys[0]} {one}" if len(keys) == 1 else f"{len(keys):,} keys {several}"
        for keys, one, several in parts
        if keys
    )


def _listed(items: Iterable[str]) -> str:
    *rest, last = [*items] or [""]
    return f"{', '.join(rest)} and {last}" if rest else last
