"""Edits that change what a name or a registry holds, though no class differs."""

import pytest

from layerdiff.review import review, reviewer
from tests.support.sources import HEADER, model_file, snapshot_of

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
