"""What spares a file from being parsed."""

import pytest

from layerdiff.source.codebase import Codebase, Namespace
from layerdiff.source.scanning import may_take
from tests.support.sources import snapshot_of


@pytest.mark.parametrize(
    ("source", "takes"),
    [
        ("from other import table", True),
        ("from other import (\n    first,  # a bracket )\n    table,\n)", True),
        ("from other import first, \\\r\n    table", True),
        ("import other\nother.table", True),
        ("import other\n(other.\n    table)", True),
        ("from other import *\ntable", True),
        ("from .import_utils import (\n    table,\n)", True),
        ("from reimport import (\n    table,\n)", True),
        ("from other import (  # import it\n    table,\n)", True),
        ("# What to import\nfrom other import (\n    table,\n)", True),
        ("# What to import\nfrom other import *\ntable", True),
        ("'import (a'\nfrom other import *\ntable", True),
        ("import os; from other import (\n    table,\n)", True),
        ("from .collections import table", True),
        ("from collections import table", False),
        ("from other import tables", False),
        ("import other\ntable = {}", False),
    ],
)
def test_a_file_may_take_a_name(source, takes):
    assert may_take(source.encode(), {"table"}) is takes


def test_a_star_for_type_checkers_hides_no_submodule_and_still_gives_its_names():
    files = {
        "package/__init__.py": "if TYPE_CHECKING:\n    from .other import *\n",
        "package/other.py": "part = only_here = 1",
        "package/part.py": "",
    }
    codebase = Codebase(snapshot_of(files))
    assert codebase.member(Namespace("package"), "part") == [Namespace("package/part")]
    assert not codebase.is_loaded("package/other.py")
    [found] = codebase.member(Namespace("package"), "only_here")
    assert found.key == "package/other.py:only_here"
