"""The job that brings a project up to date."""

from functools import partial

from sqlalchemy import update

from layerdiff.errors import Refusal
from layerdiff.jobs.attempt import Attempt
from layerdiff.jobs.history import continue_history
from layerdiff.live.following import live_graphs_of
from layerdiff.live.updating import bring_up_to_date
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
    with attempt.portal.store.begin() as session:
        followed = live_graphs_of(session, attempt.project)
    for live in followed:
        report = partial(attempt.report, f"Updating {live.model}")
        bring_up_to_date(attempt.portal, root, live, report, retries=not attempt.job.is_routine)
    continue_history(attempt)


def _record(attempt: Attempt, **values: object) -> None:
    with attempt.portal.store.begin() as session:
        session.execute(update(ProjectRow).filter_by(id=attempt.project.id).values(**values))
