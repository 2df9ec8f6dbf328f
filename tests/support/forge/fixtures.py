from collections.abc import Iterator

import pytest

from tests.support.forge import Forge


@pytest.fixture
def forge_kind() -> str:
    """Override it, or parametrize it, for GitLab."""
    return "github"


@pytest.fixture
def forge(tmp_path, forge_kind, monkeypatch) -> Iterator[Forge]:
    monkeypatch.setenv("no_proxy", "*")
    with Forge(tmp_path / "forge", forge_kind) as forge:
        yield forge


@pytest.fixture
def elsewhere(tmp_path) -> Iterator[Forge]:
    """Another origin, which nothing should reach."""
    with Forge(tmp_path / "elsewhere") as forge:
        yield forge
