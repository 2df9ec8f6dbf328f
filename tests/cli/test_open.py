"""`layerdiff review --open`, with a script for a browser."""

import os
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest

from layerdiff.portal.pages import review_path


def test_it_serves_the_review_that_it_opens(executable, nets, tmp_path):
    nets.git("branch", "release/1", "HEAD~1")
    browser = tmp_path / "browser"
    # Like a real one that was not yet running, it stays open: until its input ends.
    browser.write_text('#!/bin/sh\necho "opened $1"\nread -r _\n')
    browser.chmod(0o755)
    command = [executable, "review", "--branch", "release/1", "--model", "model.py:Net", "--open"]
    with subprocess.Popen(
        command,
        cwd=nets.path,
        env=os.environ | {"BROWSER": str(browser)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert server.stdout.readline() == f"opened {address}\n"
            parts = urlsplit(address)
            assert parts.hostname == "127.0.0.1"
            assert parts.path == "/p/nets/review/MERGE_BASE:release/1...HEAD"
            assert parts.query == "model=model.py:Net"
            query = """{ review(project: "nets", base: "MERGE_BASE:release/1", head: "HEAD") {
                models { status }
            } projects { role } }"""
            response = httpx.post(
                f"http://{parts.netloc}/graphql", json={"query": query}, timeout=60, trust_env=False
            )
            assert response.json()["data"]["review"] == {"models": [{"status": "CHANGED"}]}
            assert response.json()["data"]["projects"] == [{"role": "VIEWER"}]
        finally:
            server.terminate()
    assert server.returncode == 0


def test_names_are_escaped_in_the_address():
    assert review_path("my nets", "fix#1", "HEAD^", "a.py:A(b='&')") == (
        "/p/my%20nets/review/fix%231...HEAD%5E?model=a.py:A%28b%3D%27%26%27%29"
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--base absent", "absent"), ("--fail-on change", "--fail-on"), ("--format json", "--format")],
)
def test_a_refusal_comes_before_any_server(layerdiff, nets, options, cause):
    outcome = layerdiff("review", nets.path, "--open", *options.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err
