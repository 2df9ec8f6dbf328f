import json
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from layerdiff.cli import run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def json(self) -> Any:
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def layerdiff(capsys, monkeypatch):
    """Runs a command line in this process."""
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def invoke(*arguments: str | Path) -> Outcome:
        return Outcome(run([str(argument) for argument in arguments]), *capsys.readouterr())

    return invoke
