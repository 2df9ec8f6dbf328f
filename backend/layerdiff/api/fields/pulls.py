"""Pull requests, read from the forge. Nothing here writes to the store."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, TypeVar

import strawberry

from layerdiff.api.context import Info
from layerdiff.api.enums import mirror_enum
from layerdiff.api.fields.arguments import ProjectName
from layerdiff.api.paging import First, check_size
from layerdiff.forges.pinning import Pin, head_of
from layerdiff.forges.pulls import Pull, PullRequestState
from layerdiff.pulls.reading import Pulls, find_pull

Answer = TypeVar("Answer")
Number = Annotated[int, strawberry.argument(description="As in its URL. On GitLab, its `iid`.")]

_State: Any = mirror_enum(PullRequestState)


async def _ask(info: Info, project: str, question: Callable[[Pulls], Answer]) -> Answer:
    portal = info.context.portal
    return await portal.ask_forge(lambda: question(Pulls.of(portal, project)))


@strawberry.type
class _Described:
    pull: strawberry.Private[Pull]

    @strawberry.field(description="As in its URL. On GitLab, its `iid`.")
    def number(self) -> int:
        return self.pull.number

    @strawberry.field(description="Plain text.")
    def title(self) -> str:
        return self.pull.title

    @strawberry.field(description="The author's user name on the forge.")
    def author(self) -> str:
        return self.pull.author

    @strawberry.field(graphql_type=_State, description="Where it stands.")
    def state(self) -> PullRequestState:
        return self.pull.state

    @strawberry.field(description="Whether it is marked as not ready.")
    def is_draft(self) -> bool:
        return self.pull.is_draft

    @strawberry.field(description="Whether it comes from another repository, which may be gone.")
    def is_fork(self) -> bool:
        return self.pull.is_fork

    @strawberry.field(description="The branch that it is to be merged into.")
    def base_branch(self) -> str:
        return self.pull.base_branch

    @strawberry.field(description="The branch that it comes from, which may be in a fork.")
    def head_branch(self) -> str:
        return self.pull.head_branch

    @strawberry.field(description="Its page on the forge.")
    def url(self) -> str:
        return self.pull.url

    @strawberry.field(description="Of its last push, comment or edit.")
    def updated_at(self) -> datetime:
        return self.pull.updated_at


@strawberry.type(description="A pull or merge request in a list. `pullRequest` pins its review.")
class PullRequestSummary(_Described):
    @strawberry.field(description="The id of its last commit. Null if it has none yet.")
    def head(self) -> str | None:
        return self.pull.head


@strawberry.type(description="A pull or merge request. Give its `base` and `head` to `review`.")
class PullRequest(_Described):
    project: strawberry.Private[str]

    @strawberry.field(
        description="The id of the commit at which it left its base branch: the merge base. "
        "Asking for it fetches the commits."
    )
    async def base(self, info: Info) -> str:
        return (await _ask(info, self.project, lambda pulls: pulls.pin(self.pull))).base

    @strawberry.field(description="The id of its last commit.")
    def head(self) -> str:
        return head_of(self.pull)


@strawberry.type(description="Which pull request a URL names.")
class PullRequestAddress:
    project: str = strawberry.field(description="The name of its project.")
    number: int = strawberry.field(description="Its number in that project.")


@strawberry.type
class PullQueries:
    @strawberry.field(description="A project's pull or merge requests, newest first.")
    async def pull_requests(
        self,
        info: Info,
        project: ProjectName,
        state: Annotated[
            PullRequestState | None,
            strawberry.argument(graphql_type=_State | None, description="Null means any."),
        ] = _State.OPEN,
        first: First = 30,
        after: Annotated[
            int | None, strawberry.argument(description="The last number of the previous page.")
        ] = None,
    ) -> list[PullRequestSummary]:
        wanted, size = PullRequestState(state.value) if state else None, check_size(first)
        page = await _ask(info, project, lambda pulls: pulls.page(wanted, size, after))
        return [PullRequestSummary(pull=pull) for pull in page]

    @strawberry.field(description="One pull or merge request as it is now, in any state.")
    async def pull_request(self, info: Info, project: ProjectName, number: Number) -> PullRequest:
        pull = await _ask(info, project, lambda pulls: pulls.get(number))
        return PullRequest(pull=pull, project=project)

    @strawberry.field(
        description="Whether a pull request now compares other commits than these. A base branch "
        "that merely moved on is no update. Cheap to poll: it may lag by a few seconds."
    )
    async def pull_request_updated(
        self,
        info: Info,
        project: ProjectName,
        number: Number,
        base: Annotated[str, strawberry.argument(description="Its `base`, as you have it.")],
        head: Annotated[str, strawberry.argument(description="Its `head`, as you have it.")],
    ) -> bool:
        return await _ask(info, project, lambda pulls: pulls.is_updated(number, Pin(base, head)))

    @strawberry.field(description="Which of your projects a pull request belongs to.")
    async def find_pull_request(
        self,
        info: Info,
        url: Annotated[str, strawberry.argument(description="The address of any of its pages.")],
    ) -> PullRequestAddress:
        project, number = await info.context.store.run(find_pull, info.context.caller, url)
        return PullRequestAddress(project=project, number=number)
