"""From a target to its capture or its refusal, as the recorder's process does it."""

import sys

import msgspec
import pytest
import torch
from torch import nn
from torch._subclasses import FakeTensorMode

import layerdiff
from layerdiff.capture.inputs import spell_out
from layerdiff.capture.launch import read_answer
from layerdiff.capture.recorder.program import record_target
from layerdiff.capture.recorder.sources import Sources
from layerdiff.errors import Refusal
from tests.capture.recorder.recorded import flow_of, one

MODEL = """\
import types

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        {init}

    def forward(self, x):
        return {result}
"""


@pytest.fixture
def capture(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run(device="cpu", init="pass", result="self.fc(x)", call="Net()", inputs="2x4"):
        (tmp_path / "target.py").write_text(MODEL.format(init=init, result=result))
        order = "target.py", call, spell_out(inputs), device, False
        try:
            outcome = record_target(Sources(tmp_path), tmp_path, tmp_path, *order)
        finally:
            sys.modules.pop("target", None)
        return read_answer(msgspec.json.encode(outcome), b"", 0)

    return run


@pytest.mark.parametrize("device", ["meta", "fake"])
@pytest.mark.parametrize(
    ("init", "result"),
    [
        ("self.rnn = nn.LSTM(4, 4)", "self.rnn(x)"),
        ("self.rnn = nn.GRU(4, 4, 2, bidirectional=True)", "self.rnn(x)"),
        ("self.held = [self.fc.weight]", "x @ self.held[0]"),
        ("self.held = {'a': (self.fc.weight,)}", "x @ self.held['a'][0]"),
        ("self.held = types.SimpleNamespace(a=self.fc.weight)", "x @ self.held.a"),
        ("self.product = lambda x, weight=self.fc.weight: x @ weight", "self.product(x)"),
        ("self.mask = torch.ones(4); self.held = [self.mask]", "x * self.held[0]"),
        ("self.halves = self.fc.weight.chunk(2)", "x * self.halves[0]"),
        ("self.held = [nn.BatchNorm1d(4).eval()]", "self.held[0](x)"),
        ("self.sizes = [torch.tensor(2)]", "x * self.sizes[0]"),
        ("self.fc.weight.scale = 2", "x * self.fc.weight.scale"),
        ("self.fc = nn.utils.parametrizations.weight_norm(self.fc)", "self.fc(x)"),
        ("self.fc.bias.data = torch.zeros(4)", "self.fc(x)"),
        ("self.fc.weight.data = torch.eye(3, 4); self.fc.bias = None", "self.fc(x)"),
        ("self.fc.weight.data = self.fc.weight.data * torch.eye(4)", "self.fc(x)"),
        ("self.fc.weight.data += torch.eye(4); self.fc.bias.data[:] = torch.ones(4)", "self.fc(x)"),
        ("self.mean = torch.ones(1); self.mean.data = self.fc.bias.data.clone()", "x * self.mean"),
    ],
)
def test_a_model_without_its_weights_is_recorded_as_with_them(init, result, device, capture):
    def summary(found):
        shapes = [[port.shape for port in node.outputs] for node in found.nodes]
        return found.complete, flow_of(found), shapes, found.weights

    weightless = capture(device, init, result)

    assert weightless.complete, weightless.notes
    assert summary(weightless) == summary(capture("cpu", init, result))


def test_lazy_layers_take_their_sizes_on_meta(capture):
    init = "self.lazy = nn.Sequential(nn.LazyBatchNorm1d(), nn.LazyLinear(3))"

    weightless = capture("meta", init, "self.lazy(x)")

    assert weightless.complete, weightless.notes
    assert weightless.weights == capture("cpu", init, "self.lazy(x)").weights


def test_a_real_model_is_left_real_under_a_fake_mode():
    model = nn.Sequential(nn.Linear(4, 4))
    weight = model[0].weight.clone()

    with FakeTensorMode(allow_non_fake_inputs=True):
        assert layerdiff.capture(model, torch.ones(2, 4)).complete

    assert torch.equal(model[0].weight, weight)


@pytest.mark.parametrize(
    ("case", "code", "message"),
    [
        ({"call": "Nte()"}, "UNKNOWN_TARGET", "target.py has nothing named Nte; did you mean Net?"),
        ({"call": "Transformer()"}, "UNKNOWN_TARGET", "target.py has nothing named Transformer"),
        (
            {"call": "nn.Relu()"},
            "UNKNOWN_TARGET",
            "torch.nn has nothing named Relu; did you mean ReLU?",
        ),
        ({"call": "dict()"}, "UNKNOWN_TARGET", "dict() gives a dict, not a torch module"),
        (
            {"inputs": "1x8:lng"},
            "BAD_INPUTS",
            "lng is not a dtype, such as long or float32; did you mean long?",
        ),
        ({"inputs": "1x8:nn"}, "BAD_INPUTS", "nn is not a dtype, such as long or float32"),
        ({"inputs": "batch"}, "BAD_INPUTS", "target.py has nothing named batch"),
        (
            {"inputs": "torch.zeroes(2)"},
            "BAD_INPUTS",
            "torch has nothing named zeroes; did you mean zeros?",
        ),
        (
            {"inputs": "1 / 0"},
            "BAD_INPUTS",
            "making the inputs raised ZeroDivisionError: division by zero",
        ),
        (
            {"init": "absent"},
            "CAPTURE_FAILED",
            "building Net() raised NameError at target.py:11: name 'absent' is not defined",
        ),
        (
            {"init": "assert False"},
            "CAPTURE_FAILED",
            "building Net() raised AssertionError at target.py:11",
        ),
    ],
)
def test_a_refusal_says_what_has_to_change(case, code, message, capture):
    with pytest.raises(Refusal) as refusal:
        capture(**case)

    assert (refusal.value.code, str(refusal.value)) == (code, message)


def test_a_real_tensor_never_silently_misses_a_write_of_weights(capture):
    with pytest.raises(Refusal, match=r"target\.py:11: .*meta"):
        capture("meta", "torch.zeros(4).copy_(self.fc.bias)")


@pytest.mark.parametrize("result", ["x.sum().item()", "x if x.all() else -x", "x.nonzero()"])
def test_reading_a_fake_tensor_says_that_it_has_no_values(result, capture):
    found = capture("fake", result=result)

    error = one(found, id=found.run.failed_node).execution.error
    assert error.message.startswith("fake tensors have no values, and ")
