"""Jobs as people see them. DBOS keeps its queue in tables of its own, which hold nothing else."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from layerdiff.store.columns import Created, Id, Row


class JobKind(StrEnum):
    """What a job does."""

    REFRESH = "refresh"
    """Fetches the project, and updates its live graphs."""
    HISTORY = "history"
    """Reads older commits into the histories of the project's live graphs."""
    PULL_REQUESTS = "pull_requests"
    """Brings the bot's comments and commit statuses up to date."""
    CAPTURE = "capture"
    """Has the capture service run a model, and stores the capture. Its `argument` is JSON."""


class JobState(StrEnum):
    """How far a job has come."""

    WAITING = "waiting"
    """For a worker, or for the project's earlier jobs."""
    RUNNING = "running"
    """A worker has it."""
    SUCCEEDED = "succeeded"
    """It did its work."""
    FAILED = "failed"
    """It ended early, and its `error` says why."""


class JobRow(Row):
    __tablename__ = "jobs"

    id: Mapped[Id]
    project_id: Mapped[str] = mapped_column(
        ForeignKey("projects.id", ondelete="CASCADE"), index=True
    )
    kind: Mapped[JobKind]
    argument: Mapped[str]
    is_routine: Mapped[bool]
    """Whether nobody asked for it."""
    request: Mapped[str | None] = mapped_column(unique=True)
    """Equal for equal requests. Null once the job has started, so that no more join it."""
    state: Mapped[JobState] = mapped_column(default=JobState.WAITING, index=True)
    step: Mapped[str | None]
    done: Mapped[int | None]
    total: Mapped[int | None]
    result: Mapped[str | None]
    """The id of the capture that it stored."""
    error: Mapped[str | None]
    error_code: Mapped[str | None]
    attempts: Mapped[int] = mapped_column(default=0)
    worker: Mapped[str | None]
    """The last to start it."""
    seen_at: Mapped[datetime | None]
    """That worker's last sign of life. Null if it has handed the job back."""
    created_at: Mapped[Created]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]


class PollRow(Row):
    __tablename__ = "polls"

    project_id: Mapped[str] = mapped_column(
        ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True
    )
    polled_at: Mapped[datetime]
