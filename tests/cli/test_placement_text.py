"""`layerdiff review --capture` folds its list as the review above it does."""

import pytest

from tests.support.recordings import record_files
from tests.support.sources import snapshot_of

MODEL = """\
from torch import nn


class Block(nn.Module):
    def __init__(self, eps):
        super().__init__()
        self.norm = nn.LayerNorm(4, eps=eps)

    def forward(self, x):
        return self.norm(x)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.blocks = nn.ModuleList([Block(0.1) for _ in range(3)])

    def forward(self, x):
        for block in self.blocks:
            x = block(x)
        return x
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "self.norm(x)",
            "self.norm(x.sin().cos())",
            [
                "model.py:Block",
                "+ Sine, Cosine  model.py:10  6 nodes: Sine, Cosine in blocks.{0..2}",
                "> norm  model.py:10  3 nodes: blocks.{0..2}.norm",
                "model.py:Net",
                "3 changes shown under model.py:Block",
            ],
        ),
        (
            "return x\n",
            "return -x\n",
            [
                "model.py:Net",
                "+ Negate  model.py:21  1 node: Negate in the model",
                "> output  model.py:21  1 node: output in the model",
            ],
        ),
        (
            "Block(0.1)",
            "Block(0.2)",
            [
                "model.py:Net",
                "~ blocks.{0..2}  model.py:16  3 nodes: blocks.{0..2}",
                "~ blocks.{0..2}.norm  model.py:7  3 nodes: blocks.{0..2}.norm",
            ],
        ),
    ],
)
def test_each_change_is_listed_once_with_its_calls(
    old, new, expected, layerdiff, checkout, tmp_path
):
    checkout.commit({"model.py": MODEL})
    edited = {"model.py": MODEL.replace(old, new)}
    checkout.write(edited)
    record_files(snapshot_of(edited), tmp_path / "recorded").save(tmp_path / "capture.json")

    out = layerdiff("review", checkout.path, "--capture", tmp_path / "capture.json").out

    assert [line.strip() for line in out.partition("\nOn ")[2].splitlines()[1:]] == expected
