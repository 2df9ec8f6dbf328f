"""Records that only the portal publishes."""

from layerdiff.graph.changes import Review
from layerdiff.graph.diagram import Diagram
from layerdiff.graph.nodes import Graph
from layerdiff.graph.records import Record
from layerdiff.snapshots.history import Commit


class DrawnGraph(Graph, frozen=True, kw_only=True):
    """One revision of one model."""

    revision: str
    """What was drawn: a full commit id, or a word such as `WORKTREE`."""
    digest: str
    """Of its sources, overlays included. The revision `REVISION@DIGEST` names exactly those."""
    diagram: Diagram
    """The graph as tiles, identical repeats folded. Far cheaper to fetch than the typed lists."""


class DatedReview(Review, frozen=True, kw_only=True):
    """What differs between the models of two revisions."""

    base_digest: str
    """Of the old side's sources. The revision `BASE@DIGEST` names exactly those."""
    head_digest: str
    """Of the new side's sources, overlays included. `HEAD@DIGEST` names exactly those."""
    base_commit: Commit | None
    """The commit on the old side. Null if that side is not a commit."""
    head_commit: Commit | None
    """The commit on the new side. Null if that side is not a commit, such as the working tree."""
    provisional: bool = False
    """Whether this is a preview, and the same query without `preview` may say more."""


class SourceFile(Record, frozen=True):
    """A file at one revision."""

    path: str
    """Relative to the project, with forward slashes."""
    text: str
    """Decoded, with `\\n` for every line ending. The columns of a span count its characters."""
