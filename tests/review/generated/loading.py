"""Real torch as the judge of a weights change: it builds both sides and loads the old one."""

import torch

from layerdiff.graph.weights import Verdict, WeightsChange
from tests.review.generated.execution import built
from tests.review.generated.projects import Project


def check_against_torch(before: Project, after: Project, weights: WeightsChange) -> None:
    """Holds every claim. Weights that are incomplete make none but their failures."""
    if not (weights.complete or weights.failure_before or weights.failure_after):
        assert (weights.verdict, weights.shapes) == (Verdict.UNKNOWN, []) and weights.notes
        return
    old, new = (_built_or_none(side, weights) for side in (before, after))
    assert not (weights.failure_before and old), "the old revision does construct"
    assert not (weights.failure_after and new), "the new revision does construct"
    if not weights.complete:
        return
    assert old is not None and new is not None, "complete, yet it raises"
    first, second = ({k: list(v.shape) for k, v in m.state_dict().items()} for m in (old, new))
    assert weights.keys_added == sorted(second.keys() - first.keys())
    assert weights.keys_removed == sorted(first.keys() - second.keys())
    assert weights.keys_reshaped == sorted(k for k in first if second.get(k, first[k]) != first[k])
    counts = [sum(item.numel() for item in model.parameters()) for model in (old, new)]
    assert [weights.parameters_before, weights.parameters_after] == counts
    for old_key, new_key in weights.keys_renamed:
        assert old_key in weights.keys_removed and new_key in weights.keys_added
    verdict = _load(old, new)
    # Torch cannot tell that a tensor went into another layer of the same name and shape.
    if verdict is Verdict.LOADS and weights.keys_reassigned:
        verdict = Verdict.DIFFERS
    if weights.verdict is Verdict.UNKNOWN:
        assert weights.shapes and weights.notes, "unknown, with no changed key or no hook"
    else:
        assert weights.verdict is verdict


def _built_or_none(project: Project, weights: WeightsChange) -> torch.nn.Module | None:
    try:
        return built(project, weights.file, weights.call)
    except Exception:
        return None


def _load(old: torch.nn.Module, new: torch.nn.Module) -> Verdict:
    saved = old.state_dict()
    for number, tensor in enumerate(saved.values()):
        tensor.fill_(number + 1)
    try:
        new.load_state_dict(saved, strict=True)
    except RuntimeError:
        return Verdict.FAILS
    loaded = {key: tensor.flatten().tolist() for key, tensor in new.state_dict().items()}
    # Torch's own hooks may put a tensor under another key.
    renamed = [values for key, values in loaded.items() if key not in saved]
    is_as_saved = all(
        tensor.flatten().tolist() in ([loaded[key]] if key in loaded else renamed)
        for key, tensor in saved.items()
    )
    return Verdict.LOADS if is_as_saved else Verdict.DIFFERS
