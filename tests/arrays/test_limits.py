"""Huge and senseless arguments, and what asking for a shape costs."""

import random
import subprocess
import sys

import pytest

from layerdiff.arrays import UNKNOWN, Array, DataType, apply, attribute
from layerdiff.arrays.rules import RULES
from tests.arrays.twins import Miss, modelled, run


@pytest.mark.parametrize(
    ("code", "shape"),
    [
        ("torch.zeros(10**6, 10**6).repeat(10**6, 1)", (10**12, 10**6)),
        ("torch.ones(1).expand(10**15)[::2]", (5 * 10**14,)),
        ("torch.zeros(10**12, 0)", (10**12, 0)),
        ("torch.arange(10**12).sum()", ()),
        ("F.pad(torch.ones(1), (0, 10**12))", (10**12 + 1,)),
        ("x = torch.ones(300, 300); torch.einsum('ab,cd,ef->', x, x, x)", ()),
    ],
)
def test_a_huge_array_has_a_shape_but_no_contents(code, shape):
    scope = modelled()
    run(code, scope)
    assert scope["result"].shape == shape
    with pytest.raises(Miss):
        scope["result"].tolist()


@pytest.mark.parametrize(
    "code",
    [
        "torch.zeros(10**10, 10**10)",
        "torch.zeros([1] * 1000)",
        "list(torch.zeros(10**9))",
        "torch.zeros(10**9).split(1)",
        "torch.tensor(range(10**12))",
    ],
)
def test_too_much_is_unknown(code):
    with pytest.raises(Miss):
        run(code, modelled())


def test_data_is_not_read_without_end():
    endless = []
    endless.append(endless)
    assert apply("torch.tensor", [endless], {}) is UNKNOWN
    assert apply("torch.tensor", [[[[0] * 1000] * 1000] * 1000], {}) is UNKNOWN


@pytest.mark.parametrize(("steps", "answer"), [(2000, 2000), (20_000, UNKNOWN)])
def test_a_long_recipe_is_followed_up_to_a_limit(steps, answer):
    x = apply("torch.tensor", [0], {})
    for _ in range(steps):
        x = apply("operator.add", [x, 1], {})
    assert apply("builtins.int", [x], {}) == answer


def test_no_arguments_make_it_raise():
    chance = random.Random(0)
    for name in sorted(RULES):
        for _ in range(40):
            arrays = [apply(f"{each}.ones", [(2, 2)], {}) for each in ("torch", "numpy")]
            arrays += [Array(()), Array((3,), None), apply("torch.arange", [2], {})]
            pool = [*arrays, arrays, UNKNOWN, None, ..., 0, 1, -1, 10**12, 10**30, float("nan")]
            pool += ["x", (), (1, 2), [[]], slice(None), DataType("int8"), True]
            positional = [chance.choice(arrays), *chance.choices(pool, k=chance.randint(0, 3))]
            result = apply(
                name + chance.choice(["", "", "_"]), positional[chance.randint(0, 1) :], {}
            )
            assert result is UNKNOWN or isinstance(result, Array | int | float | tuple | list)
            if isinstance(result, Array):
                apply("torch.Tensor.tolist", [result], {})
                for each in ("T", "mT", "real", "data"):
                    attribute(result, each)


def test_shapes_do_not_import_numpy():
    code = """
import sys
from layerdiff.arrays import apply
x = apply("torch.arange", [6], {})
x = apply("torch.Tensor.view", [apply("torch.sin", [x], {}), 2, 3], {})
x = apply("torch.cat", [[x, apply("torch.tensor", [[[1, 2, 3]]], {})]], {})
apply("operator.setitem", [x, 0, 1], {})
x = apply("torch.sum", [apply("torch.tril", [x], {}), 0], {})
print(x.shape, {"numpy", "torch"} & set(sys.modules))
"""
    printed = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert printed.stdout == "(3,) set()\n"
