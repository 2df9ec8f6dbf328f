"""Runs `cases/*.toml`: before and after sources, and the review that they must give.

- `changes`: all of the model's changes. `includes` and `excludes`: some that it has, or must not.
- `status`, `complete`, `notes`: the model's. `status` may list several that will do, and
  `notes = []` means that there is none.
- `models`: each target's status in a review of everything; `quiet` is unchanged or not listed.
  `order` lists targets in the order in which they must come.
"""

from pathlib import Path

import pytest

from layerdiff.review import review
from tests.support.sources import TARGET
from tests.support.tables import Json, as_json, cases_in, expect, expect_exactly, sides_of
from tests.support.well_formed import checked_diff

MODEL_KEYS = {"changes", "includes", "excludes", "status", "complete", "notes"}
OTHER_KEYS = {"source", "files", "model", "models", "order"}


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
    model = as_json(checked_diff(base, head, target).model)
    expect(model["changes"], case.get("includes", []), case.get("excludes", []))
    if "changes" in case:
        expect_exactly(model["changes"], case["changes"])
        assert model["status"] == case.get("status", "changed" if case["changes"] else "unchanged")
    if status := case.get("status"):
        assert model["status"] in (status if isinstance(status, list) else [status])
    if "complete" in case:
        assert model["complete"] == case["complete"]
    check_notes(model["notes"], case)
    reverted = checked_diff(head, base, target).model
    assert reverted.status == model["status"], "the edit and its revert have different statuses"
    if model["status"] != "unchanged" and "(" not in target:
        # Nobody names the target in a pull request, so discovery must get there by itself.
        found = {item.target: item for item in review(base, head).models}
        assert target in found, "a review of everything does not list it"
        assert as_json(found[target]) | {"builtIn": []} == model


def check_repository(case: Json) -> None:
    base, head = sides_of(case)
    answer = review(base, head)
    statuses = {model.target: model.status.value for model in answer.models}
    assert len(statuses) == len(answer.models)
    wanted = {
        target: status.replace("quiet", "unchanged") for target, status in case["models"].items()
    }
    assert {target: statuses.get(target, "unchanged") for target in wanted} == wanted
    order = case.get("order", [])
    assert [target for target in statuses if target in order] == order
    notes = [*answer.notes, *(note for model in answer.models for note in model.notes)]
    check_notes(as_json(notes), case)
    for model in answer.models:
        assert checked_diff(base, head, model.target).model.status is model.status


def check_notes(notes: list[Json], case: Json) -> None:
    if "notes" in case:
        expect(notes, case["notes"], [] if case["notes"] else [{}])
