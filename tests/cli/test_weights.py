"""Weights, shapes and export on the command line, over the real engine."""

import pytest

from tests.conftest import NET, WIDER_NET

STACK = """\
from torch import nn


class Block(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.fc = nn.Linear(width, width)

    def forward(self, x):
        return self.fc(x)


class Stack(nn.Module):
    def __init__(self, width=4, noisy=False):
        super().__init__()
        self.blocks = nn.Sequential(*[Block(width) for _ in range(12)])
        self.first = nn.Linear(width, width, bias=False)
        self.last = nn.Linear(width, width, bias=False)
        self.noisy = noisy

    def forward(self, x):
        x = self.last(self.first(self.blocks(x)))
        if self.noisy:
            x = x * 2
        return x
"""
NO_DEFAULTS = STACK.replace("width=4", "width")
TIED = STACK.replace(
    "self.noisy = noisy", "self.noisy = noisy; self.last.weight = self.first.weight"
)
BROKEN = STACK.replace("self.noisy = noisy", "assert width % 3 == 0")
UNKNOWN = "import mystery\n" + STACK.replace("self.noisy = noisy", "self.noisy = mystery.make()")


@pytest.fixture
def review(layerdiff, checkout):
    def run(before: str, after: str, *options: str):
        checkout.commit({"model.py": before})
        checkout.write({"model.py": after})
        return layerdiff("review", checkout.path, *options)

    return run


@pytest.fixture
def graph(layerdiff, tmp_path):
    def run(source: str, call: str, *options: str):
        (tmp_path / "model.py").write_text(source)
        return layerdiff("graph", tmp_path, "--model", f"model.py:{call}", *options)

    return run


def test_a_review_gives_the_verdict_the_call_and_the_keys(review):
    rows = review(NET, WIDER_NET).out.splitlines()
    assert rows[3].startswith("  Old checkpoints fail to load")
    assert rows[4:9] == [
        "    Built as Net()  default arguments",
        "    40 → 80 parameters (+40)",
        "    2 keys reshaped",
        "      fc.bias  [8] → [16]",
        "      fc.weight  [8, 4] → [16, 4]",
    ]


def test_renamed_keys_are_folded_and_listed_once(review):
    out = review(STACK, STACK.replace("self.fc", "self.dense")).out
    assert "24 keys renamed\n      blocks.{0..11}.fc.bias → blocks.{0..11}.dense.bias" in out
    assert "keys added" not in out
    assert "keys removed" not in out
    assert "272 parameters, as before" in out


def test_a_long_list_of_keys_is_cut(review):
    layers = "".join(f"; self.fc{index} = nn.LayerNorm(4)" for index in range(20))
    out = review(NET, NET.replace("8)", f"8){layers}")).out
    assert "40 keys added" in out
    assert "and 32 more, in --format json" in out


def test_a_revision_that_does_not_construct(review, graph):
    reviewed, drawn = review(STACK, BROKEN).out, graph(BROKEN, "Stack()").out
    assert "  This revision does not construct\n    model.py:19  " in reviewed
    assert "This revision does not construct\n  model.py:19  " in drawn
    comment = review(STACK, BROKEN, "--format", "markdown").out
    assert [out.count("AssertionError") for out in (reviewed, drawn, comment)] == [1, 1, 1]


@pytest.mark.parametrize(("call", "is_marked"), [("Stack()", True), ("Stack(noisy=True)", False)])
def test_a_change_that_the_call_does_not_reach_is_marked(review, call, is_marked):
    edited = STACK.replace("x * 2", "x * 3")
    target = "model.py:Stack" if is_marked else f"model.py:{call}"
    out = review(STACK, edited, "--model", target).out
    assert f"Built as {call}" in out
    assert ("(not reached by this call)" in out) == is_marked


def test_the_hint_is_given_once_and_only_without_a_call(review):
    edit = ("nn.Linear(width, width)", "nn.Linear(width, width, bias=False)")
    assert review(NO_DEFAULTS, NO_DEFAULTS.replace(*edit)).out.count("[tool.layerdiff]") == 1
    assert "[tool.layerdiff]" not in review(STACK, STACK.replace(*edit)).out


RELU = ("self.fc(x)", "self.fc(x).relu()")


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (NET, NET, None),
        (NET, NET.replace(*RELU), None),
        ("", NET, None),
        ("", NO_DEFAULTS, None),
        (STACK, STACK.replace(*RELU), None),
        (NET, WIDER_NET, "model.py:Net: old checkpoints fail to load"),
        (NET, "", "model.py:Net: old checkpoints fail to load"),
        (STACK, TIED, "model.py:Stack: old checkpoints load, but not as saved"),
        (STACK, UNKNOWN, "model.py:Stack: unknown whether"),
        (STACK, BROKEN, "model.py:Stack: this revision does not construct"),
        (NO_DEFAULTS, NO_DEFAULTS.replace(*RELU), "model.py:Block: changed, and no call"),
        (NO_DEFAULTS, "", "removed, and no call"),
        (NET, NET + "(", "model.py:Net: the comparison is incomplete"),
    ],
    ids=range(13),
)
def test_fail_on_checkpoint(review, before, after, reason):
    outcome = review(before, after, "--fail-on", "checkpoint")
    if reason is None:
        assert (outcome.status, outcome.err) == (0, "")
    else:
        assert outcome.status == 1
        assert reason in outcome.err


def test_fail_on_checkpoint_fires_for_a_new_model_that_does_not_construct(review):
    outcome = review("", BROKEN, "--model", "model.py:Stack()", "--fail-on", "checkpoint")
    assert outcome.status == 1
    assert "this revision does not construct" in outcome.err


def test_fail_on_checkpoint_counts_models_that_were_not_compared(layerdiff, checkout):
    users = "".join(f"class User{index}(Net): pass\n" for index in range(52))
    checkout.commit({"model.py": NET, "users.py": f"from model import Net\n{users}"})
    checkout.write({"model.py": NET.replace(*RELU)})
    outcome = layerdiff("review", checkout.path, "--fail-on", "checkpoint", "--format", "json")
    assert outcome.status == 1
    assert outcome.err.count("affected, but not compared") == 2


def test_a_review_as_markdown(review):
    outcome = review(NET, WIDER_NET, "--format", "markdown", "--fail-on", "checkpoint")
    assert outcome.status == 1
    assert outcome.out.startswith("## Old checkpoints fail to load\n")
    assert '```mermaid\nflowchart TD\n  n0["x"]\n  n1["<b>Modified</b><br/>fc' in outcome.out


def test_a_graph_counts_parameters_and_lists_keys(graph):
    out = graph(TIED, "Stack()").out
    assert "× 12  20 parameters each" in out
    assert "Weights complete  256 parameters  26 keys" in out
    assert "state_dict" not in out
    assert graph(TIED, "Stack()", "--keys").out.splitlines()[-6:] == [
        "state_dict",
        "  blocks.{0..11}.fc.weight  [4, 4]",
        "  blocks.{0..11}.fc.bias  [4]",
        "  first.weight  [4, 4]",
        "  last.weight  [4, 4]",
        "  Tied: first.weight = last.weight",
    ]


def test_incomplete_weights_say_why(graph):
    out = graph(UNKNOWN, "Stack()").out
    _, weights = out.split("Weights incomplete  At least 272 parameters")
    assert weights.splitlines()[1].startswith("  model.py:20  ")


def test_a_graph_as_python(graph):
    outcome = graph(NET, "Net()", "--format", "python")
    assert (outcome.status, outcome.err) == (0, "")
    assert "self.fc = nn.Linear(" in outcome.out
    refused = graph(NO_DEFAULTS, "Stack", "--format", "python")
    assert (refused.status, refused.out) == (2, "")
    assert "width" in refused.err


def test_shapes_are_labelled_as_inferred(graph):
    out = graph(NET, "Net()", "--inputs", "2x4").out
    assert "40 parameters  → [2, 8]" in out
    assert "Shapes inferred for 2x4" in out
    document = graph(NET, "Net()", "--inputs", "2x4", "--format", "json").json()
    assert document["shapes"]["origin"] == "inferred"
    assert document["nodes"][-1]["outputs"][0]["shape"] == [2, 8]


def test_a_mismatch_is_pinned_to_its_card(graph):
    outcome = graph(NET, "Net()", "--inputs", "2x5")
    rows = outcome.out.splitlines()
    assert outcome.status == 0
    assert rows[2].startswith("├─ fc")
    assert rows[3].startswith("│  ✗ ")
