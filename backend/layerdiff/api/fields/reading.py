"""Questions about models, each a pure function of the sources that it names."""

from typing import Annotated

import strawberry

from layerdiff.api.context import Info
from layerdiff.api.fields.arguments import (
    CALL_DESCRIPTION,
    Base,
    Buffers,
    Call,
    Head,
    OptionalRevision,
    ProjectName,
    Revision,
    SourcePath,
    Target,
    buffer_texts,
)
from layerdiff.api.mirror import list_of, mirror
from layerdiff.graph.diagram import ModelDiff
from layerdiff.graph.nodes import Factory, ModelList
from layerdiff.portal.answers import DatedReview, DrawnGraph, SourceFile
from layerdiff.portal.computations import Scope
from layerdiff.portal.portal import Portal
from layerdiff.shares.guests import GuestReader


@strawberry.input(description="The call to use for one model of a review.")
class ModelCall:
    model: str = strawberry.field(description="Its target, as the review lists it.")
    call: str = strawberry.field(description=CALL_DESCRIPTION)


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


def _reader(info: Info) -> Portal | GuestReader:
    share = info.context.caller.share
    return GuestReader(info.context.store, share) if share else info.context.portal


@strawberry.type
class ReadingQueries:
    @strawberry.field(graphql_type=mirror(ModelList), description="The models of one revision.")
    async def models(
        self, info: Info, project: ProjectName, rev: OptionalRevision = None
    ) -> ModelList:
        return await info.context.portal.models(project, rev)

    @strawberry.field(
        graphql_type=list_of(Factory),
        description="The functions of one revision that build a model without arguments.",
    )
    async def factories(
        self, info: Info, project: ProjectName, rev: OptionalRevision = None
    ) -> list[Factory]:
        return await info.context.portal.factories(project, rev)

    @strawberry.field(graphql_type=mirror(DrawnGraph), description="One model at one revision.")
    async def graph(
        self,
        info: Info,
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
        return await _reader(info).graph(project, model, rev, inputs, buffer_texts(overlays))

    @strawberry.field(description="Configured targets that build a model, best first.")
    async def suggested_calls(
        self,
        info: Info,
        project: ProjectName,
        model: Target,
        rev: OptionalRevision = None,
        overlays: Buffers = None,
    ) -> list[str]:
        return await info.context.portal.suggested_calls(
            project, model, rev, buffer_texts(overlays)
        )

    @strawberry.field(description="A model as one Python module that needs only torch.")
    async def python_export(
        self,
        info: Info,
        project: ProjectName,
        model: Target,
        rev: OptionalRevision = None,
        overlays: Buffers = None,
    ) -> str:
        return await info.context.portal.python(project, model, rev, buffer_texts(overlays))

    @strawberry.field(
        graphql_type=mirror(DatedReview), description="Compare the models of two revisions."
    )
    async def review(
        self,
        info: Info,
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
        return await _reader(info).review(
            project, base, head, scope, buffer_texts(overlays), preview
        )

    @strawberry.field(description="A review as a pull-request comment, within GitHub's limit.")
    async def review_markdown(
        self,
        info: Info,
        project: ProjectName,
        base: Base = "HEAD",
        head: Head = "WORKTREE",
        models: Targets = None,
        others: Others = 50,
        overlays: Buffers = None,
        calls: Calls = None,
    ) -> str:
        scope = _scope(models, calls, others)
        return await info.context.portal.markdown(
            project, base, head, scope, buffer_texts(overlays)
        )

    @strawberry.field(
        graphql_type=mirror(ModelDiff), description="Compare one model, and draw both sides."
    )
    async def model_diff(
        self,
        info: Info,
        project: ProjectName,
        base: Base,
        head: Head,
        model: Target,
        overlays: Buffers = None,
        call: Call = None,
    ) -> ModelDiff:
        return await _reader(info).model_diff(
            project, base, head, model, call, buffer_texts(overlays)
        )

    @strawberry.field(
        graphql_type=mirror(SourceFile) | None,
        description="A Python or configuration file. Null if the revision does not have it.",
    )
    async def source(
        self,
        info: Info,
        project: ProjectName,
        rev: Revision,
        path: SourcePath,
        overlays: Buffers = None,
    ) -> SourceFile | None:
        return await _reader(info).source(project, rev, path, buffer_texts(overlays))
