"""The cache of skeletons saves time, and has no say in the answer."""

import gc
import shutil
import sqlite3
import weakref
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import diskcache
import pytest

from layerdiff.graph.changes import Review
from layerdiff.graph.nodes import ModelList
from layerdiff.review import review
from layerdiff.source import index, shared
from layerdiff.source.codebase import Codebase
from layerdiff.source.discovery import list_models
from tests.support.sources import HEADER, snapshot_of

PADDING = "# Small files are not cached.\n" * 300
MODEL = f"""{HEADER}{PADDING}
from settings import GAIN

class Net(nn.Module):
    def forward(self, x):
        return x * GAIN

class Other(nn.Module):
    def forward(self, x):
        return x
"""

Answer = tuple[ModelList, Review]
Ask = Callable[[Path], Answer]


@pytest.fixture
def ask(monkeypatch: pytest.MonkeyPatch) -> Ask:
    monkeypatch.setattr(index, "_FEWEST_FILES", 0)

    def ask(cache: Path) -> Answer:
        monkeypatch.setenv("LAYERDIFF_CACHE_DIR", str(cache))
        base, head = (
            snapshot_of({"model.py": MODEL, "settings.py": f"GAIN = {gain}"}) for gain in (2, 3)
        )
        # Files that are still in memory would answer in the cache's place.
        gc.collect()
        return list_models(head), review(base, head)

    return ask


@pytest.fixture
def cold(ask: Ask, tmp_path: Path) -> Answer:
    answer = ask(tmp_path / "first")
    # A process keeps each cache open, so only a copy is read as a later run would read it.
    shutil.copytree(tmp_path / "first", tmp_path / "warm")
    return answer


def test_a_cold_cache_gives_the_right_answer(cold: Answer) -> None:
    listing, answer = cold
    assert [model.name for model in listing.models] == ["Net", "Other"]
    assert [(model.target, model.status) for model in answer.models] == [
        ("model.py:Net", "changed")
    ]


def test_a_warm_cache_gives_the_same_without_indexing_again(
    ask: Ask, cold: Answer, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    indexed, skeleton_of = [], index.skeleton_of
    monkeypatch.setattr(
        index, "skeleton_of", lambda file: indexed.append(file.path) or skeleton_of(file)
    )
    assert ask(tmp_path / "warm") == cold
    assert "model.py" not in indexed
    assert ask(tmp_path / "empty") == cold
    assert "model.py" in indexed


def test_a_corrupt_database_gives_the_same(ask: Ask, cold: Answer, tmp_path: Path) -> None:
    for file in (tmp_path / "warm").iterdir():
        file.write_bytes(b"not a database" * 999)
    assert ask(tmp_path / "warm") == cold


def test_corrupt_bytes_in_an_entry_give_the_same(ask: Ask, cold: Answer, tmp_path: Path) -> None:
    with closing(sqlite3.connect(tmp_path / "warm" / "cache.db")) as database, database:
        assert database.execute("UPDATE Cache SET value = ?", [b"torn"]).rowcount
    assert ask(tmp_path / "warm") == cold


@pytest.mark.parametrize("entry", ["torn", "[1]", '["class (", {}]', 7])
def test_an_entry_of_another_form_gives_the_same(
    ask: Ask, cold: Answer, tmp_path: Path, entry: object
) -> None:
    with diskcache.Cache(tmp_path / "warm", disk=diskcache.JSONDisk) as cache:
        assert len(cache)
        for key in list(cache):
            cache[key] = entry
    assert ask(tmp_path / "warm") == cold


def test_an_unwritable_cache_gives_the_same(ask: Ask, cold: Answer, tmp_path: Path) -> None:
    # Permissions would not stop root, but nobody can make a folder inside a file.
    (tmp_path / "file").touch()
    assert ask(tmp_path / "file" / "cache") == cold


def test_a_process_may_keep_its_latest_parsed_files(monkeypatch: pytest.MonkeyPatch) -> None:
    def loaded(text: str) -> weakref.ref:
        return weakref.ref(Codebase(snapshot_of({"kept.py": text})).load("kept.py"))

    monkeypatch.setattr(shared, "_recent", None)
    shared.keep_recent_files(1500)
    first, second = loaded("a = 1"), loaded("a = 2")
    gc.collect()
    assert first() is None
    assert second() is loaded("a = 2")() is not None
