"""Reviews on stored captures, and the comparison of two. A share link opens none of them."""

from typing import Annotated

import msgspec
import strawberry

from layerdiff.api.context import Info
from layerdiff.api.enums import mirror_enum
from layerdiff.api.fields.arguments import (
    Base,
    Buffers,
    Call,
    Head,
    ProjectName,
    Target,
    buffer_texts,
)
from layerdiff.api.fields.captures import CaptureId, StoredCapture, stored_capture
from layerdiff.api.mirror import CaptureComparisonJSON, DiagramJSON, mirror
from layerdiff.api.paging import First, check_size
from layerdiff.captures import reviewing
from layerdiff.graph.differences import CaptureComparison
from layerdiff.graph.placements import PlacedReview, ReviewSide


@strawberry.type(description="A capture whose every source file one side of a review has.")
class MatchingCapture:
    capture: StoredCapture = strawberry.field(description="Its id is for `captureOverlay`.")
    side: ReviewSide = strawberry.field(
        graphql_type=mirror_enum(ReviewSide), description="The side that it was made from."
    )
    is_of_model: bool = strawberry.field(
        description="False if it is of another model that loaded this one's file, and may hold it."
    )


@strawberry.type(description="Two captures, compared call by call.")
class ComparedCaptures(mirror(CaptureComparison)):  # type: ignore[misc]
    diagram: msgspec.Raw = strawberry.field(
        graphql_type=DiagramJSON,
        description="Both in one picture. Its `changeTiles` follow `differences` and their calls.",
    )

    @strawberry.field(
        graphql_type=CaptureComparisonJSON, description="All but the diagram, as one value."
    )
    @staticmethod
    def document(root: strawberry.Parent[reviewing.DrawnComparison]) -> CaptureComparison:
        fields = CaptureComparison.__struct_fields__
        return CaptureComparison(**{name: getattr(root, name) for name in fields})


@strawberry.type
class CaptureReviewQueries:
    @strawberry.field(
        description="The captures that a model's changes can be laid on: its own, newest first, "
        f"then those of other models among the project's last {reviewing.RECENT_CAPTURES}."
    )
    async def matching_captures(
        self,
        info: Info,
        project: ProjectName,
        base: Base,
        head: Head,
        model: Target,
        overlays: Buffers = None,
        first: First = 50,
    ) -> list[MatchingCapture]:
        reviewed = reviewing.Reviewed(project, base, head, buffer_texts(overlays), model)
        matches = await reviewing.matching_captures(info.context.portal, reviewed)
        found, listed_bytes = [], 0
        for row, side, is_of_model in matches[: check_size(first)]:
            capture = stored_capture(info, project, row, listed_bytes)
            found.append(MatchingCapture(capture=capture, side=side, is_of_model=is_of_model))
            listed_bytes += row.size
        return found

    @strawberry.field(
        graphql_type=mirror(PlacedReview),
        description="Where the changes that `modelDiff` gives lie on a capture.",
    )
    async def capture_overlay(
        self,
        info: Info,
        project: ProjectName,
        base: Base,
        head: Head,
        model: Target,
        capture: CaptureId,
        overlays: Buffers = None,
        call: Call = None,
    ) -> PlacedReview:
        reviewed = reviewing.Reviewed(project, base, head, buffer_texts(overlays), model)
        return await reviewing.placed_review(info.context.portal, reviewed, call, capture)

    @strawberry.field(
        graphql_type=ComparedCaptures,
        description="Compare the calls, shapes and dtypes of two of a project's captures.",
    )
    async def compare_captures(
        self,
        info: Info,
        project: ProjectName,
        before: Annotated[str, strawberry.argument(description="The id of the first.")],
        after: Annotated[str, strawberry.argument(description="The id of the second.")],
    ) -> reviewing.DrawnComparison:
        return await reviewing.compared_captures(info.context.portal, project, before, after)
