"""What SIGTERM does to a server and to a worker, as processes."""

import json
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from tests.support.jobs import until


def hold(forge) -> tuple[threading.Event, threading.Event]:
    """The first is set when the forge is asked. It answers once the second is."""
    asked, released = threading.Event(), threading.Event()

    def intercept(_) -> None:
        asked.set()
        released.wait(120)

    forge.intercept = intercept
    return asked, released


def test_a_server_finishes_a_running_request(forge, add_remote, run_jobs, serve, monkeypatch):
    add_remote("vision")
    run_jobs()
    monkeypatch.setenv("LAYERDIFF_LOG_FORMAT", "json")
    monkeypatch.setenv("LAYERDIFF_POOL_SIZE", "1")
    server, address = serve("--no-worker")
    # The mirror lacks this commit, so the request has to ask the forge.
    commit = forge.push("team/vision", {"new.py": "pass"})
    query = {
        "query": f'{{ source(project: "vision", rev: "{commit}", path: "new.py") {{ text }} }}'
    }
    asked, released = hold(forge)
    with ThreadPoolExecutor() as threads:
        running = threads.submit(httpx.post, f"{address}/graphql", json=query, timeout=120)
        until(asked.is_set)
        server.terminate()
        next(line for line in server.stderr if json.loads(line)["event"] == "stopping")
        released.set()
    assert running.result().json() == {"data": {"source": {"text": "pass"}}}
    assert server.wait(60) == 0
    assert [json.loads(line)["event"] for line in server.stderr] == ["request"]


def test_a_worker_has_probes_and_finishes_a_short_job(forge, client, add_remote, start_worker):
    asked, released = hold(forge)
    add_remote("vision")
    token = "a-token-for-prometheus"
    worker = start_worker(
        3600, "--port", "0", LAYERDIFF_LOG_FORMAT="json", LAYERDIFF_METRICS_TOKEN=token
    )
    with httpx.Client(base_url=worker.stdout.readline().split()[-1], timeout=60) as probes:
        until(lambda: asked.is_set() and probes.get("/readyz").is_success)
        assert probes.get("/metrics").status_code == 401
        metrics = probes.get("/metrics", headers={"Authorization": f"Bearer {token}"})
        assert 'layerdiff_jobs{kind="refresh",state="running"} 1.0' in metrics.text
        # To the process, but by the id of a thread other than the main one, which then gets it.
        threads = [int(each.name) for each in Path(f"/proc/{worker.pid}/task").glob("*")]
        os.kill(min(set(threads) - {worker.pid}, default=worker.pid), signal.SIGTERM)
        until(lambda: probes.get("/readyz").text == "stopping")
    released.set()
    assert worker.wait(60) == 0
    (job,) = client.answer('{ jobs(project: "vision") { id state attempts } }')
    assert (job["state"], job["attempts"]) == ("SUCCEEDED", 1)
    lines = map(json.loads, worker.stderr)
    events = [line["event"] for line in lines if line.get("job_id") == job["id"]]
    assert events == ["job started", "job succeeded"]
