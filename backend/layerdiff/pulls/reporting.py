"""Brings one pull request's comment and commit status up to date. Safe to stop or to repeat."""

import logging
from collections.abc import Callable

from layerdiff.errors import Refusal
from layerdiff.export.phrases import side_name
from layerdiff.forges.pinning import Pin
from layerdiff.forges.pulls import Pull, PullRequestState, Status, Verdict
from layerdiff.operations.faults import Fault
from layerdiff.portal.pages import review_path
from layerdiff.portal.portal import Portal
from layerdiff.pulls.comments import compose, keep_comment, own_comments, room_beside
from layerdiff.pulls.findings import Findings, find
from layerdiff.pulls.reading import Pulls
from layerdiff.store.tables.projects import ProjectRow
from layerdiff.store.tables.pulls import BotRow, FailOn, ReportRow

Step = Callable[[str], None]
"""Is told what comes next, and raises if the work is to stop."""

_NO_REVIEW = "The review could not be made"

_log = logging.getLogger(__name__)


def has_moved(report: ReportRow, pull: Pull) -> bool:
    return (report.head, report.base_branch) != (pull.head, pull.base_branch)


def catch_up(report: ReportRow, pull: Pull) -> None:
    if has_moved(report, pull):
        report.base, report.failures = None, 0
    report.head, report.base_branch = pull.head, pull.base_branch
    report.updated_at = pull.updated_at


class Reporter:
    def __init__(self, portal: Portal, project: ProjectRow, step: Step) -> None:
        self.pulls = Pulls(portal, project)
        self._portal = portal
        self._project = project
        self._step = step

    def update(self, bot: BotRow, report: ReportRow) -> None:
        """Writes what it has done into `report`, for the caller to store."""
        client, number = self.pulls.client, report.number
        self._step(f"Reviewing #{number}")
        pull = self.pulls.get(number)
        catch_up(report, pull)
        if pull.state is not PullRequestState.OPEN or pull.head is None:
            return
        pin = self.pulls.pin(pull)
        is_judged = (report.base, report.fail_on) == (pin.base, bot.fail_on)
        if is_judged and (not report.has_comment or len(own_comments(client, number)) == 1):
            return
        origin = self._portal.settings.public_url or bot.origin
        link = origin + review_path(self._project.name, *pin, pull=number)
        report.base = None
        findings = self._find(pin, link)
        self._step(f"Reporting on #{number}")
        if isinstance(findings, Refusal):
            # An earlier comment must not go on speaking for this commit.
            text = f"## {_NO_REVIEW}\n\nLayerdiff could not compare `{side_name(pin.head)}`."
            client.set_status(pull, Status(Verdict.ERROR, _NO_REVIEW, link))
            report.has_comment = keep_comment(client, number, compose(text, link), is_news=False)
            raise findings
        body = compose(findings.markdown, link)
        try:
            report.has_comment = keep_comment(client, number, body, findings.may_have_changed)
        finally:
            # A merge may wait for the status, also where the conversation is locked.
            if not is_judged:
                client.set_status(pull, _status(findings, bot.fail_on, link))
        report.base, report.fail_on = pin.base, bot.fail_on

    def _find(self, pin: Pin, link: str) -> Findings | Refusal:
        try:
            return self._portal.pool.call(find, self.pulls.mirror.root, *pin, room_beside(link))
        except Refusal as refusal:
            return refusal
        except Exception:
            _log.exception("the review of %s in %s failed", pin.head, self._project.name)
            return Fault.masked()


def _status(findings: Findings, fail_on: FailOn, link: str) -> Status:
    fails = {
        FailOn.NEVER: False,
        FailOn.CHANGE: findings.may_have_changed,
        FailOn.CHECKPOINT: findings.may_break_checkpoints,
    }
    # The summary leads with checkpoints, which may well load.
    cause = (
        "Models may have changed. " if fails[fail_on] and not findings.may_break_checkpoints else ""
    )
    return Status(
        Verdict.FAILURE if fails[fail_on] else Verdict.SUCCESS, cause + findings.summary, link
    )
