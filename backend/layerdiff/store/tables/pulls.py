"""The pull-request bot and the webhooks. Reviewing a pull request touches none of these."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from layerdiff.store.columns import Created, Id, Row

_ProjectId = Annotated[str, mapped_column(ForeignKey("projects.id", ondelete="CASCADE"))]


class FailOn(StrEnum):
    """When the bot's commit status is a failure, besides when no review could be made."""

    NEVER = "never"
    """Whatever the review finds, the status only informs."""
    CHANGE = "change"
    """If a model changed, or that cannot be ruled out."""
    CHECKPOINT = "checkpoint"
    """If an old checkpoint would not load as it was saved, or that cannot be ruled out."""


class BotRow(Row):
    __tablename__ = "bots"

    project_id: Mapped[_ProjectId] = mapped_column(primary_key=True)
    is_enabled: Mapped[bool]
    fail_on: Mapped[FailOn] = mapped_column(default=FailOn.NEVER)
    origin: Mapped[str]
    """Where the admin reached the portal, for the links of a worker that has no public URL."""
    has_started: Mapped[bool] = mapped_column(default=False)
    """Whether, since it was enabled, it has noted the old pull requests that it passes over."""
    checked_at: Mapped[datetime | None]
    problem: Mapped[str | None]
    quiet_until: Mapped[datetime | None]
    """The end of the wait that the forge asked for."""


class ReportRow(Row):
    """What the bot last did about an open pull request. Losing it costs work, and nothing else."""

    __tablename__ = "bot_reports"

    project_id: Mapped[_ProjectId] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    head: Mapped[str | None]
    base_branch: Mapped[str]
    updated_at: Mapped[datetime]
    """By the forge's clock."""
    checked_at: Mapped[datetime | None]
    """Null for an old one that was passed over."""
    base: Mapped[str | None]
    """Set once the comment and the status for `head` are both up."""
    fail_on: Mapped[FailOn | None]
    """What that status was judged by."""
    has_comment: Mapped[bool] = mapped_column(default=False)
    problem: Mapped[str | None]
    failures: Mapped[int] = mapped_column(default=0)
    """In a row, for this `head`."""


class WebhookRow(Row):
    __tablename__ = "webhooks"

    id: Mapped[Id]
    """In its URL, which so names no project."""
    project_id: Mapped[_ProjectId] = mapped_column(unique=True)
    sealed_secret: Mapped[str]
    created_at: Mapped[Created]
    delivered_at: Mapped[datetime | None]
