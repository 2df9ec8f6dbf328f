"""`layerdiff compare`, and a review on a capture file."""

from pathlib import Path

import msgspec
import pytest

from layerdiff.graph.differences import CaptureComparison
from tests.conftest import NET, WIDER_NET
from tests.support.recordings import record_files
from tests.support.sources import snapshot_of

SCHEMA = Path(__file__).parents[2] / "schema" / "capture-comparison.schema.json"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("captured")
    for name, text, batch in (("old", NET, 2), ("new", WIDER_NET, 3)):
        inputs = f"torch.ones({batch}, 4)"
        capture = record_files(snapshot_of({"model.py": text}), folder / name, inputs=inputs)
        capture.save(folder / f"{name}.json")
    return folder / "old.json", folder / "new.json"


def test_other_inputs_are_told_before_the_differences(layerdiff, files):
    lines = [line.strip() for line in layerdiff("compare", *files).out.splitlines()]
    assert lines[:3] == [
        "model.py:Net()",
        "The runs differ in",
        "inputs: 2x4:float32 → 3x4:float32",
    ]
    assert {"~ fc  Arguments changed  model.py:10", "parameters: 40 → 80"} <= set(lines)


def test_json_follows_its_schema(layerdiff, files):
    out = layerdiff("compare", *files, "--format", "json").out
    comparison = msgspec.json.decode(out, type=CaptureComparison)
    assert (comparison.format, comparison.after.flops) == (1, 2 * 3 * 4 * 16)


def test_a_capture_equals_itself(layerdiff, files):
    assert "The same calls" in layerdiff("compare", files[0], files[0]).out


def test_a_file_that_is_no_capture_is_named(layerdiff, files):
    status, out, err = layerdiff("compare", files[0], SCHEMA)
    assert (status, out) == (2, "")
    assert f"{SCHEMA}: the file is not a capture" in err


def test_a_review_says_where_its_changes_lie(layerdiff, nets, files):
    review = "review", nets.path, "--base", "HEAD~1", "--head", "HEAD", "--capture", files[0]
    out = layerdiff(*review).out
    assert "made from the old side's files" in out
    assert "~ fc  model.py:7  1 node: fc" in out
    assert layerdiff(*review, "--format", "json").status == 2

    nets.write({"model.py": NET + "\n"})
    out = layerdiff("review", nets.path, "--capture", files[0]).out
    assert "a model.py that neither side has" in out
    assert "Nothing is located in this capture" in out
