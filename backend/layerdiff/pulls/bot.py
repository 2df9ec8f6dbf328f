"""The bot's settings, and its round of a project's open pull requests."""

from datetime import datetime, timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from layerdiff.errors import BadArgument, Refusal
from layerdiff.forges.pulls import Pull, PullRequestState
from layerdiff.forges.refusals import ForgeRateLimited
from layerdiff.portal.portal import Portal
from layerdiff.pulls.reporting import Reporter, Step, catch_up, has_moved
from layerdiff.store.columns import now
from layerdiff.store.tables.projects import ProjectRow
from layerdiff.store.tables.pulls import BotRow, FailOn, ReportRow
from layerdiff.store.upserts import upsert

# Of the pull requests that are open when the bot is enabled, the rest wait for their next push.
FIRST_REPORTS = 10
FIRST_AGE = timedelta(days=7)

ROUND_SIZE = 5
"""The project's other jobs wait for a round, so a long one is split."""
RECHECK = timedelta(hours=1)
"""Deleting a comment need not show in the list of pull requests."""

_REST = timedelta(seconds=30)
_LONGEST_PAUSE_MINUTES = 24 * 60


def configure(
    session: Session, project: ProjectRow, is_enabled: bool, fail_on: FailOn | None, origin: str
) -> BotRow:
    """Also has whatever failed tried again at once."""
    if is_enabled and project.sealed_token is None:
        raise BadArgument(f"the bot needs a token that may comment; give {project.name} one first")
    values = {"is_enabled": is_enabled, "origin": origin}
    changes = values | ({"fail_on": fail_on} if fail_on else {})
    if not is_enabled:
        changes["has_started"] = False
    retry_failures(session, project)
    statement = upsert(session, BotRow).values(project_id=project.id, **changes)
    merged = statement.on_conflict_do_update(index_elements=[BotRow.project_id], set_=changes)
    return session.scalars(merged.returning(BotRow)).one()


def retry_failures(session: Session, project: ProjectRow) -> bool:
    """Ends the bot's pauses, as their cause may be mended. Tells whether it is on."""
    session.execute(update(ReportRow).filter_by(project_id=project.id).values(failures=0))
    calmed = update(BotRow).filter_by(project_id=project.id).values(problem=None, quiet_until=None)
    return bool(session.scalar(calmed.returning(BotRow.is_enabled)))


def awake_bot(session: Session, project: ProjectRow) -> BotRow | None:
    bot = session.get(BotRow, project.id)
    is_quiet = bot and bot.quiet_until and bot.quiet_until > now()
    return bot if bot and bot.is_enabled and not is_quiet else None


def make_round(portal: Portal, project: ProjectRow, step: Step) -> bool:
    """Whether another should follow at once. Raises if the forge as a whole fails."""
    with portal.store.begin() as session:
        bot = awake_bot(session, project)
    if bot is None:
        return False
    try:
        step("Listing pull requests")
        reporter = Reporter(portal, project, step)
        listed = {pull.number: pull for pull in reporter.pulls.client.pulls(PullRequestState.OPEN)}
        with portal.store.begin() as session:
            due = _due_reports(session, bot, listed)
        # Those that stay due must not keep the rounds coming with no pause.
        is_repeat = any(
            each.checked_at and now() - each.checked_at < _REST for each in due[:ROUND_SIZE]
        )
        for report in due[:ROUND_SIZE]:
            if not _attend(portal, project, reporter, report):
                return False
    except Refusal as refusal:
        wait = refusal.seconds if isinstance(refusal, ForgeRateLimited) else None
        until = now() + timedelta(seconds=wait) if wait else None
        with portal.store.begin() as session:
            _record(session, project, str(refusal), until)
        raise
    with portal.store.begin() as session:
        _record(session, project, _latest_problem(session, project), None)
    return len(due) > ROUND_SIZE and not is_repeat


def _due_reports(session: Session, bot: BotRow, listed: dict[int, Pull]) -> list[ReportRow]:
    """Copies to work on, the most urgent first. Those of ended pull requests are forgotten."""
    own = ReportRow.project_id == bot.project_id
    known = {report.number: report for report in session.scalars(select(ReportRow).where(own))}
    session.expunge_all()
    session.execute(delete(ReportRow).where(own, ReportRow.number.in_(known.keys() - listed)))
    due = []
    recent_first = sorted(listed.values(), key=lambda pull: (pull.updated_at, pull.number))[::-1]
    for place, pull in enumerate(recent_first):
        report = known.get(pull.number)
        if report and not _is_due(report, pull, bot):
            continue
        is_old = place >= FIRST_REPORTS or pull.updated_at < now() - FIRST_AGE
        is_passed_over = is_old and not bot.has_started and not (report and report.checked_at)
        report = report or ReportRow(project_id=bot.project_id, number=pull.number)
        catch_up(report, pull)
        if is_passed_over:
            session.merge(report)
        else:
            due.append(report)
    if not bot.has_started:
        started = update(BotRow).filter_by(project_id=bot.project_id, is_enabled=True)
        session.execute(started.values(has_started=True))
    return sorted(due, key=lambda report: (report.failures, report.base is not None))


def _is_due(report: ReportRow, pull: Pull, bot: BotRow) -> bool:
    if has_moved(report, pull):
        return True
    if report.checked_at is None or pull.head is None:
        return False
    waited = now() - report.checked_at
    if report.problem:
        pause = min(2**report.failures - 2, _LONGEST_PAUSE_MINUTES)
        return waited >= timedelta(minutes=pause)
    return (
        (report.updated_at, report.fail_on) != (pull.updated_at, bot.fail_on)
        or report.base is None
        or (report.has_comment and waited >= RECHECK)
    )


def _attend(portal: Portal, project: ProjectRow, reporter: Reporter, report: ReportRow) -> bool:
    """False if the bot was turned off meanwhile. One pull request's failure stays its own."""
    with portal.store.begin() as session:
        bot = awake_bot(session, project)
    if bot is None:
        return False
    try:
        reporter.update(bot, report)
        report.problem, report.failures = None, 0
    except ForgeRateLimited:
        raise
    except Refusal as refusal:
        report.problem, report.failures = str(refusal), report.failures + 1
    report.checked_at = now()
    with portal.store.begin() as session:
        session.merge(report)
    return True


def _latest_problem(session: Session, project: ProjectRow) -> str | None:
    failed = (
        select(ReportRow).filter_by(project_id=project.id).where(ReportRow.problem.is_not(None))
    )
    report = session.scalar(failed.order_by(ReportRow.checked_at.desc()).limit(1))
    return f"#{report.number}: {report.problem}" if report else None


def _record(
    session: Session, project: ProjectRow, problem: str | None, quiet_until: datetime | None
) -> None:
    values = {"checked_at": now(), "problem": problem, "quiet_until": quiet_until}
    session.execute(update(BotRow).filter_by(project_id=project.id).values(values))
