"""Asking for jobs, and what becomes of them."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import update

from layerdiff.jobs.kinds import KINDS, Kind
from layerdiff.jobs.polling import FolderWatch, poll_remotes
from layerdiff.jobs.running import MAX_ATTEMPTS, run_job
from layerdiff.store.columns import now
from layerdiff.store.tables.jobs import JobKind, JobRow, JobState
from layerdiff.store.tables.projects import ProjectRow
from tests.conftest import NET
from tests.support.sockets import subscribed


@pytest.fixture
def refresh(client):
    query = "mutation($project: String!) { refreshProject(project: $project) { id } }"
    return lambda project="nets": client.answer(query, project=project)["id"]


@pytest.fixture
def jobs(client):
    query = """query($project: String!) {
        jobs(project: $project, kind: REFRESH) { id state isRoutine errorCode }
    }"""
    return lambda project="nets": client.answer(query, project=project)


@pytest.fixture
def instead(monkeypatch):
    """Makes a refresh do something else."""
    return lambda run: monkeypatch.setitem(KINDS, JobKind.REFRESH, Kind(run))


def test_requests_join_a_waiting_job_and_follow_a_running_one(refresh, run_jobs, instead):
    with ThreadPoolExecutor(4) as threads:
        (first,) = set(threads.map(refresh, ["nets"] * 8))
    later = []
    instead(lambda _: later or later.extend([refresh(), refresh()]))
    assert [job.id for job in run_jobs()] == [first, later[0]]
    assert first != later[0] == later[1]


def test_progress_and_the_outcome_reach_a_subscription(client, refresh, run_jobs, instead):
    watching = 'subscription { jobs(project: "nets") { state step done total } }'
    idle = {"step": None, "done": None, "total": None}
    with subscribed(client, watching) as receive:
        assert receive() == []
        refresh()
        assert receive() == [{"state": "WAITING", **idle}]

        def work(attempt) -> None:
            attempt.report("Counting", 1, 3)
            while (seen := receive())[0]["step"] is None:
                pass
            assert seen == [{"state": "RUNNING", "step": "Counting", "done": 1, "total": 3}]

        instead(work)
        run_jobs()
        assert receive() == [{"state": "SUCCEEDED", **idle}]


def test_a_failed_fetch_is_the_projects_problem_until_one_succeeds(
    forge, client, add_remote, refresh, run_jobs
):
    state = '{ project(name: "models") { isReady problem } }'
    add_remote("models")
    forge.set_offline()
    (job,) = run_jobs()
    assert (job.state, job.error_code) == (JobState.FAILED, "FORGE_UNREACHABLE")
    assert client.answer(state) == {"isReady": False, "problem": job.error}
    forge.set_offline(False)
    refresh("models")
    run_jobs()
    assert client.answer(state) == {"isReady": True, "problem": None}


def test_a_fault_is_logged_and_not_shown(portal, client, refresh, instead, caplog):
    instead(lambda _: {}["a secret"])
    run_job(portal, job_id := refresh(), "test")
    job = client.answer(f'{{ job(project: "nets", id: "{job_id}") {{ errorCode error }} }}')
    assert job["errorCode"] == "INTERNAL"
    assert "a secret" not in job["error"]
    assert "KeyError" in caplog.text


def test_a_job_that_keeps_killing_its_worker_is_given_up(portal, refresh, jobs, instead):
    def die(_) -> None:
        raise SystemExit

    instead(die)
    job_id = refresh()
    for number in range(MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            run_job(portal, job_id, f"worker {number}")
    run_job(portal, job_id, "the next")
    assert [(job["state"], job["errorCode"]) for job in jobs()] == [("FAILED", "WORKER_CRASHED")]


def test_a_worker_that_was_taken_for_dead_records_nothing(portal, refresh, jobs, instead):
    def oversleep(_) -> None:
        with portal.store.begin() as session:
            session.execute(update(JobRow).values(worker="another", attempts=2))

    instead(oversleep)
    run_job(portal, refresh(), "test")
    assert [job["state"] for job in jobs()] == ["RUNNING"]


def test_a_removed_projects_job_ends_quietly(
    forge, portal, client, settings, add_remote, run_jobs, caplog
):
    def remove(_) -> None:
        client.query('mutation { removeProject(project: "models") }')

    add_remote("models")
    forge.intercept = remove
    assert run_jobs() == []
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
    portal.mirrors.sweep()
    assert list(settings.data.glob("mirrors/*.git")) == []


def test_old_jobs_are_pruned(refresh, jobs, run_jobs, monkeypatch):
    monkeypatch.setattr("layerdiff.jobs.queue.KEPT_JOBS", 2)
    made = [(refresh(), run_jobs())[0] for _ in range(4)]
    assert [job["id"] for job in jobs()] == [made[3], made[2]]


def test_a_remote_is_polled_once_and_keeps_one_routine_job(portal, add_remote, jobs, run_jobs):
    def poll(seconds: int) -> int:
        with portal.store.begin() as session:
            poll_remotes(session, seconds)
        return len(run_jobs())

    add_remote("models")
    run_jobs()
    assert poll(60) == 0
    with portal.store.begin() as session:
        session.execute(update(ProjectRow).values(created_at=now() - timedelta(hours=1)))
    assert [poll(60), poll(60), poll(0)] == [1, 0, 1]
    assert [job["isRoutine"] for job in jobs("models")] == [True, False]
    assert jobs() == []


def test_a_folder_is_refreshed_only_when_a_followed_branch_moves(portal, client, nets, run_jobs):
    def look() -> list[str | None]:
        watch.look()
        return [job.error_code for job in run_jobs()]

    client.answer('mutation { followModel(project: "nets", model: "model.py:Net") { id } }')
    run_jobs()
    watch = FolderWatch(portal.store, 60)
    nets.git("branch", "other", "HEAD~1")
    assert look() == []
    nets.commit({"model.py": NET})
    assert [look(), look()] == [[None], []]
    away = shutil.move(nets.path, nets.path.with_name("away"))
    assert [look(), look()] == [["NOT_A_REPOSITORY"], []]
    shutil.move(away, nets.path)
    assert [look(), look()] == [[None], []]
