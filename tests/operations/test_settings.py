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
    ("command", "name", "value", "wanted"),
    [
        ("serve", "LAYERDIFF_LOG_FORMAT", "xml", "json or text"),
        ("serve", "LAYERDIFF_LOG_LEVEL", "loud", "debug, error, info or warning"),
        ("serve", "LAYERDIFF_TEAM", "maybe", "true or false"),
        ("serve", "LAYERDIFF_SECRET_KEY", "hunter2", "at least 32 characters"),
        ("serve", "LAYERDIFF_PUBLIC_URL", "https://portal.example/a", "no path"),
        ("worker", "LAYERDIFF_DATABASE_URL", "a:hunter2", "postgresql://"),
        ("serve", "LAYERDIFF_QUEUE_LENGTH", "-1", "a whole number from 0 up"),
        ("serve", "LAYERDIFF_METRICS_TOKEN", "hunter2", "at least 16 characters"),
        ("worker", "LAYERDIFF_POOL_SIZE", "many", "from 1 to 256"),
        ("capture-service", "LAYERDIFF_CAPTURE_SECONDS", "0", "from 1 to 1000000000"),
    ],
)
@pytest.mark.usefixtures("logging_restored")
def test_a_bad_value_is_refused_by_name(
    monkeypatch, capsys, tmp_path, command, name, value, wanted
):
    monkeypatch.setenv("LAYERDIFF_DATA", str(tmp_path))
    monkeypatch.setenv(name, value)
    assert run([command, "--port", "0"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert re.search(f"{name}( or --[a-z-]+)? is not valid: .*{wanted}", line)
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
