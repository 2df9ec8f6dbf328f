"""The files that hold a word are the same from their bytes and from the cache."""

import pytest

from layerdiff.source import cache, vocabulary
from layerdiff.source.codebase import Codebase
from layerdiff.source.vocabulary import Vocabulary
from tests.support.sources import snapshot_of

FILES = {"a.py": "width = depth", "b.py": "widths = 1", "c.py": "größe = depth"}
MANY = [f"absent_{number}" for number in range(40)]


@pytest.fixture(autouse=True)
def cached(monkeypatch, tmp_path):
    monkeypatch.setenv("LAYERDIFF_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(vocabulary, "_WORTH_CACHING", 1)


def holders(files, words):
    return Vocabulary(Codebase(snapshot_of(files))).holders(words)


@pytest.mark.parametrize("others", [[], MANY])
@pytest.mark.parametrize(
    ("word", "paths"),
    [("width", ["a.py"]), ("depth", ["a.py", "c.py"]), ("größe", ["c.py"]), ("idt", [])],
)
def test_whole_words_are_found_and_then_found_unread(word, paths, others, monkeypatch):
    assert holders(FILES, [word, *others]) == paths
    monkeypatch.delattr(Codebase, "content")
    assert holders(FILES, [word, *others]) == paths


def test_an_edit_is_seen():
    assert holders(FILES, ["height"]) == []
    assert holders(FILES | {"b.py": "height = 1"}, ["height"]) == ["b.py"]


@pytest.mark.parametrize("damaged", ["{", "[]", '["AAAA"]'])
def test_a_damaged_entry_is_made_again(damaged, monkeypatch):
    monkeypatch.setattr(cache, "read", lambda key: damaged)
    assert holders(FILES, ["width", *MANY]) == ["a.py"]


def test_the_module_of_a_star_import_is_no_word_unless_it_is_used():
    star = "from .modeling import *\n"
    assert holders({"a.py": star, "b.py": star + "modeling.Net"}, ["modeling"]) == ["b.py"]
