"""The job that keeps the bot's comments and statuses up to date, and what a webhook asks for."""

from sqlalchemy.orm import Session

from layerdiff.jobs.attempt import Attempt
from layerdiff.jobs.queue import submit
from layerdiff.pulls.bot import awake_bot, make_round
from layerdiff.pulls.webhooks import Event
from layerdiff.store.tables.jobs import JobKind
from layerdiff.store.tables.projects import ProjectRow


def report_on_pulls(attempt: Attempt) -> None:
    if make_round(attempt.portal, attempt.project, attempt.report):
        with attempt.portal.store.begin() as session:
            submit(session, attempt.project, JobKind.PULL_REQUESTS, is_routine=True)


def has_awake_bot(session: Session, project: ProjectRow) -> bool:
    return awake_bot(session, project) is not None


def react(session: Session, project: ProjectRow, event: Event | None) -> None:
    if event is Event.PUSH:
        submit(session, project, JobKind.REFRESH, is_routine=True)
    elif event is Event.PULL_REQUEST and has_awake_bot(session, project):
        submit(session, project, JobKind.PULL_REQUESTS, is_routine=True)
