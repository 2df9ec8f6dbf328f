"""Edits to what fills a registry reach the models that read it. Real torch judges the weights."""

import pytest

from layerdiff.review import review
from tests.review.generated.loading import check_against_torch
from tests.support.sources import HEADER, snapshot_of

TABLE = """
TABLE = {}
def register(name):
    def enter(made):
        TABLE[name] = made
        return made
    return enter
"""
ONE = "TABLE['a']()"
ALL = "nn.Sequential(*[made() for made in TABLE.values()])"


def part(name, width, key=None):
    return f"""
{f"@register({key!r})" if key else ""}
class {name}(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, {width})
"""


def files(blocks, made=ONE):
    model = f"""
import blocks
from table import TABLE
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.part = {made}
"""
    start = f"{HEADER}from table import TABLE, register\n"
    return {"table.py": TABLE, "blocks.py": start + blocks, "model.py": HEADER + model}


def net_in(before, after, targets=()):
    result = review(snapshot_of(before), snapshot_of(after), targets)
    (model,) = (item for item in result.models if item.target.startswith("model.py:Net"))
    return model


A, B, PLAIN = part("A", 5, "a"), part("B", 6, "b"), part("Plain", 7)
SETUP = "def setup():\n    register('a')(Plain)\n"
LOOP = "for key, made in [('a', {})]:\n    register(key)(made)"
EDITS = {
    "the class of a call": ("register('a')(nn.ReLU)", "register('a')(nn.PReLU)", ONE),
    "a class that a call enters": (*(part("A", n) + "register('a')(A)" for n in (5, 6)), ONE),
    "a class that is assigned": (*(part("A", n) + "TABLE['a'] = A" for n in (5, 6)), ONE),
    "a loop": (LOOP.format("nn.ReLU"), LOOP.format("nn.PReLU"), ONE),
    "a new call of a helper": (A + PLAIN + SETUP, A + PLAIN + SETUP + "setup()", ONE),
    "a class behind a helper": (*(A + part("Plain", n) + SETUP + "setup()" for n in (7, 8)), ONE),
    "an update after the decorators": (A + B, A + B + "TABLE.update(a=B)", ONE),
    "an alias": (*(part("B", n, "b") + "TABLE['a'] = TABLE['b']" for n in (5, 6)), ONE),
    "which entry wins": (A + part("Z", 7, "a"), part("Z", 7, "a") + A, ONE),
    "the order": (A + B, B + A, ALL),
    "a removed entry": (A + B, A, ALL),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_reader_is_listed_with_its_broken_checkpoints(edit):
    *blocks, made = EDITS[edit]
    sides = [files(text, made) for text in blocks]
    model = net_in(*sides)
    assert (model.status, model.weights.verdict) == ("changed", "fails")
    check_against_torch(*sides, model.weights)


@pytest.mark.parametrize("targets", [[], ["model.py:Net()"]])
def test_another_layer_without_weights_is_a_change(targets):
    sides = (files(f"register('a')(nn.{name})") for name in ("ReLU", "GELU"))
    assert [change.path for change in net_in(*sides, targets).changes] == ["part"]


def test_a_condition_around_a_call_reaches_the_readers():
    blocks = A + PLAIN + "FAST = {}\nif FAST:\n    register('a')(Plain)"
    assert net_in(*(files(blocks.format(flag)) for flag in (False, True))).status == "incomplete"


def test_a_key_that_two_files_enter_leaves_the_weights_open():
    def side(width):
        return files(A) | {"also.py": f"{HEADER}from table import register{part('Z', width, 'a')}"}

    weights = net_in(side(7), side(8)).weights
    assert weights.verdict == "unknown"
    assert "also enters 'a'" in weights.notes[0].message


@pytest.mark.parametrize(
    ("before", "after", "is_noted"),
    [
        (A + B, B + A, True),
        (A, A + "register('b')(A)", True),
        (A + "register('b')(A)", A, True),
        (A, A + B, False),
        (A + B, A + "\n# A remark.\n" + B, False),
        (A + "print(1)", A + "print(2)", False),
    ],
)
def test_a_change_of_what_is_entered_gets_a_note(before, after, is_noted):
    notes = review(snapshot_of(files(before)), snapshot_of(files(after))).notes
    assert ["enters in TABLE" in note.message for note in notes] == [True] * is_noted


@pytest.mark.parametrize("use", ["print({})", "TABLE[{}] = A", "globals()['a'] = {}"])
def test_a_number_too_long_to_print_is_no_fault(use):
    rest = A + use.format("0x" + "f" * 5000)
    result = review(snapshot_of(files(rest)), snapshot_of(files(B + rest)))
    assert (result.models[0].target, result.models[0].status) == ("blocks.py:B", "added")


def test_a_file_that_does_not_parse_has_lost_no_entries():
    sides = (snapshot_of(files(A + "register('b')(A)\n" + end)) for end in ("", "def"))
    assert not any("enters in" in note.message for note in review(*sides).notes)


def test_a_subclass_that_leaves_its_bases_table_is_built_on_both_sides():
    base = """
class Base(nn.Module):
    known = {}
    def __init_subclass__(cls):
        Base.known[cls.__name__] = cls
"""
    entries = [part(name, 5).replace("nn.Module", "Base") for name in "AB"]
    made = "nn.Sequential(*[made() for made in blocks.Base.known.values()])"
    sides = [files(base + "".join(kept), made) for kept in (entries, entries[:1])]
    assert net_in(*sides, ["model.py:Net"]).weights.verdict == "fails"
