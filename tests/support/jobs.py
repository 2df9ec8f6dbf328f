"""Runs a portal's jobs with no worker."""

import time
from collections.abc import Callable

import pytest
from sqlalchemy import select

from layerdiff.jobs.queue import IS_UNFINISHED
from layerdiff.jobs.running import run_job
from layerdiff.store.tables.jobs import JobRow
from tests.conftest import NET


@pytest.fixture
def run_jobs(portal) -> Callable[..., list[JobRow]]:
    """Runs what is queued, and what that queues, in this thread. Gives the finished jobs."""

    def run(at_most: int = 100) -> list[JobRow]:
        oldest = select(JobRow.id).where(IS_UNFINISHED).order_by(JobRow.created_at)
        finished = []
        for _ in range(at_most):
            with portal.store.begin() as session:
                job_id = session.scalar(oldest)
            if job_id is None:
                break
            run_job(portal, job_id, "test")
            with portal.store.begin() as session:
                finished += session.scalars(select(JobRow).filter_by(id=job_id))
        assert not [job.kind for job in finished if job.error_code == "INTERNAL"]
        return finished

    return run


@pytest.fixture
def add_remote(forge, client) -> Callable[[str], None]:
    """Adds `team/NAME` of the forge, with `model.py:Net`, and leaves its first fetch queued."""
    allow = "mutation($url: String!) { allowForgeHost(url: $url, kind: GITHUB) { kind } }"
    client.answer(allow, url=forge.origin)

    def add(name: str) -> None:
        url = forge.create(f"team/{name}", {"model.py": NET})
        client.answer("mutation($url: String!) { addProject(url: $url) { name } }", url=url)

    return add


def until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)
