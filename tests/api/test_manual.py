"""The manual's examples, run as a reader would run them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from layerdiff.store.tables.accounts import Role

DOCS = Path(__file__).parents[2] / "docs"


def examples(language: str, *pages: str) -> list[str]:
    text = "".join((DOCS / page).read_text("utf-8") for page in pages)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


QUERIES = examples("graphql", "graphql.md", "hosting.md", "sharing.md")


@pytest.mark.parametrize("query", QUERIES, ids=range(len(QUERIES)))
def test_query(client, query):
    body = client.query(query)
    assert "errors" not in body
    assert all(body["data"].values())


def test_scripts_against_a_portal_with_sign_in(team, settings, serve, run_jobs):
    editor = team.script(team.add("editor", nets=Role.EDITOR))
    editor.answer('mutation { followModel(project: "nets", model: "model.py:Net") { id } }')
    run_jobs()
    _, address = serve("--team", "--no-worker", "--data", settings.data)
    variables = {"PORTAL": address, "TOKEN": editor.headers["authorization"].split()[1]}

    def run(*command: str) -> str:
        environment = os.environ | variables | {"no_proxy": "127.0.0.1"}
        return subprocess.check_output(command, env=environment, text=True, timeout=120).strip()

    assert [run("sh", "-c", each) for each in examples("sh", "graphql.md")] == [
        '{"data":{"projects":[{"name":"nets","role":"EDITOR"}]}}'
    ]
    assert [run(sys.executable, "-c", each) for each in examples("python", "graphql.md")] == [
        "model.py:Net {'verdict': 'FAILS', 'parametersAfter': 80}",
        "{'data': {'liveGraphs': [{'model': 'model.py:Net', 'revision': 1, 'parameters': 80}]}}",
    ]
