"""A live graph's last good drawing, in the store."""

from contextlib import suppress
from importlib.metadata import version

import msgspec
from sqlalchemy import select
from sqlalchemy.orm import Session

from layerdiff.errors import UnreadableFile
from layerdiff.graph.records import Record, files_named
from layerdiff.live.subjects import Drawing, Redrawn
from layerdiff.portal.answers import DrawnGraph, SourceFile
from layerdiff.source.parsing import decode_source
from layerdiff.store.columns import now
from layerdiff.store.tables.live import LiveDrawingRow, LiveGraphRow

ENGINE = version("layerdiff")


class LiveDrawing(Record, frozen=True):
    """A live graph at its last good commit. It is read from the store, and needs no repository."""

    graph: DrawnGraph
    """As `Query.graph` gives it for that commit."""
    tile_ids: dict[str, str]
    """By the id of each node, the id that its tile keeps from revision to revision."""
    sources: list[SourceFile]
    """The files that the graph points into."""


def read_drawing(session: Session, live_id: str) -> Drawing | None:
    row = LiveDrawingRow
    columns = select(LiveGraphRow.commit, row.graph, row.tile_ids, row.sources).join(row)
    found = session.execute(columns.where(LiveGraphRow.id == live_id)).first()
    return Drawing(*found) if found else None


def write_drawing(session: Session, live_id: str, drawing: Drawing) -> None:
    _, graph, tile_ids, sources = drawing
    row = LiveDrawingRow(live_graph_id=live_id, graph=graph, tile_ids=tile_ids, sources=sources)
    session.merge(row)


def drawn_columns(redrawn: Redrawn, first_call: str | None = None) -> dict[str, object]:
    """What a `LiveGraphRow` says of its drawing."""
    return {
        "commit": redrawn.finding.commit.id,
        "engine": ENGINE,
        "drawn_at": now(),
        "call": redrawn.call,
        "first_call": first_call or redrawn.call,
        "parameters": None if redrawn.parameters is None else str(redrawn.parameters),
    }


def opened(drawing: Drawing) -> LiveDrawing:
    graph = msgspec.json.decode(drawing.graph, type=DrawnGraph)
    contents = msgspec.msgpack.decode(drawing.sources, type=dict[str, bytes])
    sources = []
    for path in sorted(files_named(graph) & contents.keys()):
        with suppress(UnreadableFile):  # The graph has a note on it.
            sources.append(SourceFile(path, decode_source(path, contents[path])))
    return LiveDrawing(graph, msgspec.json.decode(drawing.tile_ids, type=dict[str, str]), sources)
