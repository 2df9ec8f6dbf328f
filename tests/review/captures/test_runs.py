"""Runs `runs/*.toml`: two real captures, and a line for each difference between them.

A line is its status, aspects and title, how many calls it has if several, and its fields.
`call` and `inputs` may be a pair, one for each side.
"""

from pathlib import Path

import msgspec
import pytest

from layerdiff.graph.captures import Capture
from layerdiff.review.runs import ComparedCaptures, compare_captures
from tests.support.captures import document, edge, encoded, node
from tests.support.recordings import INPUTS, record_files
from tests.support.tables import cases_in, sides_of


def described(difference) -> str:
    calls = f" x{len(difference.calls)}" if difference.calls[1:] else ""
    fields = "".join(f"; {each.name}: {each.before} > {each.after}" for each in difference.fields)
    return f"{difference.status} {'+'.join(difference.aspects)} {difference.title}{calls}{fields}"


@pytest.mark.parametrize("case", cases_in(Path(__file__).parent / "runs"))
def test_case(case, tmp_path):
    assert case.keys() <= {"source", "call", "inputs", "differences", "conditions"}
    calls, inputs = case.get("call", ["Net()"] * 2), case.get("inputs", [INPUTS] * 2)
    folders = tmp_path / "before", tmp_path / "after"
    before, after = map(record_files, sides_of(case), folders, calls, inputs)
    compared = ComparedCaptures(before, after)
    differences = compared.comparison.differences
    assert list(map(described, differences)) == case["differences"]
    assert [each.name for each in compared.comparison.conditions] == case.get("conditions", [])

    diagram = compared.draw()
    diagram = diagram.unfolded or diagram
    assert list(map(len, diagram.change_tiles)) == [len(each.calls) for each in differences]
    for side, capture in (("before", before), ("after", after)):
        drawn = [getattr(tile, side) for tile in diagram.tiles]
        assert sorted(each.id for each in drawn if each) == sorted(n.id for n in capture.nodes)
        same = compare_captures(capture, capture)
        assert (same.differences, same.conditions) == ([], [])
    mirrored = compare_captures(after, before).differences
    assert sum(len(each.calls) for each in mirrored) == sum(len(each.calls) for each in differences)


def chain(titles: list[str]) -> Capture:
    whole = document()
    whole["nodes"][1:] = [node(f"n{index}", title=title) for index, title in enumerate(titles)]
    whole["edges"] = [edge(f"n{index}", f"n{index + 1}") for index in range(len(titles) - 1)]
    return msgspec.json.decode(encoded(whole), type=Capture)


def test_one_insertion_among_hundreds_of_like_calls():
    titles = ["Add", "Tanh"] * 500
    longer = [*titles[:401], "Add", *titles[401:]]
    differences = compare_captures(chain(titles), chain(longer)).differences
    assert [(each.status, len(each.calls)) for each in differences] == [("added", 1), ("inputs", 1)]


def test_an_insertion_in_each_round_of_a_long_loop():
    """Each round shares a slice with the next, so only those at the two ends are unique."""
    rounds = [(f"Slice {step + 1}", f"Slice {step}") for step in range(300)]
    plain = [title for pair in rounds for title in pair] + ["Sum"]
    longer = [title for one, other in rounds for title in (one, "Tanh", other)] + ["Mean"]
    differences = compare_captures(chain(plain), chain(longer)).differences
    lone = [(each.title, len(each.calls)) for each in differences if each.aspects == ["call"]]
    assert lone == [("Tanh", 300), ("Sum", 1), ("Mean", 1)]
