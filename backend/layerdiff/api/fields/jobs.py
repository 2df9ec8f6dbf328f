"""Background jobs and their progress."""

from collections.abc import AsyncGenerator
from datetime import datetime
from typing import Annotated

import strawberry
from sqlalchemy.orm import Session

from layerdiff.api.context import Info
from layerdiff.api.enums import mirror_enum
from layerdiff.api.fields.arguments import ProjectName
from layerdiff.api.paging import After, First, check_size, page
from layerdiff.api.watching import watch
from layerdiff.jobs.queue import find_job, list_jobs, submit
from layerdiff.portal.registry import find_project
from layerdiff.store.tables.jobs import JobKind, JobRow, JobState

_Kind = mirror_enum(JobKind)
_State = mirror_enum(JobState)


@strawberry.type(description="Work that a worker does for a project.")
class Job:
    id: str = strawberry.field(description="Unique in the portal.")
    kind: JobKind = strawberry.field(graphql_type=_Kind, description="What it does.")
    argument: str = strawberry.field(description="What it is about, if its kind needs that.")
    is_routine: bool = strawberry.field(description="Whether nobody asked for it, as for a poll.")
    state: JobState = strawberry.field(graphql_type=_State, description="How far it has come.")
    step: str | None = strawberry.field(description="What it is doing, such as `Fetching`.")
    done: int | None = strawberry.field(description="Items of that step so far, if it counts.")
    total: int | None = strawberry.field(description="Items of that step in all, if known.")
    error: str | None = strawberry.field(description="Why it failed.")
    error_code: str | None = strawberry.field(description="Such as `FORGE_UNREACHABLE`.")
    result: str | None = strawberry.field(description="The id of the capture that it stored.")
    attempts: int = strawberry.field(description="More than 1 if a worker died while it ran.")
    created_at: datetime = strawberry.field(description="When it was first asked for.")
    started_at: datetime | None = strawberry.field(description="When its last attempt began.")
    finished_at: datetime | None = strawberry.field(description="When it succeeded or failed.")


def job_of(row: JobRow) -> Job:
    return Job(**{name: getattr(row, name) for name in Job.__annotations__})


def _jobs(session: Session, project: str) -> list[Job]:
    return [job_of(row) for row in list_jobs(session, find_project(session, project))]


@strawberry.type
class JobQueries:
    @strawberry.field(description="A project's recent jobs, newest first.")
    async def jobs(
        self,
        info: Info,
        project: ProjectName,
        kind: Annotated[
            JobKind | None,
            strawberry.argument(graphql_type=_Kind | None, description="Only of this kind."),
        ] = None,
        state: Annotated[
            JobState | None,
            strawberry.argument(graphql_type=_State | None, description="Only in this state."),
        ] = None,
        first: First = 50,
        after: After = None,
    ) -> list[Job]:
        wanted = (
            job
            for job in await info.context.store.run(_jobs, project)
            if (kind is None or job.kind == kind.value)
            and (state is None or job.state == state.value)
        )
        return page(wanted, lambda job: job.id, first, after)

    @strawberry.field(description="One job.")
    async def job(
        self,
        info: Info,
        project: ProjectName,
        id: Annotated[str, strawberry.argument(description="The job's id.")],
    ) -> Job:
        return await info.context.store.run(
            lambda session: job_of(find_job(session, find_project(session, project), id))
        )


@strawberry.type
class JobMutations:
    @strawberry.mutation(
        description="Fetch a project and update its live graphs. "
        "If such a job is waiting already, that one is returned."
    )
    async def refresh_project(self, info: Info, project: ProjectName) -> Job:
        return await info.context.store.run(
            lambda session: job_of(submit(session, find_project(session, project), JobKind.REFRESH))
        )


@strawberry.type
class JobSubscriptions:
    @strawberry.subscription(
        description="A project's recent jobs, newest first: at once, and after each change."
    )
    async def jobs(
        self, info: Info, project: ProjectName, first: First = 20
    ) -> AsyncGenerator[list[Job]]:
        size = check_size(first)
        async for jobs in watch(info.context.store, lambda session: _jobs(session, project)[:size]):
            yield jobs
