"""Runs `cases/*.toml`: before and after sources, and the review that they must give.

- `changes`: all of the model's changes. `includes` and `excludes`: some that it has, or must not.
- `status`, `complete`, `notes`: the model's. `status` may list several that will do, and
  `notes = []` means that there is none.
- `models`: each target's status in a review of everything; `quiet` is unchanged or not listed.
  `order` lists targets in the order in which they must come, and `listed` all of them.
- `weights`: fields of the model's weights, which are complete unless it says otherwise, or `false`
  for none. A failure is a pattern. Real torch judges every claim. `call` is the one to use.
- `through`: the call under which a review of everything lists the model's change.
"""

from pathlib import Path

import pytest

from layerdiff.graph.changes import ModelReview
from layerdiff.review import review
from tests.review.generated.loading import check_against_torch
from tests.support.sources import TARGET
from tests.support.tables import Json, as_json, cases_in, expect, expect_exactly, sides_of
from tests.support.well_formed import checked_diff

MODEL_KEYS = {"changes", "includes", "excludes", "status", "complete", "notes", "weights"}
OTHER_KEYS = {"source", "files", "model", "models", "order", "listed", "call", "through"}


@pytest.mark.parametrize("case", cases_in(Path(__file__).parent / "cases"))
def test_case(case: Json) -> None:
    assert case.keys() <= MODEL_KEYS | OTHER_KEYS
    if "models" in case:
        check_repository(case)
    else:
        assert case.keys() & MODEL_KEYS
        check_model(case)


def check_model(case: Json) -> None:
    base, head = sides_of(case)
    target = case.get("model", TARGET)
    call = case.get("call")
    reviewed = checked_diff(base, head, target, call).model
    model = as_json(reviewed)
    if "weights" in case:
        check_weights(reviewed, case)
    expect(model["changes"], case.get("includes", []), case.get("excludes", []))
    if "changes" in case:
        expect_exactly(model["changes"], case["changes"])
        assert model["status"] == case.get("status", "changed" if case["changes"] else "unchanged")
    if status := case.get("status"):
        assert model["status"] in (status if isinstance(status, list) else [status])
    if "complete" in case:
        assert model["complete"] == case["complete"]
    check_notes(model["notes"], case)
    reverted = checked_diff(head, base, target, call).model
    mirrored = {"added": "removed", "removed": "added"}.get(model["status"], model["status"])
    assert reverted.status == mirrored, "the edit and its revert have different statuses"
    if "through" in case:
        assert [item.target for item in review(base, head).models] == [case["through"]]
    elif model["status"] != "unchanged" and "(" not in target:
        # Nobody names the target in a pull request, so discovery must get there by itself.
        found = {
            item.target: item for item in review(base, head, calls={target: call or ""}).models
        }
        assert target in found, "a review of everything does not list it"
        assert as_json(found[target]) | {"builtIn": []} == model


def check_weights(model: ModelReview, case: Json) -> None:
    if case["weights"] is False:
        assert model.weights is None
        return
    assert model.weights
    weights = as_json(model.weights)
    for key, wanted in ({"complete": True} | case["weights"]).items():
        if key.startswith("failure") or key == "notes":
            expect(weights[key] if key == "notes" else [weights[key]], [wanted], [])
        else:
            assert weights[key] == wanted, (key, weights)
    if model.status in ("changed", "unchanged", "incomplete"):
        sources = ({p: side.read(p).decode() for p in side.files} for side in sides_of(case))
        check_against_torch(*sources, model.weights)


def check_repository(case: Json) -> None:
    base, head = sides_of(case)
    answer = review(base, head)
    statuses = {model.target: model.status.value for model in answer.models}
    assert len(statuses) == len(answer.models)
    wanted = {
        target: status.replace("quiet", "unchanged") for target, status in case["models"].items()
    }
    assert {target: statuses.get(target, "unchanged") for target in wanted} == wanted
    assert list(statuses) == case.get("listed", list(statuses))
    order = case.get("order", [])
    assert [target for target in statuses if target in order] == order
    notes = [*answer.notes, *(note for model in answer.models for note in model.notes)]
    check_notes(as_json(notes), case)
    for model in answer.models:
        assert checked_diff(base, head, model.target).model.status is model.status


def check_notes(notes: list[Json], case: Json) -> None:
    if "notes" in case:
        expect(notes, case["notes"], [] if case["notes"] else [{}])
