"""The pull-request bot and the webhook, for a project's admins."""

from datetime import datetime
from typing import Annotated

import strawberry
from sqlalchemy.orm import Session

from layerdiff.api.context import Info
from layerdiff.api.enums import mirror_enum
from layerdiff.api.fields.arguments import ProjectName
from layerdiff.api.webhooks import PREFIX
from layerdiff.jobs.queue import submit
from layerdiff.portal.registry import find_project
from layerdiff.pulls import webhooks
from layerdiff.pulls.bot import configure
from layerdiff.pulls.reading import Pulls
from layerdiff.store.tables.jobs import JobKind
from layerdiff.store.tables.pulls import BotRow, FailOn

_FailOn = mirror_enum(FailOn)
_URL = "Where the forge is to send its events."


@strawberry.type(description="Keeps a comment and a commit status on each open pull request.")
class PullRequestBot:
    is_enabled: bool = strawberry.field(description="It is off until an admin turns it on.")
    fail_on: FailOn = strawberry.field(
        graphql_type=_FailOn, description="When its status is a failure."
    )
    problem: str | None = strawberry.field(description="What last went wrong, until it is over.")
    checked_at: datetime | None = strawberry.field(description="When it last asked the forge.")


@strawberry.type(description="Lets the forge tell of a push at once, ahead of the next poll.")
class Webhook:
    url: str = strawberry.field(description=_URL)
    created_at: datetime = strawberry.field(description="When its secret was made.")
    delivered_at: datetime | None = strawberry.field(description="Of its last genuine delivery.")


@strawberry.type(description="What to enter on the forge.")
class NewWebhook:
    url: str = strawberry.field(description=_URL)
    secret: str = strawberry.field(description="Shown this once.")


def _bot_of(row: BotRow | None) -> PullRequestBot:
    row = row or BotRow(is_enabled=False, fail_on=FailOn.NEVER)
    return PullRequestBot(
        is_enabled=row.is_enabled,
        fail_on=row.fail_on,
        problem=row.problem,
        checked_at=row.checked_at,
    )


@strawberry.type
class BotQueries:
    @strawberry.field(description="How a project's bot is set, and how it fares.")
    async def pull_request_bot(self, info: Info, project: ProjectName) -> PullRequestBot:
        return await info.context.store.run(
            lambda session: _bot_of(session.get(BotRow, find_project(session, project).id))
        )

    @strawberry.field(description="A project's webhook. Null if it has none.")
    async def webhook(self, info: Info, project: ProjectName) -> Webhook | None:
        row = await info.context.store.run(
            lambda session: webhooks.find_webhook(session, find_project(session, project))
        )
        if row is None:
            return None
        url = info.context.link(PREFIX + row.id)
        return Webhook(url=url, created_at=row.created_at, delivered_at=row.delivered_at)


@strawberry.type
class BotMutations:
    @strawberry.mutation(
        description="Turn a project's bot on or off. It writes with the project's token. "
        "Whatever had failed is tried again."
    )
    async def set_pull_request_bot(
        self,
        info: Info,
        project: ProjectName,
        enabled: Annotated[bool, strawberry.argument(description="Whether it is to run.")],
        fail_on: Annotated[
            FailOn | None,
            strawberry.argument(graphql_type=_FailOn | None, description="Null keeps it as it is."),
        ] = None,
    ) -> PullRequestBot:
        rule, portal = FailOn(fail_on.value) if fail_on else None, info.context.portal
        if enabled:
            # Refuses a project that has no pull requests, or whose host is no longer allowed.
            await portal.ask_forge(lambda: Pulls.of(portal, project))

        def change(session: Session) -> PullRequestBot:
            row = find_project(session, project)
            bot = configure(session, row, enabled, rule, info.context.link(""))
            if enabled:
                submit(session, row, JobKind.PULL_REQUESTS)
            return _bot_of(bot)

        return await portal.store.run(change)

    @strawberry.mutation(description="Give a project a webhook, or its webhook a new secret.")
    async def create_webhook(self, info: Info, project: ProjectName) -> NewWebhook:
        keys = info.context.portal.keys
        row, secret = await info.context.store.run(
            lambda session: webhooks.create_webhook(session, keys, find_project(session, project))
        )
        return NewWebhook(url=info.context.link(PREFIX + row.id), secret=secret)

    @strawberry.mutation(description="Remove a project's webhook, and give the project's name.")
    async def remove_webhook(self, info: Info, project: ProjectName) -> str:
        await info.context.store.run(
            lambda session: webhooks.remove_webhook(session, find_project(session, project))
        )
        return project
