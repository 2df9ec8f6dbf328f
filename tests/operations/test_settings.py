"""Settings are checked at start, and the manual lists them all."""

import re
from pathlib import Path

import msgspec
import pytest

from layerdiff.cli import run
from layerdiff.operations import metrics
from layerdiff.portal.environment import GROUPS, VARIABLES, unknown_variables
from layerdiff.processes import usable_cores

DOCS = Path(__file__).parents[2] / "docs"


def documented_defaults() -> dict[str, str]:
    rows = re.findall(
        r"^\| `(LAYERDIFF_\w+)` \|[^|]*\|([^|]*)\|", (DOCS / "hosting.md").read_text(), re.MULTILINE
    )
    return {name: default.strip() for name, default in rows}


def test_the_manual_has_every_setting_and_each_numbers_default():
    table = documented_defaults()
    assert table.keys() == VARIABLES
    numbers = {
        prefix + field.name.upper(): f"{field.default:,}"
        for prefix, group in GROUPS.items()
        for field in msgspec.structs.fields(group)
        if type(field.default) is int
    }
    assert {name: table[name] for name in numbers} == numbers


def test_the_manual_has_every_metric():
    declared = re.findall(r'"(layerdiff_\w+)"', Path(metrics.__file__).read_text())
    listed = re.findall(
        r"^\| `(layerdiff_\w+)`", (DOCS / "operations.md").read_text(), re.MULTILINE
    )
    assert sorted(listed) == sorted(declared)


@pytest.mark.parametrize(
    ("command", "name", "value"),
    [
        ("serve", "LAYERDIFF_LOG_FORMAT", "xml"),
        ("serve", "LAYERDIFF_QUEUE_LENGTH", "-1"),
        ("serve", "LAYERDIFF_METRICS_TOKEN", "hunter2"),
        ("worker", "LAYERDIFF_POOL_SIZE", "many"),
        ("capture-service", "LAYERDIFF_CAPTURE_SECONDS", "0"),
    ],
)
@pytest.mark.usefixtures("logging_restored")
def test_a_bad_value_is_refused_by_name(monkeypatch, capsys, command, name, value):
    monkeypatch.setenv(name, value)
    assert run([command, "--port", "0"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert f"{name} is not valid" in line
    assert "hunter2" not in line


def test_a_misspelt_variable_is_pointed_out(monkeypatch):
    monkeypatch.setenv("LAYERDIFF_POLL_SECOND", "5")
    (warning,) = unknown_variables()
    assert warning.endswith("did you mean LAYERDIFF_POLL_SECONDS?")


def test_a_containers_quota_limits_the_cores(tmp_path):
    quota = tmp_path / "cpu.max"
    unlimited = usable_cores(quota)
    for text, cores in ("50000 100000", 1), ("max 100000", unlimited):
        quota.write_text(text)
        assert usable_cores(quota) == cores
