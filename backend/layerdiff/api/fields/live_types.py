"""A live graph, its arrangement and its history, as the schema shows them."""

import asyncio
from datetime import datetime
from typing import Annotated

import msgspec
import strawberry

from layerdiff.api.context import Info
from layerdiff.api.enums import mirror_enum
from layerdiff.api.mirror import BigInt, list_of, mirror
from layerdiff.api.paging import After, First, page
from layerdiff.graph.changes import Change
from layerdiff.graph.weights import Verdict
from layerdiff.live import drawings, history
from layerdiff.live.findings import KEPT_CHANGES, Finding
from layerdiff.portal.refusals import NotFound
from layerdiff.snapshots.history import Commit
from layerdiff.store.tables.live import EntryKind, LiveEntryRow, LiveGraphRow
from layerdiff.store.tables.projects import ProjectRow

_Kind = mirror_enum(EntryKind)
_Count = BigInt | None


@strawberry.type(description="How the team lays a live graph out. It names tiles by `tileIds`.")
class Arrangement:
    version: int = strawberry.field(description="0 until the first save, then one more for each.")
    saved_by: str | None = strawberry.field(description="Who saved it.")
    saved_at: datetime | None = strawberry.field(description="When.")
    open: str = strawberry.field(
        description="The open frames: percent-encoded ids, with commas. After `*`, all but those."
    )
    unfold: str = strawberry.field(description="The repeats that are unfolded, likewise.")
    move: str = strawberry.field(description="The dragged cards: `ID:X:Y`, with commas.")


@strawberry.type(description="A commit that concerned a followed model.")
class HistoryEntry:
    id: str = strawberry.field(description="Unique in the portal.")
    kind: EntryKind = strawberry.field(graphql_type=_Kind, description="What it says.")
    revision: int | None = strawberry.field(
        description="The one that it began. Null if it began none, or came before the following."
    )
    commit: Commit = strawberry.field(graphql_type=mirror(Commit), description="Its commit.")
    base: str = strawberry.field(description="The old side of its review: a commit, or `EMPTY`.")
    head: str = strawberry.field(description="The new side of its review.")
    summary: str = strawberry.field(description="What happened, in one line.")
    changes: list[Change] = strawberry.field(
        graphql_type=list_of(Change), description=f"The first {KEPT_CHANGES}, without their nodes."
    )
    change_count: int = strawberry.field(description="How many changes there are in all.")
    call: str | None = strawberry.field(description="The target whose parameters are counted.")
    is_call_given: bool = strawberry.field(
        description="Whether its review needs that `call`, as it would choose another."
    )
    parameters: int | None = strawberry.field(
        graphql_type=_Count, description="After the commit. Null unless it is proven."
    )
    parameters_before: int | None = strawberry.field(
        graphql_type=_Count, description="Before the commit. Null unless it is proven."
    )
    checkpoint: Verdict | None = strawberry.field(
        graphql_type=mirror_enum(Verdict) | None, description="What becomes of one from before."
    )


def _entry_of(row: LiveEntryRow) -> HistoryEntry:
    finding = msgspec.structs.asdict(msgspec.json.decode(row.finding, type=Finding))
    del finding["is_different"], finding["problem"]
    return HistoryEntry(id=row.id, revision=row.revision, head=row.head, **finding)


@strawberry.type(description="A model that is followed on a branch.")
class LiveGraph:
    id: str = strawberry.field(description="Its page is `/p/PROJECT/live/ID`.")
    model: str = strawberry.field(description="Its target.")
    branch: str = strawberry.field(description="By its name in `Project.refs`.")
    followed_by: str = strawberry.field(description="Who followed it.")
    created_at: datetime = strawberry.field(description="When.")
    revision: int = strawberry.field(description="From 1. It advances when the graph changes.")
    revised_at: datetime = strawberry.field(description="When the revision began.")
    commit: str = strawberry.field(description="The last one of the branch that could be drawn.")
    drawn_at: datetime = strawberry.field(description="When `drawing` was last replaced.")
    tip: str = strawberry.field(description="Where the branch was last seen.")
    problem: str | None = strawberry.field(description="Why the graph cannot follow the branch.")
    fetch_problem: str | None = strawberry.field(description="Why the project's last fetch failed.")
    call: str | None = strawberry.field(description="The target whose parameters are counted.")
    parameters: int | None = strawberry.field(
        graphql_type=_Count, description="At `commit`. Null unless it is proven."
    )
    arrangement: Arrangement = strawberry.field(description="The team's.")
    unread_commits: int = strawberry.field(description="Older ones that the history has to read.")
    is_history_cut: bool = strawberry.field(
        description="Whether some commits lie beyond the history's limit, and will not be read."
    )

    @strawberry.field(graphql_type=mirror(drawings.LiveDrawing), description="The graph itself.")
    async def drawing(self, info: Info) -> drawings.LiveDrawing:
        drawing = await info.context.store.run(drawings.read_drawing, self.id)
        if drawing is None:
            raise NotFound(f"{self.model} was unfollowed")
        return await asyncio.to_thread(drawings.opened, drawing)

    @strawberry.field(description="The entry that began this revision. Null for the first.")
    async def latest_change(self, info: Info) -> HistoryEntry | None:
        row = await info.context.store.run(history.entry_of_revision, self.id, self.revision)
        return _entry_of(row) if row else None

    @strawberry.field(description="The commits that concerned the model, newest first.")
    async def history(
        self,
        info: Info,
        kind: Annotated[
            EntryKind | None,
            strawberry.argument(graphql_type=_Kind | None, description="Only of this kind."),
        ] = None,
        first: First = 100,
        after: After = None,
    ) -> list[HistoryEntry]:
        rows = await info.context.store.run(history.entries_of, self.id)
        wanted = (row for row in rows if kind is None or row.kind == kind.value)
        return [_entry_of(row) for row in page(wanted, lambda row: row.id, first, after)]


def live_graph_of(project: ProjectRow, row: LiveGraphRow) -> LiveGraph:
    return LiveGraph(
        id=row.id,
        model=row.model,
        branch=row.branch,
        followed_by=row.followed_by,
        created_at=row.created_at,
        revision=row.revision,
        revised_at=row.revised_at,
        commit=row.commit,
        drawn_at=row.drawn_at,
        tip=row.tip,
        problem=row.problem,
        fetch_problem=project.problem,
        call=row.call,
        parameters=None if row.parameters is None else int(row.parameters),
        arrangement=Arrangement(
            version=row.arrangement_version,
            saved_by=row.arranged_by,
            saved_at=row.arranged_at,
            open=row.open,
            unfold=row.unfold,
            move=row.move,
        ),
        unread_commits=history.unread_commits(row),
        is_history_cut=row.is_history_cut,
    )
