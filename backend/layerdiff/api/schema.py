"""The GraphQL schema."""

from typing import Annotated

import strawberry
from strawberry.schema.config import StrawberryConfig

from layerdiff.api.answers import DatedReview, DrawnGraph, SourceFile
from layerdiff.api.failures import ReportFailures, Schema
from layerdiff.api.jobs import Scope
from layerdiff.api.mirror import SCALARS, list_of, mirror
from layerdiff.api.overlays import Overlays
from layerdiff.api.portal import Portal
from layerdiff.api.projects import Project as Source
from layerdiff.graph.diagram import ModelDiff
from layerdiff.graph.nodes import Factory, ModelList
from layerdiff.snapshots.history import Commit, Ref

_REVISION = (
    "Anything that git reads as a commit, or `WORKTREE`, `INDEX`, `EMPTY`, `MERGE_BASE:branch` "
    "or `MERGE_BASE:branch..other`. "
    "With `@DIGEST` after it, the files that an earlier answer with that digest was about."
)

ProjectName = Annotated[str, strawberry.argument(description="The name of a project.")]
Target = Annotated[str, strawberry.argument(description="A target, such as `model.py:GPT`.")]
Revision = Annotated[str, strawberry.argument(description=_REVISION)]
Base = Annotated[str, strawberry.argument(description=f"The old side. {_REVISION}")]
Head = Annotated[str, strawberry.argument(description=f"The new side. {_REVISION}")]
OptionalRevision = Annotated[
    str | None,
    strawberry.argument(description=f"{_REVISION} Null means the project's `defaultRevision`."),
]


@strawberry.input(description="An unsaved buffer. It is never written.")
class Overlay:
    path: str = strawberry.field(description="Relative to the project. The file may be new.")
    text: str = strawberry.field(description="The whole file, whatever encoding it declares.")


Buffers = Annotated[
    list[Overlay] | None,
    strawberry.argument(description="Texts to read in place of the files of `head` or `rev`."),
]


_CALL = "The call that builds it for its weights, without the file, such as `GPT(Config(depth=2))`."


@strawberry.input(description="The call to use for one model of a review.")
class ModelCall:
    model: str = strawberry.field(description="Its target, as the review lists it.")
    call: str = strawberry.field(description=_CALL)


Calls = Annotated[
    list[ModelCall] | None, strawberry.argument(description="Calls in place of the chosen ones.")
]
Targets = Annotated[
    list[str] | None, strawberry.argument(description="Compare only these targets.")
]
Others = Annotated[
    int,
    strawberry.argument(
        description="How many models to compare besides the edited classes. "
        "The rest are `AFFECTED`."
    ),
]


def _scope(models: list[str] | None, calls: list[ModelCall] | None, others: int) -> Scope:
    return Scope(
        tuple(models or ()), tuple((each.model, each.call) for each in calls or ()), others
    )


def _pairs(overlays: list[Overlay] | None) -> Overlays:
    return [(overlay.path, overlay.text) for overlay in overlays or ()]


def _portal(info: strawberry.Info) -> Portal:
    portal: Portal = info.context["request"].app.state.portal
    return portal


@strawberry.type(description="A git repository that the portal serves.")
class Project:
    source: strawberry.Private[Source]

    @strawberry.field(description="Unique in the portal, and taken from the repository's folder.")
    def name(self) -> str:
        return self.source.name

    @strawberry.field(description="False for a bare repository.")
    def has_working_tree(self) -> bool:
        return self.source.has_working_tree

    @strawberry.field(description="Whether a Python file on disk differs from HEAD.")
    async def has_uncommitted_changes(self) -> bool:
        return await self.source.ask(lambda repository: repository.has_uncommitted_changes())

    @strawberry.field(description="`WORKTREE` if there is a working tree, else `HEAD`.")
    def default_revision(self) -> str:
        return self.source.default_revision

    @strawberry.field(
        description="The branch that others are merged into, by its name in `refs`. "
        "Null if there is no branch."
    )
    async def default_branch(self) -> str | None:
        return await self.source.ask(lambda repository: repository.default_branch())

    @strawberry.field(
        graphql_type=list_of(Ref),
        description="Branches, tags, remote branches and pull requests, each newest first.",
    )
    async def refs(self) -> list[Ref]:
        return await self.source.ask(lambda repository: repository.refs())

    @strawberry.field(graphql_type=list_of(Commit), description="History, newest first.")
    async def commits(
        self,
        rev: Annotated[str, strawberry.argument(description="Where history starts.")] = "HEAD",
        first: Annotated[int, strawberry.argument(description="How many, at most 1,000.")] = 50,
        after: Annotated[
            str | None, strawberry.argument(description="The last id of the previous page.")
        ] = None,
    ) -> list[Commit]:
        return await self.source.commits(rev, first, after)

    @strawberry.field(
        graphql_type=mirror(Commit) | None,
        description="The commit that a revision names. Null if it names none.",
    )
    async def commit(self, rev: Revision) -> Commit | None:
        return await self.source.ask(lambda repository: repository.find_commit(rev))

    @strawberry.field(
        description="Of a revision's sources as they are now. A review with another is stale."
    )
    async def digest(self, info: strawberry.Info, rev: Revision) -> str:
        return (await _portal(info).readings.peek(self.source, rev)).digest


@strawberry.type(description="Everything is read from source. No model is imported or run.")
class Query:
    @strawberry.field(description="Every project.")
    def projects(self, info: strawberry.Info) -> list[Project]:
        return [Project(source=source) for source in _portal(info).projects]

    @strawberry.field(description="One project.")
    def project(self, info: strawberry.Info, name: ProjectName) -> Project:
        return Project(source=_portal(info).project(name))

    @strawberry.field(graphql_type=mirror(ModelList), description="The models of one revision.")
    async def models(
        self, info: strawberry.Info, project: ProjectName, rev: OptionalRevision = None
    ) -> ModelList:
        return await _portal(info).models(project, rev)

    @strawberry.field(
        graphql_type=list_of(Factory),
        description="The functions of one revision that build a model without arguments.",
    )
    async def factories(
        self, info: strawberry.Info, project: ProjectName, rev: OptionalRevision = None
    ) -> list[Factory]:
        return await _portal(info).factories(project, rev)

    @strawberry.field(graphql_type=mirror(DrawnGraph), description="One model at one revision.")
    async def graph(
        self,
        info: strawberry.Info,
        project: ProjectName,
        model: Target,
        rev: OptionalRevision = None,
        overlays: Buffers = None,
        inputs: Annotated[
            str | None,
            strawberry.argument(
                description="Infer shapes for these arguments of `forward`, such as "
                "`1x3x224x224`. The server needs torch for it."
            ),
        ] = None,
    ) -> DrawnGraph:
        return await _portal(info).graph(project, model, rev, inputs, _pairs(overlays))

    @strawberry.field(description="Configured targets that build a model, best first.")
    async def suggested_calls(
        self,
        info: strawberry.Info,
        project: ProjectName,
        model: Target,
        rev: OptionalRevision = None,
        overlays: Buffers = None,
    ) -> list[str]:
        return await _portal(info).suggested_calls(project, model, rev, _pairs(overlays))

    @strawberry.field(description="A model as one Python module that needs only torch.")
    async def python_export(
        self,
        info: strawberry.Info,
        project: ProjectName,
        model: Target,
        rev: OptionalRevision = None,
        overlays: Buffers = None,
    ) -> str:
        return await _portal(info).python(project, model, rev, _pairs(overlays))

    @strawberry.field(
        graphql_type=mirror(DatedReview), description="Compare the models of two revisions."
    )
    async def review(
        self,
        info: strawberry.Info,
        project: ProjectName,
        base: Base = "HEAD",
        head: Head = "WORKTREE",
        models: Targets = None,
        others: Others = 50,
        overlays: Buffers = None,
        calls: Calls = None,
        preview: Annotated[
            bool,
            strawberry.argument(
                description="Answer sooner: compare the edited classes, and others only until "
                "one has something to show. `provisional` tells whether anything was left."
            ),
        ] = False,
    ) -> DatedReview:
        scope = _scope(models, calls, others)
        return await _portal(info).review(project, base, head, scope, _pairs(overlays), preview)

    @strawberry.field(description="A review as a pull-request comment, within GitHub's limit.")
    async def review_markdown(
        self,
        info: strawberry.Info,
        project: ProjectName,
        base: Base = "HEAD",
        head: Head = "WORKTREE",
        models: Targets = None,
        others: Others = 50,
        overlays: Buffers = None,
        calls: Calls = None,
    ) -> str:
        scope = _scope(models, calls, others)
        return await _portal(info).markdown(project, base, head, scope, _pairs(overlays))

    @strawberry.field(
        graphql_type=mirror(ModelDiff), description="Compare one model, and draw both sides."
    )
    async def model_diff(
        self,
        info: strawberry.Info,
        project: ProjectName,
        base: Base,
        head: Head,
        model: Target,
        overlays: Buffers = None,
        call: Annotated[
            str | None, strawberry.argument(description=f"{_CALL} Null lets Layerdiff choose.")
        ] = None,
    ) -> ModelDiff:
        return await _portal(info).model_diff(project, base, head, model, call, _pairs(overlays))

    @strawberry.field(
        graphql_type=mirror(SourceFile) | None,
        description="A Python or configuration file. Null if the revision does not have it.",
    )
    async def source(
        self,
        info: strawberry.Info,
        project: ProjectName,
        rev: Revision,
        path: Annotated[str, strawberry.argument(description="Relative to the project.")],
        overlays: Buffers = None,
    ) -> SourceFile | None:
        return await _portal(info).source(project, rev, path, _pairs(overlays))


schema = Schema(Query, config=StrawberryConfig(scalar_map=SCALARS), extensions=[ReportFailures])
