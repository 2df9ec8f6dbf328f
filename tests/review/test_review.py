"""What a review says around its changes: which models, in what order, from which files, and why."""

from itertools import groupby

import pytest

from layerdiff.errors import Refusal, UnknownTarget
from layerdiff.graph.changes import ChangedFile, ModelStatus, Status
from layerdiff.projection import project
from layerdiff.review import review
from layerdiff.snapshots.memory import MemorySnapshot
from tests.support.sources import HEADER, TARGET, model_file, snapshot_of
from tests.support.well_formed import checked_diff

BLOCK = """\
class Block(nn.Module):
    def forward(self, x):
        return x * {gain}
"""
USER = """\
from parts import Block
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.block = Block()
    def forward(self, x):
        return self.block(x)
"""
DYNAMIC = """\
import importlib
class {name}(nn.Module):
    def __init__(self, package):
        super().__init__()
        self.stem = importlib.import_module(package).Stem()
    def forward(self, x):
        return self.stem(x) * {gain}
"""


def library(gain: int, users: int) -> MemorySnapshot:
    files = {f"net_{index}.py": HEADER + USER for index in range(users)}
    return snapshot_of(files | {"parts.py": HEADER + BLOCK.format(gain=gain)})


def test_edited_classes_come_first_and_the_rest_wait_their_turn() -> None:
    steps = []
    answer = review(
        library(2, users=300), library(3, users=300), others=2, progress=lambda *s: steps.append(s)
    )
    assert answer.models[0].target == "parts.py:Block"
    assert [model.edited for model in answer.models] == [True] + [False] * 300
    statuses = [model.status for model in answer.models]
    assert statuses == [ModelStatus.CHANGED] * 3 + [ModelStatus.AFFECTED] * 298
    assert steps == [(index, 3, model.target) for index, model in enumerate(answer.models[:3])]


def test_named_targets_are_the_only_ones_compared() -> None:
    targets = ["net_2.py:Net", "net_0.py:Net()"]
    answer = review(library(2, users=3), library(3, users=3), targets)
    assert [(model.target, model.status) for model in answer.models] == [
        (target, ModelStatus.CHANGED) for target in targets
    ]


def test_a_review_carries_the_digests_of_its_changed_files() -> None:
    base, head = library(2, users=1), library(3, users=2)
    assert review(base, head).files == [
        ChangedFile("net_1.py", None, head.files["net_1.py"]),
        ChangedFile("parts.py", base.files["parts.py"], head.files["parts.py"]),
    ]


def test_a_note_that_both_sides_make_appears_once_at_its_new_line() -> None:
    base = model_file(DYNAMIC.format(name="Net", gain=2))
    head = model_file("\n\n" + DYNAMIC.format(name="Net", gain=3))
    answer = review(base, head)
    [model] = answer.models
    assert model.notes == project(head, TARGET).notes
    assert (model.notes[0].file, model.notes[0].line) == ("model.py", 10)
    assert (model.complete, answer.notes) == (False, [])


def test_a_note_of_the_old_side_alone_says_so() -> None:
    base = model_file(DYNAMIC.format(name="Net", gain=2))
    head = model_file("class Net(nn.Module): ...")
    [model] = review(base, head).models
    assert [(note.line, note.old) for note in model.notes] == [(8, True), (10, True)]


def test_notes_on_changed_files_come_first() -> None:
    def side(gain: int) -> MemorySnapshot:
        net = DYNAMIC.format(name="Net", gain=f"self.block(x) * {gain}")
        net = net.replace("__init__()", "__init__(); self.block = Block(package)")
        block = DYNAMIC.format(name="Block", gain=1)
        return snapshot_of(
            {"a.py": HEADER + block, "model.py": f"{HEADER}from a import Block\n{net}"}
        )

    [model] = review(side(2), side(3)).models
    assert [file for file, _ in groupby(note.file for note in model.notes)] == ["model.py", "a.py"]


def test_a_renamed_model_answers_to_both_its_names() -> None:
    base = model_file(BLOCK.format(gain=2))
    head = model_file(BLOCK.format(gain=2).replace("Block", "Net"))
    for target in ("model.py:Block", TARGET):
        model = checked_diff(base, head, target).model
        assert (model.target, model.renamed_from, model.changes) == (TARGET, "model.py:Block", [])


@pytest.mark.parametrize("status", [Status.ADDED, Status.REMOVED])
def test_every_tile_of_a_whole_model_comes_or_goes(status: Status) -> None:
    sides = [library(2, users=0), library(2, users=1)]
    diff = checked_diff(*sides[:: 1 if status is Status.ADDED else -1], "net_0.py:Net")
    assert diff.model.status == status
    assert {item.status for item in (*diff.diagram.tiles, *diff.diagram.links)} == {status}


@pytest.mark.parametrize("target", ["net_0.py:Absent", "absent.py:Net"])
def test_a_target_on_neither_side_is_refused(target: str) -> None:
    with pytest.raises(UnknownTarget, match=r"(?i)absent"):
        review(library(2, users=1), library(3, users=1), [target])


@pytest.mark.parametrize("target", ["", "Net", "net_0.py:", "net_0.py:Net(", "net_0.py:1 + 1"])
def test_a_malformed_target_is_refused_in_one_line(target: str) -> None:
    with pytest.raises(Refusal) as refusal:
        review(library(2, users=1), library(3, users=1), [target])
    assert len(str(refusal.value).splitlines()) == 1


def test_a_long_statement_shows_the_lines_that_differ():
    rows = "".join(f"    'row{number}': {number},\n" for number in range(100))
    source = f"""
TABLE = {{\n{rows}}}
class Net(nn.Module):
    def describe(self):
        return TABLE
"""
    sides = model_file(source), model_file(source.replace(": 70,", ": -1,"))
    (field,) = review(*sides).models[0].changes[0].fields
    near = [f"    'row{number}': {number}," for number in range(68, 73)]
    assert field.before == "\n".join(["TABLE = {", "…", *near, "…"])
    assert field.after == field.before.replace(": 70,", ": -1,")


def test_what_a_call_finds_by_a_computed_name_is_not_called_unused():
    source = """
import sys
WIDTHS = {"small": WIDTH}
class Net(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.fc = nn.Linear(width, 1)
def small():
    return Net(getattr(sys.modules[__name__], "WIDTHS")["small"] + WIDTH)
"""
    result = review(
        *(model_file(source.replace("WIDTH}", f"{n}}}").replace("WIDTH)", f"{n})")) for n in (1, 2))
    )
    assert [model.weights.verdict for model in result.models] == ["fails"]
    assert ["find it by a computed name" in note.message for note in result.notes] == [True]
