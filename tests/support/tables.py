"""Tables of small sources, each with the graph or review that it must give.

A case has a `source` (for `model.py`) or `files`, written as a diff: each line starts with a space,
`-` or `+`. The three lines of `HEADER` come first, so a source starts at line 4. `model` is the
target, if not `model.py:Net`. Expectations are lists of patterns: see `fits`.
"""

import tomllib
from pathlib import Path
from typing import Any

import msgspec
import pytest

from layerdiff.snapshots.memory import MemorySnapshot
from tests.support.sources import HEADER, snapshot_of

Json = dict[str, Any]


def cases_in(folder: Path) -> list[Any]:
    return [
        pytest.param(case, id=f"{file.stem}/{name}")
        for file in sorted(folder.glob("*.toml"))
        for name, case in tomllib.loads(file.read_text(encoding="utf-8")).items()
    ]


def sides_of(case: Json) -> tuple[MemorySnapshot, MemorySnapshot]:
    return _side(case, "-"), _side(case, "+")


def _side(case: Json, mark: str) -> MemorySnapshot:
    files = {}
    for path, source in (case.get("files") or {"model.py": case["source"]}).items():
        assert all(line[:1] in " -+" for line in source.splitlines()), "a line has no mark"
        lines = [f"{line[1:]}\n" for line in source.splitlines() if line[:1] in ("", " ", mark)]
        if lines:
            files[path] = HEADER * path.endswith(".py") + "".join(lines)
        elif not source:
            files[path] = ""
    return snapshot_of(files)


def as_json(record: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(record))


def fits(item: Json, pattern: Json) -> bool:
    """Whether a node, change or note has everything that the pattern names."""
    return all(_has(item, key, wanted) for key, wanted in pattern.items())


def _has(item: Json, key: str, wanted: Any) -> bool:
    match key:
        case "line" | "file":
            span = item.get("span") or item.get("after") or item.get("before") or item
            return bool(span[key] == wanted)
        case "type":
            return f".{item['type']}".endswith(f".{wanted}")
        case "reason":
            return wanted in item["reasons"]
        case "field":
            return wanted in [[one["name"], one["before"], one["after"]] for one in item["fields"]]
        case "argument":
            return wanted in item["arguments"].values()
        case "guard":
            return any(wanted in guard for guard in item["guards"])
        case "says":
            return wanted in item["message"]
    return bool(item[key] == wanted)


def expect(items: list[Json], present: list[Json], absent: list[Json]) -> None:
    for pattern in present:
        assert any(fits(item, pattern) for item in items), f"no {pattern} in\n{listing(items)}"
    for pattern in absent:
        found = [item for item in items if fits(item, pattern)]
        assert not found, f"{pattern} fits\n{listing(found)}"


def expect_exactly(items: list[Json], patterns: list[Json]) -> None:
    assert _pair_up(items, patterns), f"expected {patterns}, got\n{listing(items)}"


def _pair_up(items: list[Json], patterns: list[Json]) -> bool:
    if len(items) != len(patterns):
        return False
    return not items or any(
        fits(item, patterns[0]) and _pair_up(items[:index] + items[index + 1 :], patterns[1:])
        for index, item in enumerate(items)
    )


def listing(items: list[Json]) -> str:
    """The telling parts of each item, for a failure's message."""
    keys = "status kind path type reasons fields arguments guards inputs calls file line message"
    return "\n".join(
        "  " + " ".join(f"{key}={item[key]}" for key in keys.split() if item.get(key))
        for item in items
    )
