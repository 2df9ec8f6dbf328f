"""The process that holds torch."""

import subprocess
import sys

import pytest

from layerdiff.capture import process
from layerdiff.capture.shapes import infer_shapes
from layerdiff.errors import ShapesUnavailable
from tests.export.small_models import TARGET, snapshot_for

CASE = {"init": "self.fc = nn.Linear(4, 6)", "forward": "return self.fc(x)"}


def test_nothing_of_the_repository_is_run(tmp_path, monkeypatch):
    trace = tmp_path / "ran"
    marking = f"open({str(trace)!r}, 'w')"
    for name in ("torch", "random", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text(marking)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    graph = infer_shapes(snapshot_for(CASE | {"above": marking}), TARGET, "3x4")
    assert [port.shape for node in graph.nodes for port in node.outputs] == [
        [3, 6],
        [3, 4],
        [3, 6],
        [3, 6],
    ]
    assert (graph.shapes.origin, graph.shapes.inputs) == ("inferred", "3x4")
    assert not trace.exists()


def test_the_caller_does_not_load_torch():
    check = "import sys, layerdiff.capture.shapes; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_without_torch_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(sys, "path", [])
    with pytest.raises(ShapesUnavailable, match="pip install torch=="):
        infer_shapes(snapshot_for(CASE), TARGET, "3x4")


def test_the_deadline(monkeypatch):
    monkeypatch.setattr(process, "DEADLINE_SECONDS", 0)
    with pytest.raises(ShapesUnavailable, match="deadline"):
        infer_shapes(snapshot_for(CASE), TARGET, "3x4")
