"""Edges say which result each card used, also through views and writes."""

import itertools
from pathlib import Path

import pytest
import torch

from layerdiff.capture.recorder.devices import place_on
from layerdiff.capture.recorder.regions import Region, overlap
from tests.capture.recorder.recorded import built, checked, flow_of, recorded, upstream
from tests.export.small_models import EXPORTED, calls_of, shapes_by_path
from tests.support.tables import cases_in

FLOWS = cases_in(Path(__file__).with_name("flows"))
SETTINGS = {
    "gradients": lambda model: torch.enable_grad(),
    "inference": lambda model: torch.inference_mode(),
    "meta": lambda model: place_on(model, "meta"),
    "fake": lambda model: place_on(model, "fake"),
}


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("case", FLOWS)
def test_the_flow_is_the_same_in_every_setting(case, setting, tmp_path):
    model = built(tmp_path, **case).eval()
    with SETTINGS[setting](model):
        capture = checked(model, tmp_path, case.get("call", "torch.randn(2, 4)"))

    assert (capture.complete, capture.notes) == (True, [])
    if "flow" in case:
        assert flow_of(capture) == case["flow"]
    else:
        assert upstream(capture) >= set(case["reaches"])


@pytest.mark.parametrize("case", EXPORTED)
def test_calls_and_shapes_are_those_that_hooks_see(case, tmp_path):
    model = built(tmp_path, **case).eval()
    call = calls_of(case)[0]

    capture = checked(model, tmp_path, call)

    for path, calls in shapes_by_path(model, call).items():
        nodes = [
            node
            for node in capture.nodes
            if node.kind in ("module", "layer") and path in (node.path, *node.execution.aliases)
        ]
        found = [[(port.shape, port.dtype) for port in node.outputs] for node in nodes]
        assert found == calls, path


def test_a_tensor_that_nothing_recorded_made_is_a_constant_with_a_note(tmp_path):
    capture = recorded(tmp_path, above="TABLE = torch.ones(4)", forward="return x * TABLE")

    assert flow_of(capture) == ["Multiply <- x, Tensor", "output <- Multiply"]
    [note] = capture.notes
    assert (note.file, note.line, "drawn as a constant" in note.message) == ("model.py", 10, True)


def test_inputs_are_named_by_their_parameters(tmp_path):
    model = built(
        tmp_path, parameters="x, pair, *, mask", forward="return x + pair['b'] + mask.sum()"
    )
    call = "torch.ones(2), {'a': 1, 'b': torch.ones(2)}, mask=torch.ones(3).bool()"

    capture = checked(model, tmp_path, call)

    assert flow_of(capture)[:2] == ["Add <- x, pair['b']", "Sum <- mask"]
    assert capture.run.inputs == "2:float32, {'a': 1, 'b': 2:float32}, mask=3:bool"


def test_two_views_overlap_exactly_when_they_share_an_element():
    base = torch.arange(24).view(2, 3, 4)
    cuts = [slice(None), slice(1), slice(1, None), slice(None, None, 2), slice(1, None, 2)]
    views = [base[index] for index in itertools.product(cuts[:3], cuts[1:4], cuts)]
    views += [base.flatten()[5:9], base.permute(2, 0, 1)[1], base[0].diagonal(), base[:0]]

    for first, second in itertools.product(views, repeat=2):
        regions = (
            Region(each.storage_offset(), each.shape, each.stride()) for each in (first, second)
        )
        shared = set(first.flatten().tolist()) & set(second.flatten().tolist())
        assert overlap(*regions) == bool(shared)
