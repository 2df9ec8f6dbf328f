"""Typed and suggested calls, and what a review spends on calls."""

import pytest

from layerdiff.errors import UnknownTarget
from layerdiff.export.conclusions import without_repeats
from layerdiff.graph.changes import ModelStatus
from layerdiff.review import choice, diff_model, review, reviewer, suggest_calls
from tests.support.sources import HEADER, TARGET, model_file, snapshot_of

SOURCE = """\
class Config:
    width = 4
class Block(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.fc = nn.Linear(width, {features})
class Net(nn.Module):
    def __init__(self, config=None):
        super().__init__()
        assert config is not None
        self.block = Block(config.width)
def tiny():
    return Net(Config())
def broken():
    return Net(None)
"""
BASE, HEAD = (model_file(SOURCE.format(features=features)) for features in (2, 3))


def test_suggestions_are_the_calls_that_build_the_model_best_first() -> None:
    settings = '[tool.layerdiff]\ntargets = ["model.py:Block(1)", "model.py:Net(config=Config())"]'
    files = {"model.py": HEADER + SOURCE.format(features=2), "pyproject.toml": settings}
    assert suggest_calls(snapshot_of(files), TARGET) == [
        "model.py:Net(config=Config())",
        "model.py:Net(Config())",
        "model.py:tiny()",
    ]
    assert suggest_calls(HEAD, "model.py:Block") == []
    assert suggest_calls(HEAD, "model.py:tiny( )") == ["model.py:tiny()"]


@pytest.mark.parametrize("call", ["tiny()", "model.py:tiny()", " tiny( ) "])
def test_a_typed_call_may_name_its_file(call: str) -> None:
    [model] = review(BASE, HEAD, [TARGET], calls={f"./{TARGET}": call}).models
    assert (model.weights.call, model.weights.origin) == ("tiny()", "given")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("Net", "is not a call"),
        ("Net(", "is not a call"),
        ("absent()", "absent"),
        ("Config()", "not a torch module"),
        ("Block(2)", "builds Block, not Net"),
    ],
)
def test_a_typed_call_that_builds_no_such_model_is_refused(call: str, cause: str) -> None:
    with pytest.raises(UnknownTarget, match=cause):
        diff_model(BASE, HEAD, TARGET, call)


def test_a_typed_call_that_one_side_lacks_leaves_the_verdict_open() -> None:
    head = model_file(SOURCE.format(features=3) + "def large():\n    return Net(Config())\n")
    weights = diff_model(BASE, head, TARGET, "large()").model.weights
    assert (weights.complete, weights.verdict, weights.keys_added) == (False, "unknown", [])
    assert "large" in weights.notes[0].message


def test_a_model_with_no_call_names_those_that_hold_it() -> None:
    block, net = review(BASE, HEAD).models
    assert (block.weights, block.built_in, net.built_in) == (None, [TARGET], [])


@pytest.mark.parametrize("target", ["model.py:Absent", "absent.py:Net"])
def test_a_call_for_an_unknown_model_is_refused(target: str) -> None:
    with pytest.raises(UnknownTarget, match="neither revision has"):
        review(BASE, HEAD, calls={target: "tiny()"})


def test_a_call_for_an_unchanged_model_is_of_no_use() -> None:
    assert review(BASE, BASE, calls={TARGET: "tiny()"}).models == []


def test_weights_that_only_the_old_side_leaves_open_point_there() -> None:
    base = model_file(SOURCE.format(features="torch.load('width')"))
    weights = diff_model(base, HEAD, TARGET, "tiny()").model.weights
    assert {note.old for note in weights.notes} == {True}


def test_a_report_leaves_out_a_listed_call_that_repeats_its_class() -> None:
    settings = '[tool.layerdiff]\ntargets = ["model.py:Block(1)", "model.py:Block(5)"]'
    base, head = (
        snapshot_of({"model.py": HEADER + SOURCE.format(features=n), "pyproject.toml": settings})
        for n in (2, 3)
    )
    whole = review(base, head)
    left_out = [model for model in whole.models if model not in without_repeats(whole).models]
    assert [model.target for model in left_out] == ["model.py:Block(1)"]


def test_factories_share_the_budget_of_the_others() -> None:
    added = "".join(f"def net_{n}():\n    return Block({n + 1})\n" for n in range(30))
    head = model_file(SOURCE.format(features=2) + added)
    models = review(BASE, head, others=2).models
    assert [model.status for model in models] == ["added"] * 2 + [ModelStatus.AFFECTED] * 28
    assert models[0].weights.origin == "factory"


def test_a_call_that_constructs_with_no_edit_is_built_once(monkeypatch: pytest.MonkeyPatch) -> None:
    built, build = [], choice.build
    monkeypatch.setattr(choice, "build", lambda *given: built.append(given) or build(*given))
    forward = "    def forward(self, x):\n        return x * {}\ndef tiny"
    source = SOURCE.format(features=2)
    base, head = (model_file(source.replace("def tiny", forward.format(n))) for n in (2, 3))
    model = diff_model(base, head, TARGET, "tiny()").model
    assert (len(built), model.weights.verdict, model.weights.parameters_before) == (1, "loads", 10)
    assert [change.reached for change in model.changes] == [True]


def test_a_large_review_says_what_it_left_unbuilt(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(reviewer, "_ALLOWANCE", -1)
    head = model_file(SOURCE.format(features=3) + "def large():\n    return Net(Config())\n")
    _, large, net = review(BASE, head).models
    assert (large.target, large.status) == ("model.py:large()", "affected")
    assert (net.status, net.weights.built, net.weights.verdict) == ("changed", False, "unknown")
    assert review(BASE, head, [TARGET]).models[0].weights.verdict == "fails"


def test_an_edited_call_is_built_however_large_the_review(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(reviewer, "_ALLOWANCE", -1)
    source = SOURCE.format(features=2).replace("config=None", "config")
    [net] = review(model_file(source), model_file(source.replace("= 4", "= 5"))).models
    assert (net.status, net.weights.verdict) == ("changed", "fails")


def test_weights_that_differ_always_give_a_change(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(reviewer, "add_call_changes", lambda *given: None)
    source = SOURCE.format(features=2)
    model = diff_model(BASE, model_file(source.replace("= 4", "= 5")), TARGET).model
    assert [change.message for change in model.changes] == ["The call builds other weights"]


def test_an_overlong_listed_target_is_only_a_note() -> None:
    settings = f'[tool.layerdiff]\ntargets = ["model.py:Block({"1 + " * 50_000}1)"]'
    head = snapshot_of({"model.py": HEAD.read("model.py"), "pyproject.toml": settings})
    [note] = review(BASE, head).notes
    assert note.file == "pyproject.toml" and len(note.message) < 200


def test_a_name_that_neither_revision_has_is_the_callers_mistake() -> None:
    with pytest.raises(UnknownTarget, match="Confg is not defined"):
        review(BASE, HEAD, ["model.py:Net(Confg())"])
