"""Recording on the server: the project's switch, and the request that runs its code."""

from typing import Annotated

import strawberry
from sqlalchemy.orm import Session

from layerdiff.api.context import Info
from layerdiff.api.fields.arguments import ProjectName
from layerdiff.api.fields.jobs import Job, job_of
from layerdiff.api.fields.projects import Project
from layerdiff.errors import UnknownRevision
from layerdiff.jobs.recording import Wish, ask_for_capture, require_captures
from layerdiff.portal.registry import find_project
from layerdiff.snapshots.repository import CHANGEABLE, EMPTY
from layerdiff.store.tables.accounts import Role


def _switch(session: Session, project: str, is_on: bool) -> Project:
    row = find_project(session, project)
    row.runs_captures = is_on
    return Project(row=row, granted=Role.ADMIN)


@strawberry.type
class RecordingQueries:
    @strawberry.field(
        description="Why the capture service would refuse any capture, such as that it has no "
        "sandbox. Null if it is ready. A worker with a service of its own may differ."
    )
    async def capture_service_problem(self, info: Info, project: ProjectName) -> str | None:
        await info.context.store.run(find_project, project)
        portal = info.context.portal
        return await portal.ask_forge(portal.capture_service().problem)


@strawberry.type
class RecordingMutations:
    @strawberry.mutation(
        description="Let the project's editors run any code in the capture service's sandbox. "
        "It needs an admin of the portal, as any member can become the admin of a new project."
    )
    async def enable_captures(self, info: Info, project: ProjectName) -> Project:
        return await info.context.store.run(_switch, project, True)

    @strawberry.mutation(
        description="Stop running the project's code. Captures that have not started will fail."
    )
    async def disable_captures(self, info: Info, project: ProjectName) -> Project:
        return await info.context.store.run(_switch, project, False)

    @strawberry.mutation(
        description="Run one forward call of a commit's model in the capture service, and store "
        "its capture, whose id is then the job's `result`. The project needs `runsCaptures`."
    )
    async def record_capture(
        self,
        info: Info,
        project: ProjectName,
        model: Annotated[
            str, strawberry.argument(description="A call, such as `model.py:GPT(Config())`.")
        ],
        inputs: Annotated[
            str,
            strawberry.argument(
                description="The arguments of `forward`, such as `1x128:long` or "
                "`torch.randn(1, 3), mask=None`."
            ),
        ],
        rev: Annotated[
            str, strawberry.argument(description="A commit, a branch or a tag.")
        ] = "HEAD",
        device: Annotated[
            str,
            strawberry.argument(
                description="`cpu`, or `meta` or `fake`, on which tensors take no memory."
            ),
        ] = "cpu",
        train: Annotated[
            bool, strawberry.argument(description="Whether to call it in training mode.")
        ] = False,
    ) -> Job:
        context, caller = info.context, info.context.caller
        row = await context.store.run(find_project, project)
        require_captures(row)
        opened = await context.portal.open(row)
        commit = await opened.ask_about(rev, lambda repository: repository.pin(rev))
        if commit in (*CHANGEABLE, EMPTY):
            raise UnknownRevision(
                f"{rev} is not a commit; commit the files, or use `layerdiff capture --push`"
            )
        wish = Wish(
            model=model,
            inputs=inputs,
            device=device,
            train=train,
            commit=commit,
            author=caller.name,
            author_id=caller.user_id,
        )
        return await context.store.run(
            lambda session: job_of(ask_for_capture(session, project, wish))
        )
