"""Edits that change what a name or a registry holds, though no class differs."""

import pytest

from layerdiff.review import review, reviewer
from tests.support.sources import HEADER, OBJECT_REGISTRY, model_file, snapshot_of

REGISTRY = """
TABLE = {}
def register(cls):
    TABLE[cls.__name__] = cls
    return cls
"""


def part(width, name="Part", decorator=""):
    return f"""
{decorator}
class {name}(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, {width})
"""


def net(imports, made):
    return f"""{HEADER}{imports}
class Net(nn.Module):
    def __init__(self, name="Part"):
        super().__init__()
        self.part = {made}()
"""


def reviewed(files, path, before, after):
    return review(*(snapshot_of(files | {path: text}) for text in (before, after)))


def verdicts(result):
    return {model.target: model.weights and model.weights.verdict for model in result.models}


def test_a_switched_export_reaches_a_model_that_looks_it_up():
    files = {
        "parts/narrow.py": HEADER + part(4),
        "parts/wide.py": HEADER + part(8),
        "model.py": net("import parts", "getattr(parts, name)"),
    }
    exports = (f"from .{module} import Part" for module in ("narrow", "wide"))
    assert verdicts(reviewed(files, "parts/__init__.py", *exports)) == {"model.py:Net": "fails"}


@pytest.mark.parametrize("entry", ["TABLE['Part'] = {}", "TABLE.update(Part={})"])
def test_an_entry_in_another_files_table_reaches_its_readers(entry):
    files = {"table.py": "TABLE = {}", "model.py": net("from table import TABLE", "TABLE[name]")}
    parts = f"{HEADER}from table import TABLE{part(4, 'Narrow')}{part(8, 'Wide')}"
    result = reviewed(files, "parts.py", *(parts + entry.format(c) for c in ("Narrow", "Wide")))
    assert verdicts(result)["model.py:Net"] == "fails"


def test_an_entry_in_a_table_from_outside_is_no_news():
    scripts = (f"import os\nos.environ['RANK'] = '{rank}'" for rank in (0, 1))
    assert not reviewed({}, "train.py", *scripts).notes


def entered(width, decorator="@register"):
    return f"{HEADER}from table import register{part(width, decorator=decorator)}"


FILLED = {
    "table.py": REGISTRY,
    "narrow.py": entered(4),
    "model.py": net("from table import TABLE", "TABLE[name]"),
}


def test_a_class_that_leaves_a_registry_reaches_its_readers():
    assert "model.py:Net" in verdicts(reviewed(FILLED, "narrow.py", entered(4), entered(4, "")))


@pytest.mark.parametrize(
    ("before", "after", "is_noted"),
    [
        ("import narrow, wide", "import wide, narrow", True),
        ("import narrow", "import narrow, wide", True),
        ("import narrow", "", True),
        ("import narrow", "import narrow, model", False),
        ("import narrow", "import narrow, wide\nwide.Part()", False),
    ],
)
def test_the_imports_that_fill_a_registry_get_a_note(before, after, is_noted):
    notes = reviewed(FILLED | {"wide.py": entered(8)}, "setup.py", before, after).notes
    assert ["fills TABLE" in note.message for note in notes] == [True] * is_noted


def test_a_removed_factory_is_reported_past_the_allowance(monkeypatch):
    monkeypatch.setattr(reviewer, "_ALLOWANCE", -1)
    base, head = (model_file(part(4) + rest) for rest in ("def small():\n    return Part()", ""))
    assert [(model.target, model.status) for model in review(base, head).models] == [
        ("model.py:small()", "removed")
    ]


def statuses(result):
    return {model.target: model.status for model in result.models}


def zoo(width, layout):
    """Two entries, of which the first has this width, and a model that takes the second."""
    first, second = part(width, "Other", "@register"), part(4, "Part", "@register")
    model = net("import first, second\nfrom table import TABLE", "TABLE[name]")
    if layout == "one file":
        return {"second.py": HEADER + REGISTRY + first + second}
    if layout == "object":
        start = f"{HEADER}from table import MODELS"
        first, second = (start + text.replace("@", "@MODELS.") for text in (first, second))
        return {"table.py": OBJECT_REGISTRY, "first.py": first, "second.py": second}
    start = f"{HEADER}from table import register"
    files = {"table.py": REGISTRY, "first.py": start + first, "second.py": start + second}
    return files | {"model.py": model}


@pytest.mark.parametrize("layout", ["one file", "object", "files"])
@pytest.mark.parametrize("target", ["second.py:Part", "second.py:Part()"])
def test_an_edited_entry_is_no_change_of_another(layout, target):
    result = review(*(snapshot_of(zoo(width, layout)) for width in (4, 8)), [target])
    assert statuses(result) == {target: "unchanged"}


def test_a_new_entry_is_no_change_of_another():
    start = REGISTRY + part(4, decorator="@register")
    result = review(model_file(start), model_file(start + part(8, "Other", "@register")))
    assert statuses(result) == {"model.py:Other": "added", "model.py:Part": "unchanged"}


def test_a_model_that_may_take_the_edited_entry_is_not_called_unchanged():
    result = review(*(snapshot_of(zoo(width, "files")) for width in (4, 8)))
    assert statuses(result)["model.py:Net"] == "incomplete"


@pytest.mark.parametrize(
    "use",
    [
        "self.part = TABLE['Part']()",
        "self.part = outside.make(TABLE)",
        "self.part = TABLE[os.environ['PART']]()",
        "self.kind = Part",
    ],
)
@pytest.mark.parametrize("target", ["model.py:Net", "model.py:Net()"])
def test_an_unrun_method_of_an_entry_that_may_be_used_is_reported(use, target):
    source = f"""
import os, outside{REGISTRY}{part(4, decorator="@register")}
    def reset(self):
        self.fc.weight.data.fill_(VALUE)
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        {use}
"""
    (model,) = review(*(model_file(source.replace("VALUE", v)) for v in "01"), [target]).models
    assert [change.title for change in model.changes] == ["Part.reset"]


def test_an_entry_that_is_missing_is_the_only_fault_named():
    model = review(
        *(snapshot_of(FILLED | {"narrow.py": entered(4, text)}) for text in ("@register", "")),
        ["model.py:Net"],
    ).models[0]
    assert ["KeyError" in note.message for note in model.weights.notes] == [True]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("from .narrow import Part\n    return Part", "changed"),
        ("return getattr(importlib.import_module('parts.narrow'), name)", "incomplete"),
    ],
)
def test_an_edit_behind_a_modules_hook_is_not_missed(body, status):
    files = {
        "parts/__init__.py": f"import importlib\ndef __getattr__(name):\n    {body}",
        "model.py": net("from parts import Part", "Part"),
    }
    sides = [snapshot_of(files | {"parts/narrow.py": HEADER + part(width)}) for width in (4, 8)]
    assert statuses(review(*sides, ["model.py:Net"])) == {"model.py:Net": status}
    assert ("model.py:Net" in statuses(review(*sides))) == (status == "changed")


def test_reordered_star_imports_are_built_on_both_sides():
    files = {
        "parts/narrow.py": HEADER + part(4),
        "parts/wide.py": HEADER + part(8),
        "model.py": net("import parts", "getattr(parts, name)"),
    }
    lines = ["from .wide import *", "from .narrow import *"]
    result = reviewed(files, "parts/__init__.py", "\n".join(lines), "\n".join(lines[::-1]))
    assert verdicts(result) == {"model.py:Net": "fails"}


def test_a_method_that_a_patch_gives_is_no_bystander():
    source = f"""{REGISTRY}{part(4, decorator="@register")}
def reset(self):
    self.fc.weight.data.fill_(VALUE)
setattr(Part, "reset", reset)
"""
    sides = (model_file(source.replace("VALUE", value)) for value in "01")
    assert statuses(review(*sides, ["model.py:Part()"])) == {"model.py:Part()": "changed"}


HOOK = "def __getattr__(name):\n    from .{} import Part\n    return Part\n"


@pytest.mark.parametrize(
    ("path", "start", "imported"),
    [
        ("parts/__init__.py", "", "Part"),
        ("parts/__init__.py", "__all__ = ['Part']\n", "*"),
        ("parts/lazy.py", "", "Part"),
    ],
)
def test_an_edited_hook_reaches_those_who_import_through_it(path, start, imported):
    files = {
        "parts/__init__.py": "from .lazy import __getattr__",
        "parts/narrow.py": HEADER + part(4),
        "parts/wide.py": HEADER + part(8),
        "model.py": net(f"from parts import {imported}", "Part"),
    }
    result = reviewed(files, path, *(start + HOOK.format(name) for name in ("narrow", "wide")))
    assert statuses(result) == {"model.py:Net": "changed"}


@pytest.mark.parametrize("added", ["del Part", "globals()['Part'] = 1", "__all__.remove('Part')"])
def test_a_name_that_is_taken_away_or_made_gets_a_note(added):
    source = f"{HEADER}__all__ = ['Part']{part(4)}"
    notes = reviewed({}, "parts.py", source, source + added).notes
    assert [note.line for note in notes if "which names" in note.message] == [
        source.count("\n") + 1
    ]
