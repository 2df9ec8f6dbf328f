"""The argument list of a forward call."""

import pytest

from layerdiff.capture.inputs import parse_inputs
from layerdiff.capture.shapes import infer_shapes
from layerdiff.errors import BadInputs
from tests.export.small_models import TARGET, snapshot_for


@pytest.mark.parametrize(
    ("text", "shape", "dtype"),
    [
        ("1x3x224x224", (1, 3, 224, 224), "float32"),
        ("1×128:long", (1, 128), "long"),
        ("0x10", (0, 10), "float32"),
        ("7:bool", (7,), "bool"),
        ("torch.randn(1, 3)", (1, 3), "float32"),
        ("torch.rand(5)", (5,), "float32"),
        ("torch.zeros(())", (), "float32"),
        ("torch.ones([1, 8], dtype=torch.bool, device='cpu')", (1, 8), "bool"),
        ("torch.empty(size=(2, 2))", (2, 2), "float32"),
        ("torch.randint(0, 9, (2, 5))", (2, 5), "int64"),
        ("torch.randint(9, size=(2,))", (2,), "int64"),
        ("torch.full((2,), 0.5)", (2,), "float32"),
        ("torch.full((2,), fill_value=True)", (2,), "bool"),
    ],
)
def test_tensors(text, shape, dtype):
    ([tensor], _) = parse_inputs(text)
    _, sizes, keyword = tensor.origin.parts
    assert (sizes.value, keyword.parts[0].name) == (shape, f"torch.{dtype}")


def test_constants_are_kept():
    text = "3, -0.5, None, size=(2, 3), mode='1x3:long'"
    assert parse_inputs(text) == ([3, -0.5, None], {"size": (2, 3), "mode": "1x3:long"})


@pytest.mark.parametrize(
    "text",
    [
        "torch.load('x.pt')",
        "example()",
        "x",
        "1x3:__class__",
        "1x3:load",
        "torch.randn(1, 3) + 1",
        "torch.randn(1, 3).cuda()",
        "torch.randn(-1)",
        "torch.randn(1.5)",
        "torch.randn()",
        "torch.randn(2, out=3)",
        "torch.randint(3)",
        "torch.full((2,), 'a')",
        "99999999x99999999x99999999",
        "*[1x3]",
        "**{}",
        "1x3), (1x3",
        "1x3)(",
        "a=1, a=2",
        "(" * 500,
        "1x3," * 1000,
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(BadInputs):
        parse_inputs(text)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "leave out x"),
        ("1x4, 1x4, 1x4", "too many"),
        ("1x4, x=1x4", "x twice"),
        ("1x4, other=None", "no parameter other"),
    ],
)
def test_inputs_must_fit_forward(text, says):
    snapshot = snapshot_for({"parameters": "x, mask=None", "forward": "return x"})
    with pytest.raises(BadInputs, match=says):
        infer_shapes(snapshot, TARGET, text)
