"""The code of each kind of job, and which kinds run at each poll."""

from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy.orm import Session

from layerdiff.jobs.attempt import Attempt
from layerdiff.jobs.history import read_history
from layerdiff.jobs.pulls import has_awake_bot, report_on_pulls
from layerdiff.jobs.recording import record_capture
from layerdiff.jobs.refresh import refresh
from layerdiff.store.tables.jobs import JobKind
from layerdiff.store.tables.projects import ProjectRow


class Kind(NamedTuple):
    run: Callable[[Attempt], None]
    """Blocks, and is safe to run twice. A `Refusal` that it raises is the job's error."""
    is_polled: Callable[[Session, ProjectRow], bool] = lambda _session, _project: False
    """Whether a poll of this remote project asks for it, with no argument."""


KINDS: dict[JobKind, Kind] = {
    JobKind.REFRESH: Kind(refresh, lambda _session, _project: True),
    JobKind.HISTORY: Kind(read_history),
    JobKind.PULL_REQUESTS: Kind(report_on_pulls, has_awake_bot),
    JobKind.CAPTURE: Kind(record_capture),
}
