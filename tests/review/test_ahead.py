"""Factories that are reviewed in other processes give the review that one process gives."""

import pickle
import subprocess
import sys

import pytest

from layerdiff.review import review, reviewer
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

# In a process of its own, as forking is safe only without threads.
SCRIPT = """
import os, pickle, sys
from layerdiff.review import ahead, review, reviewer
sides, reviewer._ALLOWANCE, fault = pickle.load(sys.stdin.buffer)
answer, pictures = ahead.Ahead._answer, []
def noted(self, factory):
    print("forked", file=sys.stderr, flush=True)
    return os._exit(1) if fault == "crash" else answer(self, factory)
def refused():
    print("forked", file=sys.stderr, flush=True)
    raise BlockingIOError
ahead.Ahead._answer = noted
if fault == "no fork":
    os.fork = refused
result = review(*sides, processes=2, drawn=lambda model, draw: pictures.append(draw()))
pickle.dump((result, pictures), sys.stdout.buffer)
"""


@pytest.mark.parametrize(
    ("allowance", "fault", "compared"),
    [(5000, None, 6), (20, None, 3), (5000, "crash", 6), (5000, "no fork", 6)],
)
def test_the_review_is_the_same(allowance, fault, compared, monkeypatch):
    sides = [model_file(SOURCE.replace("SCALE", scale)) for scale in "23"]
    monkeypatch.setattr(reviewer, "_ALLOWANCE", allowance)
    pictures = []
    alone = review(*sides, drawn=lambda model, draw: pictures.append(draw()))
    assert [model.status for model in alone.models].count("changed") == compared
    given = pickle.dumps((sides, allowance, fault))
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT], input=given, capture_output=True, check=True
    )
    assert run.stderr and not run.stderr.replace(b"forked", b"").strip()
    assert pickle.loads(run.stdout) == (alone, pictures)
