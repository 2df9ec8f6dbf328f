"""Reviews in a running server: the first, and the same again."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.benchmarks.measuring import LAYERDIFF, Row, verdict

_REPEATS = 21
_LEAST_GAIN = 20
_REVIEW = """query($project: String!, $base: String!, $head: String!) {
    review(project: $project, base: $base, head: $head) {
        base head baseCommit { title } headCommit { title parents }
        models {
            target status builtIn renamedFrom
            changes { status } weights { built } weightsSummary { outcome headline }
        }
        files { path before after }
        notes { file line message old }
    }
}"""
"""What the Canvas asks when it opens a review."""


@contextmanager
def _server(repository: Path) -> Iterator[httpx.Client]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = {"LAYERDIFF_DATA": f"{scratch}/data", "LAYERDIFF_CACHE_DIR": f"{scratch}/cache"}
        with subprocess.Popen(
            [LAYERDIFF, "serve", repository, "--port", "0"],
            env=os.environ | folders | {"LAYERDIFF_LOG_LEVEL": "warning"},
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                assert server.stdout
                address = server.stdout.readline().split()[-1]
                with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
                    yield client
            finally:
                server.terminate()


def _ask(client: httpx.Client, query: str, **variables: str) -> httpx.Response:
    response = client.post("/graphql", json={"query": query, "variables": variables})
    if response.is_error or "errors" in response.json():
        raise SystemExit(response.text)
    return response


def repeated_review(title: str, repository: Path, base: str, head: str) -> Row:
    with _server(repository) as client:
        project = _ask(client, "{ projects { name } }").json()["data"]["projects"][0]["name"]
        # So that the first review is not charged for starting the engine.
        _ask(client, _REVIEW, project=project, base="EMPTY", head="EMPTY")
        seconds, answers = [], []
        for _ in range(1 + _REPEATS):
            started = time.perf_counter()
            answers.append(_ask(client, _REVIEW, project=project, base=base, head=head))
            seconds.append(time.perf_counter() - started)
    if len({answer.content for answer in answers}) > 1:
        raise SystemExit(f"the repeated review of {title} differs")
    first, again = seconds[0], statistics.median(seconds[1:])
    return {
        "Review": title,
        "First": f"{first * 1000:,.0f} ms",
        "Again": f"{again * 1000:.1f} ms",
        "Times as fast": f"{first / again:.0f}",
        "Answer": f"{len(answers[0].content) / 1000:.0f} kB",
        "Sent": f"{answers[0].num_bytes_downloaded / 1000:.0f} kB",
        "Passes": verdict(first / again >= _LEAST_GAIN),
    }
