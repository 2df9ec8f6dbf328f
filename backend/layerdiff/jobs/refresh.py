"""The job that brings a project up to date."""

from functools import partial

from sqlalchemy import update

from layerdiff.errors import Refusal
from layerdiff.jobs.attempt import Attempt
from layerdiff.portal.mirrors import tips_of
from layerdiff.store.columns import now
from layerdiff.store.tables.projects import ProjectRow


def refresh(attempt: Attempt) -> None:
    attempt.report("Fetching")
    try:
        root = attempt.portal.mirrors.fetch(attempt.project, partial(attempt.report, "Fetching"))
        tips = tips_of(root)
    except Refusal as refusal:
        _record(attempt, problem=str(refusal))
        raise
    _record(attempt, tips=tips, fetched_at=now(), problem=None)


def _record(attempt: Attempt, **values: object) -> None:
    with attempt.portal.store.begin() as session:
        session.execute(update(ProjectRow).filter_by(id=attempt.project.id).values(**values))
