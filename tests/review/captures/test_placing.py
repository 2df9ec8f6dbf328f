"""Runs `placing/*.toml`: a review, a real capture of each side, and where each change must lie.

`before` and `after` have a line for each change: its status and name, then the captured nodes that
it lies on, or its obstacle in brackets. `call` and `inputs` say what is captured.
"""

from pathlib import Path

import pytest
from msgspec.structs import replace

from layerdiff.review import diff_model, draw
from layerdiff.review.placing import place_review
from tests.support.recordings import INPUTS, names, record_files
from tests.support.sources import HEADER, TARGET, snapshot_of
from tests.support.tables import cases_in, sides_of

NET = """\
from parts import WIDTH
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(WIDTH, WIDTH, bias=True) for _ in range(3))
    def forward(self, x):
        for layer in self.layers:
            x = layer(x)
        return x
"""
OLD = {"model.py": HEADER + NET, "parts.py": "WIDTH = 4\n"}
NEW = OLD | {"model.py": HEADER + NET.replace("True", "False")}


def place(old, new, capture, target=TARGET):
    base, head = snapshot_of(old), snapshot_of(new)
    return place_review(base, head, diff_model(base, head, target), capture)


@pytest.mark.parametrize("case", cases_in(Path(__file__).parent / "placing"))
def test_case(case, tmp_path):
    assert case.keys() <= {"source", "files", "model", "call", "inputs", "before", "after"}
    assert case.keys() & {"before", "after"}
    snapshots = sides_of(case)
    difference = diff_model(*snapshots, case.get("model", TARGET))
    found = {}
    for side, snapshot in zip(("before", "after"), snapshots, strict=True):
        if side not in case:
            continue
        call, inputs = case.get("call", "Net()"), case.get("inputs", INPUTS)
        capture = record_files(snapshot, tmp_path / side, call, inputs)
        placed, name_of = place_review(*snapshots, difference, capture), names(capture)
        assert placed.side == side
        found[side] = [
            " ".join(
                [
                    f"{change.status} {change.path or change.title}:",
                    *map(name_of.get, placement.nodes),
                    *([f"[{placement.obstacle}]"] if placement.obstacle else []),
                ]
            )
            for change, placement in zip(difference.model.changes, placed.placements, strict=True)
        ]
        diagram = placed.diagram.unfolded or placed.diagram
        assert [tile.after for tile in diagram.tiles] == capture.nodes
        assert diagram.change_tiles == [placement.nodes for placement in placed.placements]
        marked = {tile.id for tile in diagram.tiles if tile.status}
        assert marked == {node for nodes in diagram.change_tiles for node in nodes}
    assert found == {side: case[side] for side in found}


def test_an_exact_capture_keeps_its_diagram(tmp_path):
    capture = record_files(snapshot_of(NEW), tmp_path / "new")
    placed, plain = place(OLD, NEW, capture), draw(capture)
    assert placed.side == "after"
    assert [replace(tile, status=None) for tile in placed.diagram.tiles] == plain.tiles
    assert placed.diagram.links == plain.links
    marked = [tile for tile in placed.diagram.tiles if tile.status]
    assert [(tile.after.path, tile.copies, tile.status) for tile in marked] == [
        ("layers.0", 3, "modified")
    ]


@pytest.mark.parametrize("path", ["model.py", "parts.py"])
def test_one_other_byte_in_any_loaded_file_places_nothing(tmp_path, path):
    capture = record_files(snapshot_of(NEW | {path: NEW[path] + "\n"}), tmp_path / "other")
    placed = place(OLD, NEW, capture)
    assert placed.side is None
    assert placed.explanation == f"The capture was made from a {path} that neither side has."
    assert [(each.nodes, each.obstacle) for each in placed.placements] == [([], "other_snapshot")]
    assert placed.diagram == replace(
        draw(capture), change_tiles=[[]], unfolded=placed.diagram.unfolded
    )
    assert not any(tile.status for tile in placed.diagram.unfolded.tiles)


def test_a_capture_of_files_from_both_sides_is_of_neither(tmp_path):
    capture = record_files(snapshot_of(NEW), tmp_path / "mixed")
    placed = place(OLD, NEW | {"parts.py": "WIDTH = 2 * 2\n"}, capture)
    assert placed.side is None
    assert placed.explanation == "The capture was made from the new model.py and the old parts.py."


def test_a_capture_that_both_sides_match_is_of_neither(tmp_path):
    capture = record_files(snapshot_of(OLD), tmp_path / "old")
    assert place(OLD, OLD | {"train.py": "STEPS = 1\n"}, capture).side is None


def test_an_installed_copy_of_the_model_is_not_the_reviewed_one(tmp_path):
    new = NEW | {"parts.py": "WIDTH = 2 * 2\n"}
    capture = record_files(snapshot_of(new), tmp_path / "new")
    installed = replace(
        capture,
        sources={"parts.py": capture.sources["parts.py"]},
        libraries={"model.py": capture.sources["model.py"]},
    )
    assert [each.obstacle for each in place(OLD, new, installed).placements] == ["other_model"]


def test_an_added_model_is_green(tmp_path):
    capture = record_files(snapshot_of(NEW), tmp_path / "new")
    placed = place({"parts.py": OLD["parts.py"]}, NEW, capture)
    assert placed.diagram.tiles[0].status == "added"


def test_a_checkout_with_crlf_is_of_its_commit_unless_a_side_has_those_bytes(tmp_path):
    converted = {path: text.replace("\n", "\r\n") for path, text in NEW.items()}
    capture = record_files(snapshot_of(converted), tmp_path / "converted")
    placed = place(OLD, NEW, capture)
    assert (placed.side, len(placed.placements[0].nodes)) == ("after", 3)
    assert place(converted, NEW, capture).side == "before"


def test_a_line_that_ran_for_another_caller_is_not_said_never_to_have_run(tmp_path):
    text = """\
class Block(nn.Module):
    def forward(self, x):
        return x + 1
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.block = Block()
    def forward(self, x, rare=False):
        if rare:
            return self.block(x)
        return self.block(x * 2)
"""
    old, new = ({"model.py": HEADER + text.replace("(x)", each)} for each in ("(x)", "(x.tanh())"))
    placed = place(old, new, record_files(snapshot_of(new), tmp_path / "new"))
    assert [(each.obstacle, each.explanation) for each in placed.placements] == [
        ("unobserved", "The capture recorded no call of it."),
        ("unobserved", "Its line ran, but in no call that is proven to be this one."),
    ]
