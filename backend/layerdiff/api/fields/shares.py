"""Share links."""

from datetime import datetime
from typing import Annotated

import strawberry

from layerdiff.api.context import Info
from layerdiff.api.fields.arguments import Base, Head, ProjectName, Revision, Target
from layerdiff.api.paging import After, First, page
from layerdiff.shares import catalogue
from layerdiff.shares.catalogue import Terms
from layerdiff.shares.links import token_of
from layerdiff.store.tables.shares import ShareRow

Days = Annotated[int, strawberry.argument(description="Until it expires: from 1 to 365.")]
Title = Annotated[
    str | None, strawberry.argument(description="For the guest's page, and the list of links.")
]
View = Annotated[
    str,
    strawberry.argument(description="The Canvas's query string to open with, such as `change=2`."),
]


@strawberry.type(
    description="One review or graph, frozen with the sources that it shows. Its guest sends "
    "`Authorization: Share TOKEN`, and may ask `review`, `modelDiff`, `graph` and `source` for it."
)
class ShareLink:
    id: str = strawberry.field(description="Names it for revoking. It does not open it.")
    url: str = strawberry.field(description="Whoever has this can open it. It ends in the token.")
    project: str = strawberry.field(description="The name of its project.")
    title: str = strawberry.field(description="What it is called.")
    base: str | None = strawberry.field(description="The old side. Null if it shows a graph.")
    head: str = strawberry.field(description="The new side, or the graph's revision.")
    model: str | None = strawberry.field(description="The graph, or the model to open first.")
    call: str | None = strawberry.field(description="The call that was given for that model.")
    inputs: str | None = strawberry.field(description="What the graph's shapes are inferred for.")
    view: str = strawberry.field(description="The Canvas's query string to open with.")
    files: list[str] = strawberry.field(description="The only files that its guest can read.")
    author: str = strawberry.field(description="The name of whoever made it.")
    created_at: datetime = strawberry.field(description="When it was made.")
    expires_at: datetime = strawberry.field(description="When it stops opening.")
    revoked_at: datetime | None = strawberry.field(description="When it was revoked, if it was.")
    is_active: bool = strawberry.field(description="Whether it is neither revoked nor expired.")


def _link(info: Info, share: ShareRow) -> ShareLink:
    return ShareLink(
        id=share.id,
        url=info.context.link(f"/s/{token_of(info.context.portal.keys, share)}"),
        project=share.project.name,
        title=share.title,
        base=share.base,
        head=share.head,
        model=share.model,
        call=share.call,
        inputs=share.inputs,
        view=share.view,
        files=share.files,
        author=share.author,
        created_at=share.created_at,
        expires_at=share.expires_at,
        revoked_at=share.revoked_at,
        is_active=share.is_active,
    )


@strawberry.type
class ShareQueries:
    @strawberry.field(description="For a guest: the link that they came by.")
    async def shared(self, info: Info) -> ShareLink:
        assert info.context.caller.share is not None
        return _link(info, info.context.caller.share)

    @strawberry.field(description="A project's share links, newest first.")
    async def share_links(
        self,
        info: Info,
        project: ProjectName,
        active: Annotated[
            bool | None, strawberry.argument(description="Only those that open, or that do not.")
        ] = None,
        first: First = 50,
        after: After = None,
    ) -> list[ShareLink]:
        shares = await info.context.store.run(catalogue.links_of, project)
        wanted = (share for share in shares if active in (None, share.is_active))
        return [_link(info, each) for each in page(wanted, lambda each: each.id, first, after)]


@strawberry.type
class ShareMutations:
    @strawberry.field(description="Make a link to a review, as it is now.")
    async def share_review(
        self,
        info: Info,
        project: ProjectName,
        base: Base,
        head: Head,
        model: Annotated[
            str | None, strawberry.argument(description="The target to open first.")
        ] = None,
        call: Annotated[
            str | None, strawberry.argument(description="Builds that model, as in `modelDiff`.")
        ] = None,
        days: Days = 30,
        title: Title = None,
        view: View = "",
    ) -> ShareLink:
        portal, terms = info.context.portal, Terms(info.context.caller, days, title, view)
        share = await catalogue.share_review(portal, project, (base, head), model, call, terms)
        return _link(info, share)

    @strawberry.field(description="Make a link to one model at one revision.")
    async def share_graph(
        self,
        info: Info,
        project: ProjectName,
        model: Target,
        rev: Revision = "HEAD",
        inputs: Annotated[
            str | None, strawberry.argument(description="Include shapes, as in `graph`.")
        ] = None,
        days: Days = 30,
        title: Title = None,
        view: View = "",
    ) -> ShareLink:
        portal, terms = info.context.portal, Terms(info.context.caller, days, title, view)
        return _link(info, await catalogue.share_graph(portal, project, rev, model, inputs, terms))

    @strawberry.field(description="End a link at once, and delete what was stored for it.")
    async def revoke_share_link(
        self,
        info: Info,
        project: ProjectName,
        id: Annotated[str, strawberry.argument(description="The link's id.")],
    ) -> ShareLink:
        return _link(info, await info.context.store.run(catalogue.revoke, project, id))
