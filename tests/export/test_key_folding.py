"""Folded rows must spell exactly the keys that went in."""

import itertools
import random
import re

import pytest

from layerdiff.export.key_folding import KeyRow, fold_keys


def expand(pattern: str) -> list[str]:
    def choices(segment: str) -> list[str]:
        if not segment.startswith("{"):
            return [segment]
        runs = [[int(end) for end in run.split("..")] for run in segment[1:-1].split(",")]
        return [str(index) for run in runs for index in range(run[0], run[-1] + 1)]

    segments = re.findall(r"\{.*?\}|[^.]+", pattern)
    return [".".join(parts) for parts in itertools.product(*map(choices, segments))]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ([f"blocks.{index}.bias" for index in range(12)], ["blocks.{0..11}.bias"]),
        (["a.0.w", "a.0.b", "a.1.w", "a.1.b", "head"], ["a.{0,1}.w", "a.{0,1}.b", "head"]),
        ([f"a.{index}" for index in (0, 2, 3, 4, 9)], ["a.{0,2..4,9}"]),
        (["a.0.b.0", "a.0.b.1", "a.1.b.0", "a.1.b.1"], ["a.{0,1}.b.{0,1}"]),
        (["a.0.b.0", "a.0.b.1", "a.1.b.0"], ["a.0.b.{0,1}", "a.1.b.0"]),
        (["fc1.w", "fc2.w", "a.01", "a.1", "a.²"], ["fc1.w", "fc2.w", "a.01", "a.1", "a.²"]),
    ],
)
def test_keys_fold(keys, expected):
    rows = fold_keys(KeyRow(key, "") for key in keys)
    assert [row.key for row in rows] == expected
    assert sum(row.count for row in rows) == len(keys)


def test_keys_of_other_shapes_stay_apart():
    rows = fold_keys([KeyRow("a.0.w", "[1]"), KeyRow("a.1.w", "[2]"), KeyRow("a.2.w", "[1]")])
    assert [(row.key, row.shape) for row in rows] == [("a.{0,2}.w", "[1]"), ("a.1.w", "[2]")]


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ([(f"h.{i}.w", f"net.h.{i}.w") for i in range(3)], ["h.{0..2}.w → net.h.{0..2}.w"]),
        ([(f"h.{i}.w", f"h.{i + 1}.w") for i in range(3)], ["h.{0..2}.w → h.{1..3}.w"]),
        ([("h.0.w", "h.1.w"), ("h.1.w", "h.0.w")], ["h.0.w → h.1.w", "h.1.w → h.0.w"]),
        ([(f"h.{i}.w", f"h.0.{i}.w") for i in range(3)], ["h.{0..2}.w → h.0.{0..2}.w"]),
    ],
)
def test_a_rename_folds_only_where_both_indices_move_together(pairs, expected):
    assert [row.label for row in fold_keys(KeyRow(old, "", new) for old, new in pairs)] == expected


@pytest.mark.parametrize("seed", range(20))
def test_no_key_is_lost_or_invented(seed):
    every = [f"a.{i}.b.{j}.{k}" for i in range(4) for j in range(5) for k in range(3)]
    keys = random.Random(seed).sample(every, 3 * seed)
    rows = fold_keys(KeyRow(key, "") for key in keys)
    assert sorted(key for row in rows for key in expand(row.key)) == sorted(keys)
