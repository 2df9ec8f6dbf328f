"""A call that raises gives its partial graph."""

import pytest
import torch
from torch import nn

import layerdiff
from layerdiff.capture.recorder import cards
from tests.capture.recorder.recorded import built, checked, flow_of, one, recorded


def statuses(capture):
    return {node.title: node.execution.status for node in capture.nodes}


def test_the_error_is_on_the_layer_that_raised(tmp_path):
    init = "self.body = nn.Sequential(nn.Tanh(), nn.Linear(5, 5), nn.ReLU())"

    capture = recorded(tmp_path, init=init, forward="return self.body(x)")

    assert statuses(capture) == {
        "Net": "interrupted",
        "x": "ran",
        "body": "interrupted",
        "body[0]": "ran",
        "body[1]": "failed",
    }
    failed = one(capture, id=capture.run.failed_node)
    assert (failed.path, failed.execution.operands[0].shape) == ("body.1", [2, 4])
    error = failed.execution.error
    assert (error.type, error.span.line, "2x4 and 5x5" in error.message) == (
        "RuntimeError",
        10,
        True,
    )
    assert flow_of(capture) == ["body[0] <- x", "body[1] <- body[0]"]
    assert not capture.complete
    assert capture.notes[0].message.startswith("the call raised RuntimeError: ")


@pytest.mark.parametrize(
    ("expression", "title"),
    [("x + x.T", "Add"), ("x[9]", "Slice"), ("x.view(3)", "View"), ("x.sum(axle=1)", None)],
)
def test_the_error_is_on_the_operation_that_raised(expression, title, tmp_path):
    capture = recorded(tmp_path, forward=f"return {expression}")

    failed = one(capture, id=capture.run.failed_node)
    assert (failed.title, failed.execution.error.span.line) == (title or "Net", 10)


@pytest.mark.parametrize(
    "statement", ["assert x.shape[0] == 3, 'three rows'", "raise SystemExit('three rows')"]
)
def test_the_models_own_error_is_on_its_frame(statement, tmp_path):
    capture = recorded(tmp_path, forward=f"x = x.neg()\n{statement}")

    error = capture.nodes[0].execution.error
    assert (error.message, error.span.line) == ("three rows", 11)
    assert statuses(capture)["Negate"] == "ran"


def test_an_error_that_the_model_catches_does_not_end_the_call(tmp_path):
    forward = "try:\n    return x.view(3)\nexcept RuntimeError:\n    return x.neg()"

    capture = recorded(tmp_path, forward=forward)

    assert (capture.complete, capture.run.failed_node) == (True, None)
    assert (statuses(capture)["View"], statuses(capture)["Negate"]) == ("failed", "ran")


def test_wrong_arguments_are_the_roots_error(tmp_path):
    capture = recorded(tmp_path, "torch.ones(1), torch.ones(1)", forward="return x")

    assert capture.nodes[0].execution.error.type == "TypeError"


def test_endless_recursion_is_an_error_like_any_other(tmp_path):
    capture = recorded(tmp_path, forward="return self(x.neg())")

    assert not capture.complete
    assert capture.notes


def test_an_endless_loop_stops_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(cards, "MAX_STEPS", 50)
    forward = "while True:\n    try:\n        x = x + 1\n    except Exception:\n        pass"

    capture = recorded(tmp_path, forward=forward)

    assert (capture.complete, len(capture.nodes), capture.run.failed_node) == (False, 50, None)
    assert "the recording stopped here, at its limit" in capture.notes[0].message


def test_an_interrupt_reaches_the_caller(tmp_path):
    model = built(
        tmp_path, init="self.steps = 0", forward="self.steps = 1\nraise KeyboardInterrupt"
    )

    with pytest.raises(KeyboardInterrupt):
        checked(model, tmp_path)

    assert vars(model).keys() & {"steps", "forward"} == {"steps"}
    assert model.steps == 0


def test_only_a_module_is_captured():
    with pytest.raises(TypeError, match="only a torch module can be captured, not a function"):
        layerdiff.capture(lambda x: x, torch.ones(1))


def test_captures_do_not_nest():
    model = nn.Sequential(nn.Tanh())
    model.register_forward_pre_hook(lambda *_: layerdiff.capture(nn.Tanh(), torch.ones(1)))

    capture = layerdiff.capture(model, torch.ones(1))

    assert "cannot start inside" in capture.nodes[0].execution.error.message
