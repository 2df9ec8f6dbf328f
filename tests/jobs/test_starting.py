"""A worker's start, when the store is away or something else fails."""

import pytest
from dbos._sys_db import SystemDatabase
from sqlalchemy.exc import OperationalError

from layerdiff.api.app import create_app
from layerdiff.cli import hosting, sign_in
from layerdiff.jobs import dispatch, worker
from layerdiff.store.database import StoreUnavailable
from tests.support.jobs import until
from tests.support.portal import ADDRESS, Client


def failing_once(function, error):
    errors = [error]

    def call(*arguments, **options):
        if errors:
            raise errors.pop()
        return function(*arguments, **options)

    return call


def test_a_worker_starts_after_an_outage_in_its_launch(portal, monkeypatch):
    outage = OperationalError("", None, OSError("the store is away"))
    monkeypatch.setattr(SystemDatabase, "create", failing_once(SystemDatabase.create, outage))
    monkeypatch.setattr(worker, "_RETRY_SECONDS", 0)
    with worker.working(portal.settings, portal.stop) as running:
        until(lambda: running.attended_at or running.ended.is_set())
        assert running.fatal_problem() is None
    assert running.fatal_problem() is None


def test_the_first_admins_link_waits_for_the_store(portal, monkeypatch):
    offered = []
    offer = failing_once(lambda *given: offered.append(given), StoreUnavailable())
    monkeypatch.setattr(sign_in, "prepare_sign_in", offer)
    monkeypatch.setattr(hosting, "_RETRY_SECONDS", 0)
    hosting._prepare_sign_in(portal, ADDRESS)
    assert offered == [(portal, ADDRESS)]


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_server_whose_worker_has_ended_fails_its_probes(portal, monkeypatch):
    monkeypatch.setattr(dispatch, "Dispatcher", failing_once(dispatch.Dispatcher, ValueError()))
    with (
        worker.working(portal.settings, portal.stop) as running,
        Client(create_app(portal, worker=running), ADDRESS) as client,
    ):
        until(running.ended.is_set)
        for answer in map(client.get, ["/healthz", "/readyz"]):
            assert (answer.status_code, answer.text) == (503, "the worker has ended")
