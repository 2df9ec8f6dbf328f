"""Projects and their git history."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, TypeVar

import strawberry
from sqlalchemy import select

from layerdiff.api.context import Info
from layerdiff.api.enums import mirror_enum
from layerdiff.api.fields.arguments import ProjectName, Revision
from layerdiff.api.mirror import list_of, mirror
from layerdiff.api.paging import After, First, check_size, page
from layerdiff.errors import Refusal
from layerdiff.forges.addresses import ForgeKind
from layerdiff.portal.hosts import allowed
from layerdiff.portal.registry import find_project
from layerdiff.snapshots.history import Commit, Ref
from layerdiff.snapshots.repository import Repository
from layerdiff.store.tables.accounts import Role
from layerdiff.store.tables.projects import ProjectRow

Answer = TypeVar("Answer")


@strawberry.type(description="A git repository that the portal serves.")
class Project:
    row: strawberry.Private[ProjectRow]
    granted: strawberry.Private[Role | None]

    async def _ask(self, info: Info, question: Callable[[Repository], Answer]) -> Answer:
        return await (await info.context.portal.open(self.row)).ask(question)

    @strawberry.field(description="Unique in the portal.")
    def name(self) -> str:
        return self.row.name

    @strawberry.field(graphql_type=mirror_enum(Role), description="What you may do in it.")
    def role(self) -> Role | None:
        return self.granted

    @strawberry.field(description="Where it is fetched from. Null for a folder on the server.")
    def url(self) -> str | None:
        return self.row.origin and f"{self.row.origin}/{self.row.path}"

    @strawberry.field(description="Its path on the server. Only the portal's admins are told.")
    def folder(self, info: Info) -> str | None:
        return self.row.folder if info.context.caller.is_admin else None

    @strawberry.field(
        graphql_type=mirror_enum(ForgeKind) | None,
        description="What its host runs. Null for a folder, or a host that is no longer allowed.",
    )
    async def forge(self, info: Info) -> ForgeKind | None:
        hosts = await info.context.store.run(allowed)
        return next((host.kind for host in hosts if host.origin == self.row.origin), None)

    @strawberry.field(description="Whether a forge token is stored for it.")
    def has_token(self) -> bool:
        return self.row.sealed_token is not None

    @strawberry.field(description="Whether the capture service may run its code.")
    def runs_captures(self) -> bool:
        return self.row.runs_captures

    @strawberry.field(description="Whether it can be read: false until its first fetch is done.")
    def is_ready(self) -> bool:
        return self.row.folder is not None or self.row.fetched_at is not None

    @strawberry.field(description="When it was last refreshed without a problem.")
    def fetched_at(self) -> datetime | None:
        return self.row.fetched_at

    @strawberry.field(description="Why its last refresh failed. Null if that went well.")
    def problem(self) -> str | None:
        return self.row.problem

    @strawberry.field(
        graphql_type=mirror(Commit) | None,
        description="The commit at HEAD. Null, and no error, if there is none to be read now.",
    )
    async def latest_commit(self, info: Info) -> Commit | None:
        # A list of projects should not wait for each mirror that has to be fetched again.
        if self.row.folder is None and not info.context.portal.mirrors.of(self.row).exists:
            return None
        try:
            return await self._ask(info, lambda repository: repository.find_commit("HEAD"))
        except Refusal:
            return None

    @strawberry.field(description="False for a bare repository.")
    async def has_working_tree(self, info: Info) -> bool:
        return await self._ask(info, lambda repository: repository.has_working_tree)

    @strawberry.field(description="Whether a Python file on disk differs from HEAD.")
    async def has_uncommitted_changes(self, info: Info) -> bool:
        return await self._ask(info, lambda repository: repository.has_uncommitted_changes())

    @strawberry.field(description="`WORKTREE` if there is a working tree, else `HEAD`.")
    async def default_revision(self, info: Info) -> str:
        return await self._ask(info, lambda repository: repository.default_revision)

    @strawberry.field(
        description="The branch that others are merged into, by its name in `refs`. "
        "Null if there is no branch."
    )
    async def default_branch(self, info: Info) -> str | None:
        return await self._ask(info, lambda repository: repository.default_branch())

    @strawberry.field(
        graphql_type=list_of(Ref),
        description="Branches, tags, remote branches and pull requests, each newest first.",
    )
    async def refs(self, info: Info) -> list[Ref]:
        return await self._ask(info, lambda repository: repository.refs())

    @strawberry.field(graphql_type=list_of(Commit), description="History, newest first.")
    async def commits(
        self,
        info: Info,
        rev: Annotated[str, strawberry.argument(description="Where history starts.")] = "HEAD",
        first: First = 50,
        after: After = None,
    ) -> list[Commit]:
        size = check_size(first)
        project = await info.context.portal.open(self.row)
        return await project.ask_about(rev, lambda repository: repository.commits(rev, size, after))

    @strawberry.field(
        graphql_type=mirror(Commit) | None,
        description="The commit that a revision names. Null if it names none.",
    )
    async def commit(self, info: Info, rev: Revision) -> Commit | None:
        project = await info.context.portal.open(self.row)
        return await project.ask_about(rev, lambda repository: repository.find_commit(rev))

    @strawberry.field(
        description="Of a revision's sources as they are now. A review with another is stale."
    )
    async def digest(self, info: Info, rev: Revision) -> str:
        portal = info.context.portal
        return (await portal.readings.peek(await portal.open(self.row), rev)).digest


@strawberry.type
class ProjectQueries:
    @strawberry.field(description="The projects that you may read, oldest first.")
    async def projects(
        self,
        info: Info,
        search: Annotated[str, strawberry.argument(description="A part of the name.")] = "",
        first: First = 1000,
        after: Annotated[
            str | None, strawberry.argument(description="The last name of the previous page.")
        ] = None,
    ) -> list[Project]:
        every = select(ProjectRow).order_by(ProjectRow.created_at, ProjectRow.name)
        rows = await info.context.store.run(lambda session: session.scalars(every).all())
        wanted = (
            Project(row=row, granted=role)
            for row in rows
            if (role := info.context.caller.role_in(row.name))
            and search.casefold() in row.name.casefold()
        )
        return page(wanted, lambda project: project.row.name, first, after)

    @strawberry.field(description="One project.")
    async def project(self, info: Info, name: ProjectName) -> Project:
        row = await info.context.store.run(find_project, name)
        return Project(row=row, granted=info.context.caller.role_in(name))
