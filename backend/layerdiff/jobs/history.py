"""The job that reads older commits into the histories of a project's live graphs."""

from layerdiff.jobs.attempt import Attempt
from layerdiff.jobs.queue import submit
from layerdiff.live.following import live_graphs_of
from layerdiff.live.history import read_older, unread_commits
from layerdiff.store.tables.jobs import JobKind

_TURN_SECONDS = 3


def read_history(attempt: Attempt) -> None:
    """Takes a short turn and queues the next, so that a push never waits for a long history."""
    portal, project = attempt.portal, attempt.project
    with portal.store.begin() as session:
        unread = [live for live in live_graphs_of(session, project) if unread_commits(live)]
    if unread:
        # The one with most to read, so that all of them show their recent commits soon.
        live = max(unread, key=unread_commits)
        attempt.report(f"Reading the history of {live.model}")
        read_older(portal, portal.mirrors.root(project), live, _TURN_SECONDS)
        continue_history(attempt)


def continue_history(attempt: Attempt) -> None:
    with attempt.portal.store.begin() as session:
        if any(map(unread_commits, live_graphs_of(session, attempt.project))):
            submit(session, attempt.project, JobKind.HISTORY, is_routine=True)
