"""Edits to `__all__` and `del`, which decide whose class two star imports leave to a model."""

import subprocess
import sys

import pytest

from layerdiff.review import diff_model, review
from tests.support.sources import HEADER, snapshot_of

MODEL = f"""{HEADER}from narrow import *
from wide import *
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.part = Part()
"""
EXPORT = """
__all__ = []
def export(cls):
    __all__.append(cls.__name__)
    return cls
"""


def part(width, decorator=""):
    return f"""{HEADER}{decorator}
class Part(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, {width})
"""


def files(wide, **others):
    return {"model.py": MODEL, "narrow.py": part(4), "wide.py": wide} | {
        f"{name}.py": text for name, text in others.items()
    }


def net_in(before, after, **others):
    result = review(*(snapshot_of(files(text, **others)) for text in (before, after)))
    return next((model for model in result.models if model.target == "model.py:Net"), None)


ENDINGS = [
    ("", "wide"),
    ("__all__ = []", "narrow"),
    ("__all__: list[str] = []", "narrow"),
    ("__all__ = ['nn']\n__all__ += ['torch']", "narrow"),
    ("__all__ = ['nn']\n__all__ += ['Part']", "wide"),
    ("__all__ = []\n__all__.append('nn')", "narrow"),
    ("__all__ = []\n__all__.extend(('nn', 'Part'))", "wide"),
    ("__all__ = ['Part']\n__all__.remove('Part')", "narrow"),
    ("__all__ = ['Part', 'Part']\n__all__.remove('Part')", "wide"),
    ("__all__ = ['Part']\n__all__ = ['nn']", "narrow"),
    ("del Part", "narrow"),
    ("del (torch, Part)", "narrow"),
    ("del [Part]", "narrow"),
    ("del torch", "wide"),
    ("if __name__ == '__main__':\n    del Part", "wide"),
]


@pytest.mark.parametrize(("ending", "home"), ENDINGS)
def test_literal_exports_and_deletions_are_followed_as_python_does(ending, home, tmp_path):
    stand_in = "import types as torch\nclass nn:\n    Module = object\n"
    for path, text in files(part(8) + ending).items():
        (tmp_path / path).write_text(text.replace(HEADER, stand_in))
    script = "import sys; sys.path.insert(0, ''); import model; print(model.Part.__module__)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split() == [
        home.encode()
    ]
    model = net_in(part(8), part(8) + ending)
    assert (model and model.weights.verdict) == ("fails" if home == "narrow" else None)


@pytest.mark.parametrize(
    ("before", "after", "decider"),
    [
        (EXPORT + part(8), EXPORT + part(8, "@export"), "__all__ = []"),
        (part(8), part(8) + "__all__ = [name for name in dir() if 'a' < name]", "__all__ = ["),
        (part(8) + "__all__ = dir()[:1]", part(8) + "__all__ = dir()[1:]", "__all__ = dir"),
        (part(8), part(8) + "if torch.cuda.is_available():\n    del Part", "    del Part"),
    ],
)
def test_where_code_decides_the_model_is_listed_with_the_line_and_no_verdict(
    before, after, decider
):
    model = net_in(before, after)
    assert (model.status, model.weights) == ("incomplete", None)
    lines = [note.line for note in model.notes if "only running" in note.message]
    assert [after.splitlines()[line - 1].startswith(decider) for line in lines] == [True]


def test_a_computed_list_hides_nothing_where_no_other_file_has_the_name():
    before, after = (EXPORT + part(width, "@export") for width in (8, 9))
    assert net_in(before, after, narrow=HEADER).weights.verdict == "fails"


def test_a_list_that_hides_what_a_package_starred_reaches_its_users():
    model = net_in("from deep import *", "from deep import *\n__all__ = []", deep=part(8))
    assert model.weights.verdict == "fails"


def test_a_deleted_name_can_no_longer_be_imported():
    model = MODEL.replace("from wide import *", "from wide import Part")
    assert net_in(part(8), part(8) + "del Part", model=model).status == "changed"


@pytest.mark.parametrize(
    ("path", "status", "verdict"),
    [("wide", "incomplete", "unknown"), ("apart", "unchanged", "loads")],
)
def test_a_write_to_globals_leaves_only_the_importers_in_doubt(path, status, verdict):
    texts = ("", "globals().update(Part=int)")
    sides = (snapshot_of(files("") | {f"{path}.py": text}) for text in texts)
    model = diff_model(*sides, "model.py:Net").model
    assert (model.status, model.weights.verdict) == (status, verdict)
