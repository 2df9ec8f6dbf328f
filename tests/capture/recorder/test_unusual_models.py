"""Parts of torch that do not go through plain modules and dense tensors."""

import pytest
import torch

from tests.capture.recorder.recorded import built, checked, every, recorded, upstream

pytestmark = pytest.mark.filterwarnings("ignore")

CASES = {
    "autocast": ("with torch.autocast('cpu'):\n    return self.fc(self.fc(x))", "torch.bfloat16"),
    "vmap": ("return torch.vmap(self.fc)(x)", "torch.float32"),
    "a gradient inside forward": (
        "x = x.clone().requires_grad_()\nreturn torch.autograd.grad(self.fc(x).pow(2).sum(), x)",
        "torch.float32",
    ),
    "jacobian": ("return torch.func.jacrev(lambda x: self.fc(x).sin())(x)", "torch.float32"),
    "sparse": ("return torch.sparse.mm(self.fc(x).to_sparse(), x.T)", "torch.float32"),
    "nested": (
        "return self.fc(torch.nested.as_nested_tensor([x, x[:1]])).to_padded_tensor(0.0)",
        "torch.float32",
    ),
    "jagged": (
        "return self.fc(torch.nested.as_nested_tensor([x, x[:1]], layout=torch.jagged)).values()",
        "torch.float32",
    ),
    "packed": (
        "packed = nn.utils.rnn.pack_sequence([self.fc(x), x[:1]])\n"
        "return nn.utils.rnn.pad_packed_sequence(nn.GRU(4, 4)(packed)[0])[0]",
        "torch.float32",
    ),
    "complex": ("return torch.fft.rfft(self.fc(x)).conj()", "torch.complex64"),
    "quantized": (
        "return torch.quantize_per_tensor(self.fc(x), 0.1, 0, torch.qint8)",
        "torch.qint8",
    ),
    "a subclass": (
        "return self.fc(x).as_subclass(type('Own', (torch.Tensor,), {})).neg()",
        "torch.float32",
    ),
    "a distribution": (
        "return torch.distributions.Normal(self.fc(x), 1).rsample()",
        "torch.float32",
    ),
    "a list of results": ("return torch._foreach_neg([self.fc(x)])", "torch.float32"),
    "a copy of a layer": (
        "import copy\nreturn copy.deepcopy(self.fc)(self.fc(x))",
        "torch.float32",
    ),
    "other weights": (
        "return torch.func.functional_call(self.fc, {'bias': x[0]}, x)",
        "torch.float32",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_input_reaches_the_output(name, tmp_path):
    forward, dtype = CASES[name]

    capture = recorded(tmp_path, init="self.fc = nn.Linear(4, 4)", forward=forward)

    assert capture.complete, capture.notes
    assert upstream(capture) >= {"x", "fc"}
    assert capture.nodes[0].outputs[0].dtype == dtype


@pytest.mark.parametrize("compiled", ["script(layers)", "trace(layers, torch.ones(2, 4))"])
def test_torchscript_is_recorded_as_its_operators(compiled, tmp_path):
    init = f"layers = nn.Sequential(nn.Linear(4, 4), nn.ReLU())\nself.part = torch.jit.{compiled}"
    model = built(tmp_path, init=init, forward="return self.part(x)")

    for each in (model, model.part):
        capture = checked(each, tmp_path)
        assert upstream(capture) >= {"ReLU", "weight"}
        assert every(capture, kind="input")[0].title in upstream(capture)


def test_a_compiled_model_is_recorded_as_written(tmp_path):
    model = built(tmp_path, init="self.fc = nn.Linear(4, 4)", forward="return self.fc(x).relu()")
    plain = checked(model, tmp_path)

    assert checked(torch.compile(model), tmp_path) == plain
    model.fc = torch.compile(model.fc)
    assert upstream(checked(model, tmp_path)) == {"x", "_orig_mod", "ReLU", "output"}


def test_a_higher_order_operator_is_one_card(tmp_path):
    above = "from torch.nn.attention.flex_attention import flex_attention"

    with torch.no_grad():
        capture = recorded(
            tmp_path,
            "torch.randn(1, 2, 8, 16)",
            above=above,
            forward="return flex_attention(x, x, x)",
        )

    assert capture.complete, capture.notes
    assert "attention" in [node.family for node in capture.nodes]
    assert "x" in upstream(capture)
