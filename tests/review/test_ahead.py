"""Models that are reviewed in other processes give the review that one process gives."""

import pickle
import subprocess
import sys

import pytest

from layerdiff.review import review, reviewer
from layerdiff.review.history import History
from tests.support.sources import model_file

FACTORIES = 6
SOURCE = """
class Net(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.fc = nn.Linear(width, width)
    def forward(self, x):
        return self.fc(x)
def _make(width):
    return Net(width * SCALE)
""" + "".join(f"def net{n}():\n    return _make({n + 1})\n" for n in range(FACTORIES))

# Each part tries the factories, unless an earlier one has shown that they build another class.
PARTS = (
    """
class Inner(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, SCALE)
"""
    + "".join(
        f"""
class Part{n}(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.inner = Inner()
        self.fc = nn.Linear(width, {n + 1})
"""
        for n in range(8)
    )
    + """
def _make(kind):
    return [Part0, Part1, Part2, Part3, Part4, Part5, Part6, Part7][kind](4)
def first():
    return _make(7)
def second():
    return _make(3)
"""
)

# In a process of its own, as forking is safe only without threads.
SCRIPT = """
import os, pickle, sys
from layerdiff.review import ahead, review, reviewer
sides, reviewer._ALLOWANCE, fault, processes = pickle.load(sys.stdin.buffer)
ahead._WORTH_FORKING_SECONDS = 1e-9
answers, pictures = ahead.Ahead._answers, []
def noted(self, jobs):
    for answer in answers(self, jobs):
        print("forked", file=sys.stderr, flush=True)
        yield os._exit(1) if fault == "crash" else answer
def refused():
    print("forked", file=sys.stderr, flush=True)
    raise BlockingIOError
ahead.Ahead._answers = noted
if fault == "no fork":
    os.fork = refused
result = review(*sides, processes=processes, drawn=lambda model, draw: pictures.append(draw()))
pickle.dump((result, pictures), sys.stdout.buffer)
"""


def both_ways(source, allowance, monkeypatch, fault=None, processes=2):
    sides = [model_file(source.replace("SCALE", scale)) for scale in "23"]
    monkeypatch.setattr(reviewer, "_ALLOWANCE", allowance)
    pictures = []
    alone = review(*sides, drawn=lambda model, draw: pictures.append(draw()))
    given = pickle.dumps((sides, allowance, fault, processes))
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT], input=given, capture_output=True, check=True
    )
    assert run.stderr and not run.stderr.replace(b"forked", b"").strip()
    assert pickle.loads(run.stdout) == (alone, pictures)
    return alone


@pytest.mark.parametrize(
    ("allowance", "fault", "compared"),
    [(5000, None, 6), (20, None, 3), (5000, "crash", 6), (5000, "no fork", 6)],
)
def test_factories_are_reviewed_the_same(allowance, fault, compared, monkeypatch):
    result = both_ways(SOURCE, allowance, monkeypatch, fault)
    assert [model.status for model in result.models].count("changed") == compared


@pytest.mark.parametrize("processes", [2, 4])
@pytest.mark.parametrize("allowance", [5000, 40, 10])
def test_classes_are_reviewed_the_same(allowance, processes, monkeypatch):
    result = both_ways(PARTS, allowance, monkeypatch, processes=processes)
    assert sum(model.status == "changed" for model in result.models) >= 9


def test_an_answer_is_refused_if_an_earlier_model_would_have_ruled_its_call_out():
    here, there = History(classes={"first()": {"Part7"}}), History()
    assert not there.rules_out("first()", {"Part7"})
    assert here.agrees_with(there)
    assert not there.rules_out("first()", {"Part3"})
    assert not here.agrees_with(there)
