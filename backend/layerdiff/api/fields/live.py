"""Live graphs: following a model, and saving its arrangement."""

from collections.abc import AsyncGenerator
from typing import Annotated

import strawberry
from sqlalchemy.orm import Session

from layerdiff.api.context import Info
from layerdiff.api.fields.arguments import ProjectName, Target
from layerdiff.api.fields.live_types import LiveGraph, live_graph_of
from layerdiff.api.paging import After, First, page
from layerdiff.api.watching import watch
from layerdiff.jobs.queue import submit
from layerdiff.live import following
from layerdiff.portal.registry import find_project
from layerdiff.store.tables.jobs import JobKind

LiveId = Annotated[str, strawberry.argument(description="The id of a live graph.")]


def _find(session: Session, name: str, live_id: str) -> LiveGraph:
    project = find_project(session, name)
    return live_graph_of(project, following.find_live_graph(session, project, live_id))


def _every(session: Session, name: str) -> list[LiveGraph]:
    project = find_project(session, name)
    return [live_graph_of(project, row) for row in following.live_graphs_of(session, project)]


@strawberry.type
class LiveQueries:
    @strawberry.field(description="The models that a project follows, oldest first.")
    async def live_graphs(
        self,
        info: Info,
        project: ProjectName,
        model: Annotated[str | None, strawberry.argument(description="Only this target.")] = None,
        branch: Annotated[str | None, strawberry.argument(description="Only this branch.")] = None,
        first: First = following.MAX_LIVE_GRAPHS,
        after: After = None,
    ) -> list[LiveGraph]:
        every = await info.context.store.run(_every, project)
        wanted = (each for each in every if model in (None, each.model))
        wanted = (each for each in wanted if branch in (None, each.branch))
        return page(wanted, lambda live: live.id, first, after)

    @strawberry.field(description="One followed model.")
    async def live_graph(self, info: Info, project: ProjectName, id: LiveId) -> LiveGraph:
        return await info.context.store.run(_find, project, id)


@strawberry.type
class LiveMutations:
    @strawberry.mutation(
        description="Follow a model on a branch. It is drawn at once, and a job reads its "
        "history. If it is followed there already, that live graph is returned."
    )
    async def follow_model(
        self,
        info: Info,
        project: ProjectName,
        model: Target,
        branch: Annotated[
            str | None, strawberry.argument(description="Null means the default branch.")
        ] = None,
    ) -> LiveGraph:
        context = info.context
        live = await following.follow(context.portal, project, model, branch, context.caller.name)

        def begin(session: Session) -> LiveGraph:
            submit(session, find_project(session, project), JobKind.HISTORY, is_routine=True)
            return _find(session, project, live.id)

        return await context.store.run(begin)

    @strawberry.mutation(
        description="Delete a live graph with its history and arrangement, and give its id."
    )
    async def unfollow_model(self, info: Info, project: ProjectName, id: LiveId) -> str:
        def remove(session: Session) -> None:
            session.delete(following.find_live_graph(session, find_project(session, project), id))

        await info.context.store.run(remove)
        return id

    @strawberry.mutation(
        description="Replace the team's arrangement. With no `open`, `unfold` or `move`, this "
        "resets it. If another was saved meanwhile, it is refused with `CONFLICT`."
    )
    async def save_arrangement(
        self,
        info: Info,
        project: ProjectName,
        id: LiveId,
        expected_version: Annotated[
            int, strawberry.argument(description="That of the arrangement that it replaces.")
        ],
        open: Annotated[str, strawberry.argument(description="As in `Arrangement`.")] = "",
        unfold: Annotated[str, strawberry.argument(description="As in `Arrangement`.")] = "",
        move: Annotated[str, strawberry.argument(description="As in `Arrangement`.")] = "",
    ) -> LiveGraph:
        def save(session: Session) -> LiveGraph:
            row = find_project(session, project)
            live = following.find_live_graph(session, row, id)
            view = {"open": open, "unfold": unfold, "move": move}
            following.arrange(session, live, expected_version, info.context.caller.name, view)
            return live_graph_of(row, live)

        return await info.context.store.run(save)


@strawberry.type
class LiveSubscriptions:
    @strawberry.subscription(
        description="A live graph: at once, and whenever its commit, problem, history or "
        "arrangement changes. It ends with `NOT_FOUND` when the model is unfollowed."
    )
    async def live_graph(
        self, info: Info, project: ProjectName, id: LiveId
    ) -> AsyncGenerator[LiveGraph]:
        async for live in watch(info.context.store, lambda session: _find(session, project, id)):
            yield live

    @strawberry.subscription(description="A project's live graphs: at once, and after each change.")
    async def live_graphs(
        self, info: Info, project: ProjectName
    ) -> AsyncGenerator[list[LiveGraph]]:
        async for every in watch(info.context.store, lambda session: _every(session, project)):
            yield every
