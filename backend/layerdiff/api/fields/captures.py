"""Stored captures. Files go in and out by the routes of `api/transfers.py`."""

from datetime import UTC, datetime
from itertools import accumulate
from typing import Annotated

import msgspec
import strawberry

from layerdiff.api.context import Info
from layerdiff.api.fields.arguments import ProjectName, SourcePath
from layerdiff.api.mirror import BigInt, DiagramJSON, mirror
from layerdiff.api.paging import After, First, check_size
from layerdiff.captures import catalogue, opening
from layerdiff.errors import BadArgument
from layerdiff.graph.captures import MAX_CAPTURE_BYTES, Capture
from layerdiff.portal.answers import SourceFile
from layerdiff.portal.pages import capture_path
from layerdiff.snapshots.limits import MEGABYTE
from layerdiff.store.tables.captures import CaptureRow

CaptureId = Annotated[str, strawberry.argument(description="The id of a stored capture.")]


@strawberry.type(description="What ran. Every node has an `execution`, and no tensor's values.")
class CaptureGraph(mirror(Capture)):  # type: ignore[misc]
    @strawberry.field(
        graphql_type=DiagramJSON,
        description="The graph as tiles, identical repeats folded. "
        "Far cheaper to fetch than the typed lists.",
    )
    @staticmethod
    async def diagram(root: strawberry.Parent[opening.LazyCapture], info: Info) -> msgspec.Raw:
        return await opening.capture_diagram(info.context.portal, root.row)


@strawberry.type(description="One recorded forward call, kept for a project. It never changes.")
class StoredCapture:
    id: str = strawberry.field(description="`GET /captures/PROJECT/ID` gives its file.")
    url: str = strawberry.field(description="Its page.")
    digest: str = strawberry.field(description="Of its content. A project keeps each one once.")
    target: str = strawberry.field(description="The call that built the model, or its class.")
    model: str = strawberry.field(description="Its class, as a target, such as `model.py:GPT`.")
    inputs: str = strawberry.field(description="The arguments, each tensor as shape and dtype.")
    devices: list[str] = strawberry.field(description="Such as `cpu`, `cuda`, `meta` or `fake`.")
    training: bool = strawberry.field(description="Whether the model was in training mode.")
    failed: bool = strawberry.field(description="Whether the call raised.")
    parameters: int = strawberry.field(graphql_type=BigInt, description="Of the whole model.")
    flops: int = strawberry.field(graphql_type=BigInt, description="Of the whole call.")
    node_count: int = strawberry.field(description="How many cards and frames it has.")
    size: int = strawberry.field(description="Of its file, in bytes.")
    author: str = strawberry.field(description="The name of whoever first stored it.")
    created_at: datetime = strawberry.field(description="When it was first stored.")
    commit: str | None = strawberry.field(
        description="What the capture service ran. Null if it was only uploaded."
    )
    can_delete: bool = strawberry.field(description="Whether the caller may delete it.")
    row: strawberry.Private[CaptureRow]
    listed_bytes: strawberry.Private[int]
    """Of the files that come before it in the same list."""

    @strawberry.field(
        graphql_type=CaptureGraph,
        description=f"Its content. One list opens up to {MAX_CAPTURE_BYTES // MEGABYTE} MB.",
    )
    async def graph(self, info: Info) -> opening.LazyCapture:
        if self.listed_bytes + self.size > MAX_CAPTURE_BYTES:
            raise BadArgument(
                f"one list opens up to {MAX_CAPTURE_BYTES // MEGABYTE} MB of captures; "
                "ask for fewer with `first`"
            )
        content = await info.context.store.run(catalogue.capture_file, self.row)
        return opening.LazyCapture(self.row, content)


def stored_capture(
    info: Info, project: str, row: CaptureRow, listed_bytes: int = 0
) -> StoredCapture:
    return StoredCapture(
        id=row.id,
        url=info.context.link(capture_path(project, row.id)),
        digest=row.digest,
        target=row.target,
        model=row.model,
        inputs=row.inputs,
        devices=row.devices,
        training=row.training,
        failed=row.failed,
        parameters=row.parameters,
        flops=row.flops,
        node_count=row.node_count,
        size=row.size,
        author=row.author,
        created_at=row.created_at,
        commit=row.commit,
        can_delete=catalogue.may_delete(info.context.caller, project, row),
        row=row,
        listed_bytes=listed_bytes,
    )


@strawberry.type
class CaptureQueries:
    @strawberry.field(description="A project's captures, newest first.")
    async def captures(
        self,
        info: Info,
        project: ProjectName,
        model: Annotated[
            str | None, strawberry.argument(description="Only those with this `model` or `target`.")
        ] = None,
        search: Annotated[
            str,
            strawberry.argument(
                description="A part of the target, model, inputs or author; a device; "
                "`train` or `eval`; or at least the first four characters of the id or commit."
            ),
        ] = "",
        failed: Annotated[
            bool | None, strawberry.argument(description="Only those that raised, or that did not.")
        ] = None,
        training: Annotated[
            bool | None, strawberry.argument(description="Only those in this mode.")
        ] = None,
        commit: Annotated[
            str | None, strawberry.argument(description="Only those with this full commit id.")
        ] = None,
        digest: Annotated[
            str | None, strawberry.argument(description="Only the one with this digest.")
        ] = None,
        since: Annotated[
            datetime | None,
            strawberry.argument(description="Only those stored then or later. UTC by default."),
        ] = None,
        first: First = 50,
        after: After = None,
    ) -> list[StoredCapture]:
        rows = await info.context.store.run(
            catalogue.list_captures,
            project,
            model=model,
            search=search,
            failed=failed,
            training=training,
            commit=commit,
            digest=digest,
            since=since and _in_utc(since),
            first=check_size(first),
            after=after,
        )
        before = accumulate((row.size for row in rows), initial=0)
        return [stored_capture(info, project, row, next(before)) for row in rows]

    @strawberry.field(description="One of a project's captures.")
    async def capture(self, info: Info, project: ProjectName, id: CaptureId) -> StoredCapture:
        row = await info.context.store.run(catalogue.find_capture, project, id)
        return stored_capture(info, project, row)

    @strawberry.field(
        graphql_type=mirror(SourceFile) | None,
        description="One of a capture's `sources`, exactly as it ran. "
        "Null if neither the repository nor its working tree has those bytes.",
    )
    async def capture_source(
        self,
        info: Info,
        project: ProjectName,
        id: CaptureId,
        path: SourcePath,
    ) -> SourceFile | None:
        return await opening.captured_source(info.context.portal, project, id, path)


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except OverflowError:
        raise BadArgument("since is out of range") from None


@strawberry.type
class CaptureMutations:
    @strawberry.field(description="Delete a capture that you stored, or any one as an admin.")
    async def delete_capture(self, info: Info, project: ProjectName, id: CaptureId) -> bool:
        await info.context.store.run(catalogue.delete_capture, project, id, info.context.caller)
        return True
