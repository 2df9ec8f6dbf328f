"""`layerdiff review PR_URL`."""

import os
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest

from tests.conftest import NET, WIDER_NET
from tests.support.forge import TOKEN

PATH = "team/nets"


@pytest.fixture
def pull(forge, monkeypatch, tmp_path) -> dict:
    monkeypatch.setenv("LAYERDIFF_CACHE_DIR", str(tmp_path / "cache"))
    for name in ("GH_HOST", "GITLAB_HOST"):
        monkeypatch.setenv(name, forge.origin)
    for name in ("GH_ENTERPRISE_TOKEN", "GITLAB_TOKEN"):
        monkeypatch.setenv(name, TOKEN)
    forge.create(PATH, {"model.py": NET}, private=True)
    pull = forge.open_pull(PATH, {"model.py": WIDER_NET}, fork=True)
    forge.push(PATH, {"other.py": NET})
    return pull


@pytest.mark.parametrize("forge_kind", ["github", "gitlab"])
def test_it_reviews_from_the_merge_base_and_fetches_once(layerdiff, forge, pull):
    review = layerdiff("review", pull["url"], "--format", "json").json()
    assert (review["base"], review["head"]) == (pull["base"], pull["head"])
    assert [(each["target"], each["status"]) for each in review["models"]] == [
        ("model.py:Net", "changed")
    ]
    forge.requests.clear()
    options = ["--model", "model.py:Net", "--format", "markdown", "--fail-on", "checkpoint"]
    outcome = layerdiff("review", pull["url"], *options)
    assert outcome.status == 1 and outcome.out.startswith("## Old checkpoints fail to load")
    assert len(forge.requests) == 1


def test_github_coms_token_stays_home_and_the_refusal_names_the_right_one(
    layerdiff, forge, pull, monkeypatch
):
    monkeypatch.delenv("GH_HOST")
    monkeypatch.setenv("GH_TOKEN", TOKEN)
    outcome = layerdiff("review", pull["url"])
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert f"GH_ENTERPRISE_TOKEN and GH_HOST={forge.origin}" in outcome.err
    assert [request.token for request in forge.requests] == [None]


def test_revisions_are_refused_before_any_request(layerdiff, forge, pull):
    outcome = layerdiff("review", pull["url"], "--base", "main")
    assert (outcome.status, forge.requests) == (2, [])


def test_it_loads_no_store(executable, pull):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    command = [executable, "review", pull["url"]]
    imports = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert "httpx" in imports.stderr and "sqlalchemy" not in imports.stderr


def test_it_opens_a_page_that_can_follow_the_pull_request(executable, forge, pull, tmp_path):
    command, environment = [executable, "review", pull["url"], "--open"], {"BROWSER": "true"}
    with subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            page = urlsplit(server.stdout.readline().split()[-1])
            assert page.path == f"/p/nets/review/{pull['base']}...{pull['head']}"
            assert page.query == "pull=1"
            head = forge.update_pull(PATH, 1, {"a.md": ""})["head"]
            query = f"""{{
                pullRequest(project: "nets", number: 1) {{ head }}
                review(project: "nets", base: "{pull["base"]}", head: "{head}") {{
                    models {{ status }}
                }}
            }}"""
            response = httpx.post(
                f"http://{page.netloc}/graphql", json={"query": query}, timeout=60
            )
            assert response.json()["data"] == {
                "pullRequest": {"head": head},
                "review": {"models": [{"status": "CHANGED"}]},
            }
        finally:
            server.terminate()
    assert len(list((tmp_path / "cache" / "mirrors").glob("*.git"))) == 1
