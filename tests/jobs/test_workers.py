"""`layerdiff worker` as processes that share a store."""

import threading

import pytest

from tests.conftest import WIDER_NET
from tests.support.jobs import until

JOBS = "query($project: String!) { jobs(project: $project, kind: REFRESH) { id state attempts } }"
REFRESH = 'mutation { refreshProject(project: "slow") { id } }'


class Stall:
    """Holds the forge's first request for `team/slow`, until the test ends."""

    def __init__(self) -> None:
        self.has_begun, self.has_ended = threading.Event(), threading.Event()

    def __call__(self, request) -> None:
        if "/team/slow" in request.path and not self.has_begun.is_set():
            self.has_begun.set()
            self.has_ended.wait()


@pytest.fixture
def stall(forge):
    stall = Stall()
    yield stall
    stall.has_ended.set()


def test_another_worker_finishes_the_job_of_one_that_is_killed(
    forge, client, add_remote, run_jobs, start_worker, stall
):
    def states() -> list[tuple[str, int]]:
        return [(job["state"], job["attempts"]) for job in client.answer(JOBS, project="slow")]

    add_remote("slow")
    run_jobs()
    client.answer('mutation { followModel(project: "slow", model: "model.py:Net") { id } }')
    run_jobs()
    head = forge.push("team/slow", {"model.py": WIDER_NET})
    forge.intercept = stall
    client.answer(REFRESH)
    doomed = start_worker(2)
    until(stall.has_begun.is_set)
    assert states()[0] == ("RUNNING", 1)

    doomed.kill()
    start_worker(2)
    until(lambda: states()[0][0] not in ("RUNNING", "WAITING"))
    assert states() == [("SUCCEEDED", 2), ("SUCCEEDED", 1)]
    (live,) = client.answer('{ liveGraphs(project: "slow") { revision commit history { kind } } }')
    assert (live["revision"], live["commit"]) == (2, head)
    assert live["history"] == [{"kind": "CHANGED"}, {"kind": "ADDED"}]


def test_a_stalled_project_holds_up_only_itself_and_a_stop_hands_it_on(
    forge, client, add_remote, start_worker, stall
):
    def states(project: str) -> list[tuple[str, int]]:
        return [(job["state"], job["attempts"]) for job in client.answer(JOBS, project=project)]

    forge.intercept = stall
    add_remote("slow")
    # Far too long for a takeover to be what hands the job on.
    first = start_worker(3600, LAYERDIFF_GRACE_SECONDS="0")
    until(stall.has_begun.is_set)
    client.answer(REFRESH)
    add_remote("quick")
    until(lambda: states("quick") == [("SUCCEEDED", 1)])
    assert states("slow") == [("WAITING", 0), ("RUNNING", 1)]

    first.terminate()
    assert first.communicate(timeout=60) == ("Running jobs until Ctrl-C\n", "")
    assert (first.returncode, states("slow")) == (0, [("WAITING", 0)] * 2)
    start_worker(3600)
    until(lambda: states("slow") == [("SUCCEEDED", 1)] * 2)
