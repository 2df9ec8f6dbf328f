"""Adding and removing projects, and the hosts that they may come from."""

import asyncio
import shutil
from functools import partial
from pathlib import Path
from typing import Annotated

import strawberry
from sqlalchemy.orm import Session

from layerdiff.api.context import Info
from layerdiff.api.enums import mirror_enum
from layerdiff.api.fields.arguments import ProjectName
from layerdiff.api.fields.projects import Project
from layerdiff.errors import BadArgument
from layerdiff.forges.addresses import ForgeKind
from layerdiff.jobs.queue import submit
from layerdiff.portal import hosts, registry
from layerdiff.pulls.bot import retry_failures
from layerdiff.pulls.reading import try_token
from layerdiff.store.tables.accounts import MembershipRow, Role
from layerdiff.store.tables.jobs import JobKind
from layerdiff.store.tables.projects import ProjectRow

Name = Annotated[
    str | None,
    strawberry.argument(description="For addresses. Null names it after the repository."),
]
Token = Annotated[
    str | None,
    strawberry.argument(
        description="A forge token that can read the repository. It is stored encrypted, and "
        "never given back. Null for a public repository."
    ),
]
Host = Annotated[
    str,
    strawberry.argument(description="Such as `https://github.com`. A path after it is ignored."),
]


@strawberry.type(description="A host that the server may contact.")
class ForgeHost:
    origin: str = strawberry.field(description="Such as `https://github.com`.")
    kind: ForgeKind = strawberry.field(
        graphql_type=mirror_enum(ForgeKind), description="What it runs."
    )


@strawberry.type
class HostingQueries:
    @strawberry.field(description="The only hosts that projects may come from.")
    async def forge_hosts(self, info: Info) -> list[ForgeHost]:
        rows = await info.context.store.run(hosts.allowed)
        return [ForgeHost(origin=row.origin, kind=row.kind) for row in rows]


@strawberry.type
class HostingMutations:
    @strawberry.field(
        description="Add a repository from an allowed host, and become the project's admin. "
        "It is fetched by a job, and can be read once `isReady`."
    )
    async def add_project(
        self,
        info: Info,
        url: Annotated[str, strawberry.argument(description="Its git URL, over HTTP or HTTPS.")],
        name: Name = None,
        token: Token = None,
    ) -> Project:
        def add(session: Session) -> ProjectRow:
            project = registry.add_remote(session, url, name)
            project.sealed_token = hosts.seal_token(info.context.portal.keys, token)
            if user_id := info.context.caller.user_id:
                session.add(MembershipRow(user_id=user_id, project_id=project.id, role=Role.ADMIN))
            submit(session, project, JobKind.REFRESH)
            return project

        return Project(row=await info.context.store.run(add), granted=Role.ADMIN)

    @strawberry.field(description="Add a repository on the server's disk. It is only ever read.")
    async def add_local_project(
        self,
        info: Info,
        folder: Annotated[str, strawberry.argument(description="Its absolute path.")],
        name: Name = None,
    ) -> Project:
        if not folder.isprintable() or not Path(folder).is_absolute():
            raise BadArgument("the folder must be an absolute path on the server")
        row = await info.context.store.run(registry.add_folder, Path(folder), name)
        return Project(row=row, granted=Role.ADMIN)

    @strawberry.field(
        description="Replace or remove a project's forge token, and fetch it again. "
        "One that the forge does not know is refused."
    )
    async def set_project_token(
        self, info: Info, project: ProjectName, token: Token = None
    ) -> Project:
        def update(session: Session) -> ProjectRow:
            row = registry.find_project(session, project)
            if row.origin is None:
                raise BadArgument(f"{project} is a folder on the server, and needs no token")
            row.sealed_token = hosts.seal_token(info.context.portal.keys, token)
            submit(session, row, JobKind.REFRESH)
            if retry_failures(session, row):
                submit(session, row, JobKind.PULL_REQUESTS)
            return row

        if token and token.strip():
            await info.context.portal.ask_forge(
                partial(try_token, info.context.portal, project, token)
            )
        return Project(row=await info.context.store.run(update), granted=Role.ADMIN)

    @strawberry.field(
        description="Remove a project with its live graphs and share links, and give its name. "
        "The repository itself is left alone."
    )
    async def remove_project(self, info: Info, project: ProjectName) -> str:
        row = await info.context.store.run(registry.remove_project, project)
        mirror = info.context.portal.mirrors.of(row)
        await asyncio.to_thread(shutil.rmtree, mirror.root, ignore_errors=True)
        return row.name

    @strawberry.field(description="Let the server contact a host, or correct what it runs.")
    async def allow_forge_host(
        self,
        info: Info,
        url: Host,
        kind: Annotated[
            ForgeKind,
            strawberry.argument(graphql_type=mirror_enum(ForgeKind), description="What it runs."),
        ],
    ) -> ForgeHost:
        row = await info.context.store.run(hosts.allow, url, ForgeKind(kind.value))
        return ForgeHost(origin=row.origin, kind=row.kind)

    @strawberry.field(
        description="Stop contacting a host, and give its origin. "
        "Its projects stay as they were last fetched."
    )
    async def remove_forge_host(self, info: Info, url: Host) -> str:
        return await info.context.store.run(hosts.forbid, url)
