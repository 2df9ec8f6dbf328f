"""Runs `weights/*.toml`: a model is built by the evaluator and by real torch, and the two compared.

- `init`: the body of `Net.__init__`, below the source in `above`. `files` are other files.
- `call`: what builds it, if not `Net()`.
- `outcome`: `exact` (the default), `raises` at the line marked `# here`, or `incomplete`.
- `assumes`, `says`: text that an assumption, or a note, must hold.
- `unbuilt`: the reason why real torch cannot judge it here. Then `state` holds the truth.
"""

import importlib
import sys
import textwrap
import warnings
from collections.abc import Iterator
from pathlib import Path

import pytest
import torch

from layerdiff.graph.weights import Weights
from tests.support.sources import HEADER, snapshot_of
from tests.support.tables import Json, cases_in
from tests.support.well_formed import checked_graph

KEYS = {"init", "above", "files", "call", "outcome", "assumes", "says", "unbuilt", "state", "tied"}


@pytest.fixture
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Path]:
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in str(vars(module).get("__file__") or vars(module).get("__path__")):
            del sys.modules[name]


def files_of(case: Json) -> dict[str, str]:
    source = HEADER + case.get("above", "")
    if "init" in case:
        source += "class Net(nn.Module):\n    def __init__(self):\n        super().__init__()\n"
        source += textwrap.indent(case["init"], " " * 8)
    return {"model.py": source, **case.get("files", {})}


def really_built(files: dict[str, str], call: str, folder: Path) -> torch.nn.Module:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    importlib.invalidate_caches()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return eval(call, vars(importlib.import_module("model")))


def assert_same(weights: Weights, model: torch.nn.Module) -> None:
    state = model.state_dict(keep_vars=True)
    assert weights.state == {key: list(tensor.shape) for key, tensor in state.items()}
    assert weights.parameters == sum(item.numel() for item in model.parameters())
    assert {item.path: item.parameters for item in weights.modules} == {
        path: sum(item.numel() for item in module.parameters())
        for path, module in model.named_modules(remove_duplicate=False)
    }
    for group in weights.tied:
        assert len({state[key].data_ptr() for key in group}) == 1
    tied = {key for group in weights.tied for key in group}
    identities = [id(tensor) for tensor in state.values()]
    assert tied >= {key for key, tensor in state.items() if identities.count(id(tensor)) > 1}


@pytest.mark.parametrize("case", cases_in(Path(__file__).parent / "weights"))
def test_case(case: Json, folder: Path) -> None:
    assert case.keys() <= KEYS
    files, call, outcome = files_of(case), case.get("call", "Net()"), case.get("outcome", "exact")
    weights = checked_graph(snapshot_of(files), f"model.py:{call}").weights
    assert weights
    assert weights.complete == (outcome == "exact"), weights.notes
    assert case.get("assumes", "") in " ".join(weights.assumptions)
    assert case.get("says", "") in " ".join(note.message for note in weights.notes)
    if outcome == "raises":
        assert weights.failure, weights.notes
        assert "# here" in files[weights.failure.file].splitlines()[weights.failure.line - 1]
        with pytest.raises(Exception) as raised:
            really_built(files, call, folder)
        assert f"raises {raised.type.__name__}" in weights.failure.message
    elif outcome == "incomplete":
        assert weights.notes and not weights.failure
    elif "unbuilt" in case:
        assert (weights.state, weights.tied) == (case["state"], case.get("tied", []))
    else:
        assert_same(weights, really_built(files, call, folder))
        assert weights.tied == case.get("tied", weights.tied)


@pytest.mark.parametrize(
    ("signature", "inputs"),
    [("x=None, mask=None", 1), ("x, mask=None", 1), ("x: int | None = None", 0)],
)
def test_a_forward_that_requires_nothing_is_fed_its_first_tensor(signature: str, inputs: int):
    source = f"class Net(nn.Module):\n    def forward(self, {signature}):\n        return x\n"
    graph = checked_graph(snapshot_of({"model.py": HEADER + source}), "model.py:Net()")
    assert [node.title for node in graph.nodes if node.kind == "input"] == ["x"] * inputs
