"""Files are spared parsing by their text. That may never hide a class that an edit reaches."""

import pytest

from layerdiff.review.reviewer import Reviewer
from tests.support.sources import snapshot_of

REGISTRY = """
TABLE = {}
def register(function):
    TABLE[function.__name__] = function
    return function
def create(name):
    return TABLE[name]()
"""
ENTRY = "from registry import register\n@register\ndef soft():\n    return {}\n"
USER = "from helpers import make\nclass Net:\n    def run(self):\n        return make()\n"
FROM = "from registry import create\n"
MAKE = "def make():\n    return create('soft')\n"

HELPERS = {
    "a function": FROM + MAKE,
    "a chain of functions": f"{FROM}def make():\n    return inner()\ndef inner():\n    create(1)\n",
    "an alias": "from registry import create as make\n",
    "an alias with a fallback": "try:\n    from registry import create as make\nexcept: pass\n",
    "an attribute of the module": "import registry\ndef make():\n    return registry.create(1)\n",
    "the module as a whole": "import registry\ndef make():\n    return getattr(registry, NAME)\n",
    "a star import": "from registry import *\n" + MAKE,
    "an import inside": "def make():\n    from registry import create as new\n    return new(1)\n",
    "an assignment": FROM + "make = partial(create, 'soft')\n",
    "two targets": FROM + "first = make = partial(create, 'soft')\n",
    "an unpacking": FROM + "first, make = create('a'), create('b')\n",
    "two statements on a line": FROM + "first = 1; make = create\n",
    "a table that a statement fills": FROM + "make = {}\nmake['a'] = create\n",
    "a table that a call fills": FROM + "make = []\nmake.append(create)\n",
    "a table that a function fills": FROM + "make = {}\ndef fill():\n    make['a'] = create\n",
    "a global that a function binds": (
        FROM + "make = None\ndef fill():\n    global make\n    make = create\n"
    ),
    "a formatted string": FROM + "def make():\n    return f'{create(1)}'\n",
    "a line that is not indented": FROM + "def make():\n    return wrap(\ncreate(1))\n",
    "a continued line": FROM + "def make():\n    return \\\ncreate(1)\n",
    "a docstring like code": FROM + 'def make():\n    """\ndef other():\n    """\n    create(1)\n',
    "a hash in a string": FROM + "def make():\n    return '#', create(1)\n",
    "a condition": FROM + "if FAST:\n    def make():\n        return create(1)\n",
    "a decorator": FROM + "@create\ndef make():\n    pass\n",
    "globals": FROM + "def make():\n    return globals()[NAME]\n",
    "a name in another script": f"{FROM}def größe():\n    create(1)\ndef make():\n    größe()\n",
    "CRLF and a mark": ("\ufeff" + FROM + MAKE).replace("\n", "\r\n"),
    "CRLF": (FROM + MAKE).replace("\n", "\r\n"),
}


def reviewer_of(files: dict[str, str]) -> Reviewer:
    sides = ({"registry.py": REGISTRY, "entry.py": ENTRY.format(n), **files} for n in (1, 2))
    return Reviewer(*map(snapshot_of, sides))


def reached_in(files):
    return reviewer_of(files).affected.reached


@pytest.mark.parametrize("helpers", HELPERS.values(), ids=HELPERS)
def test_a_class_is_reached_from_a_registry_through(helpers):
    assert "user.py:Net" in reached_in({"helpers.py": helpers.encode(), "user.py": USER})


@pytest.mark.parametrize("decorator", ["register_other", "register"])
def test_a_class_is_reached_through_a_second_registry(decorator):
    second = REGISTRY.replace("register", decorator).replace("create", "make")
    files = {
        "helpers.py": second.replace("TABLE", "OTHER"),
        "both.py": f"from helpers import {decorator}\n{FROM}@{decorator}\ndef hard(): create(1)\n",
        "user.py": USER,
    }
    assert "user.py:Net" in reached_in(files)


def test_a_subclass_in_a_third_file_is_reached_too():
    files = {
        "helpers.py": FROM + MAKE,
        "user.py": USER,
        "a.py": "import user\nclass A(user.Net): 0",
    }
    assert "a.py:A" in reached_in(files)


def test_a_listed_call_is_reached_though_it_is_no_class():
    settings = '[tool.layerdiff]\ntargets = ["helpers.py:make()"]\n'
    reviewer = reviewer_of({"helpers.py": FROM + MAKE, "pyproject.toml": settings})
    assert [item.target for item in reviewer.affected.candidates()] == ["helpers.py:make()"]


def test_other_entries_and_namesakes_are_not_parsed():
    files = {
        "other.py": "from registry import create, register\n@register\ndef hard(): create(1)\n",
        "namesake.py": "def soft(): pass\nclass Own:\n    act = soft\n",
    }
    reviewer = reviewer_of(files)
    assert "registry.py:TABLE" in reviewer.affected.reached
    assert not any(map(reviewer.revisions.after.index.is_loaded, files))


def test_one_global_by_its_name_is_not_all_of_them():
    uses = "from entry import soft\nplace = globals()['__file__']\nchosen = globals()['soft']\n"
    affected = reached_in({"uses.py": uses})
    assert ("uses.py:chosen" in affected, "uses.py:place" in affected) == (True, False)
