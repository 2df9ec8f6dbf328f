"""`layerdiff capture` runs the model in a process of its own."""

import json
import sys

import pytest

from layerdiff.capture.launch import read_answer
from layerdiff.errors import CaptureFailed

PACKAGE = {
    "src/nets/__init__.py": "",
    "src/nets/sizes.py": "import json\n\nWIDTH = json.load(open('sizes.json'))['width']\n",
    "src/nets/unused.py": "raise SystemExit\n",
    "sizes.json": '{"width": 100000}',
    "src/nets/model.py": """\
from torch import nn

from .sizes import WIDTH


class Net(nn.Module):
    def __init__(self, rows=4):
        super().__init__()
        print("building")
        self.embed = nn.Embedding(rows, WIDTH)
        self.head = nn.Linear(WIDTH, rows, bias=False)
        self.head.weight = self.embed.weight

    def forward(self, ids, scale=1):
        return self.head(self.embed(ids)) * scale
""",
}
NET = "src/nets/model.py:Net"


def test_a_package_is_recorded_without_its_weights_and_left_clean(layerdiff, checkout, tmp_path):
    checkout.commit(PACKAGE)
    file = tmp_path / "net.capture.json"
    options = ["--inputs", "2x3:long, scale=2", "--device", "meta", "--output", file]

    capture = layerdiff(
        "capture", checkout.path, "--model", NET, *options, "--format", "json"
    ).json()

    assert json.loads(file.read_bytes()) == capture
    assert (capture["target"], capture["run"]["inputs"]) == (f"{NET}()", "2x3:int64, scale=2")
    assert capture["weights"]["tied"] == [["embed.weight", "head.weight"]]
    loaded = PACKAGE.keys() - {"src/nets/unused.py"}
    assert capture["sources"] == {
        path: checkout.git("rev-parse", f"HEAD:{path}") for path in loaded
    }
    assert checkout.git("status", "--porcelain", "--ignored") == ""


def test_a_call_that_raises_prints_its_partial_graph(layerdiff, nets):
    result = layerdiff("capture", nets.path, "--model", "model.py:Net", "--inputs", "2x5")

    assert result.status == 0
    assert "└─ fc  Linear(4, 16)  80 parameters  model.py:7\n   ✗ RuntimeError: " in result.out
    assert "Captured for 2x5:float32  in evaluation mode, on cpu" in result.out
    assert "Incomplete\n  model.py:10  the call raised RuntimeError" in result.out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--model", "other.py:Net"], "there is no file other.py"),
        (["--model", "../model.py:Net"], "outside the project"),
        (["--inputs", "1 +"], "is not an argument list"),
        (["--device", "the cpu"], "is not a device"),
        (["--output", "missing/file.json"], "its folder does not exist"),
        (["--python", f"{sys.executable}-missing"], "cannot run"),
        (["--model", "model.py:Net(width=3)"], "building Net(width=3) raised TypeError"),
    ],
)
def test_what_cannot_be_recorded_is_refused_with_its_cause(options, cause, layerdiff, nets):
    given = {"--model": "model.py:Net", "--inputs": "2x4", options[0]: options[1]}

    result = layerdiff("capture", nets.path, *(word for pair in given.items() for word in pair))

    assert (result.status, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize(
    ("answer", "status", "cause"),
    [(b"", -11, "was ended by SIGSEGV"), (b'{"recording": ', 1, "ended with status 1")],
)
def test_a_process_that_dies_is_reported(answer, status, cause):
    with pytest.raises(CaptureFailed, match=cause):
        read_answer(answer, b"", status)
