import re
from pathlib import Path

import pytest

from tests.conftest import WIDER_NET

PAGE = Path(__file__).parents[2] / "docs/pull-requests.md"


@pytest.mark.parametrize("forge_kind", ["github"])
def test_the_documented_operations_run(forge, project, client):
    forge.open_pull("team/models", {"model.py": WIDER_NET})
    operations = re.findall(r"```graphql\n(.*?)```", PAGE.read_text(), re.DOTALL)
    assert [client.query(each).get("errors") for each in operations] == [None] * 3
