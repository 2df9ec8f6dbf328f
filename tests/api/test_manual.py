"""The manual's examples, run as a reader would run them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from layerdiff.capture.files import load_capture
from layerdiff.store.tables.accounts import Role
from tests.support.captures import document, encoded

DOCS = Path(__file__).parents[2] / "docs"


def examples(language: str, *pages: str) -> list[str]:
    text = "".join((DOCS / page).read_text("utf-8") for page in pages)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


QUERIES = examples("graphql", "graphql.md", "hosting.md", "sharing.md", "capture-service.md")


@pytest.mark.parametrize("query", QUERIES, ids=range(len(QUERIES)))
def test_query(client, query):
    body = client.query(query)
    assert "errors" not in body
    assert all(body["data"].values())


def test_scripts_against_a_portal_with_sign_in(team, settings, serve, run_jobs, tmp_path):
    editor = team.script(team.add("editor", nets=Role.EDITOR))
    editor.answer('mutation { followModel(project: "nets", model: "model.py:Net") { id } }')
    run_jobs()
    _, address = serve("--team", "--no-worker", "--data", settings.data)
    variables = {"PORTAL": address, "TOKEN": editor.headers["authorization"].split()[1]}

    def run(*command: str) -> str:
        environment = os.environ | variables | {"no_proxy": "127.0.0.1"}
        return subprocess.check_output(
            command, env=environment, cwd=tmp_path, text=True, timeout=120
        ).strip()

    assert [run("sh", "-c", each) for each in examples("sh", "graphql.md")] == [
        '{"data":{"projects":[{"name":"nets","role":"EDITOR"}]}}'
    ]
    assert [run(sys.executable, "-c", each) for each in examples("python", "graphql.md")] == [
        "model.py:Net {'verdict': 'FAILS', 'parametersAfter': 80}",
        "{'data': {'liveGraphs': [{'model': 'model.py:Net', 'revision': 1, 'parameters': 80}]}}",
    ]

    (tmp_path / "net.capture.json").write_bytes(encoded(document()))
    upload, download = examples("sh", "stored-captures.md")
    stored = json.loads(run("sh", "-c", upload))
    variables |= {"ID": stored["id"], "LAYERDIFF_TOKEN": variables["TOKEN"]}
    run("sh", "-c", download)
    assert load_capture(tmp_path / "copy.capture.json").target == "model.py:Net()"
    (script,) = examples("python", "stored-captures.md")
    assert run(sys.executable, "-c", script) == f"{stored['url']} True"
    (query,) = examples("graphql", "stored-captures.md")
    assert [len(each["graph"]["edges"]) for each in editor.answer(query)] == [2]
