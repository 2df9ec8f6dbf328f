"""What a page shows of a stored capture: its graph, its diagram and its code."""

import re
from functools import cached_property

import msgspec

from layerdiff.captures.catalogue import capture_file, find_capture
from layerdiff.graph.captures import Capture
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Edge, Kind, Node
from layerdiff.portal.answers import SourceFile
from layerdiff.portal.portal import Portal
from layerdiff.snapshots.listing import SUFFIXES
from layerdiff.snapshots.memory import blob_id
from layerdiff.snapshots.repository import WORKTREE, Repository
from layerdiff.source.parsing import decode_source
from layerdiff.source.runtime import room_to_work
from layerdiff.store.tables.captures import CaptureRow


class _Heading(Capture, frozen=True, kw_only=True):
    nodes: msgspec.Raw  # type: ignore[assignment]
    edges: msgspec.Raw  # type: ignore[assignment]


class _Outline(msgspec.Struct, gc=False):
    """What filters read of a node."""

    id: str
    parent: str | None
    path: str | None
    kind: Kind
    family: Family


class LazyCapture:
    """Reads as a `Capture` with its nodes in outline: decoding them all holds up every thread."""

    def __init__(self, row: CaptureRow, content: bytes) -> None:
        self.row = row
        self._heading = msgspec.json.decode(content, type=_Heading)

    def __getattr__(self, name: str) -> object:
        return getattr(self._heading, name)

    @cached_property
    def nodes(self) -> list[_Outline]:
        return msgspec.json.decode(self._heading.nodes, type=list[_Outline])

    def whole_nodes(self, identities: set[str]) -> list[Node]:
        encoded = msgspec.json.decode(self._heading.nodes, type=list[msgspec.Raw])
        return [
            msgspec.json.decode(each, type=Node)
            for outline, each in zip(self.nodes, encoded, strict=True)
            if outline.id in identities
        ]

    @cached_property
    def edges(self) -> list[Edge]:
        return msgspec.json.decode(self._heading.edges, type=list[Edge])


async def capture_diagram(portal: Portal, row: CaptureRow) -> msgspec.Raw:
    """It stays encoded, as it is several times the size of the file."""

    async def compute() -> bytes:
        return await portal.pool.run(_draw, await portal.store.run(capture_file, row))

    return msgspec.Raw(await portal.remember((_draw, row.id), compute))


@room_to_work()
def _draw(content: bytes) -> bytes:
    from layerdiff.review import draw  # The server itself never loads the engine.

    return msgspec.json.encode(draw(msgspec.json.decode(content, type=Capture)))


async def captured_source(portal: Portal, name: str, identity: str, path: str) -> SourceFile | None:
    """The text that ran, found by its blob id. None if the project does not have those bytes."""
    blob = (await portal.store.run(find_capture, name, identity)).sources.get(path)
    if not blob or not path.endswith(SUFFIXES):
        return None
    project = await portal.project(name)
    content = await project.ask(lambda repository: _content(repository, path, blob))
    return None if content is None else SourceFile(path, decode_source(path, content))


def _content(repository: Repository, path: str, blob: str) -> bytes | None:
    if (content := repository.find_blob(path, blob)) is not None:
        return content
    if repository.has_working_tree:
        working = repository.snapshot(WORKTREE)
        # The file may have been moved since.
        if same := next((each for each in working.files if working.files[each] == blob), None):
            return working.read(same)
    # With `core.autocrlf`, what ran has line endings that no commit has.
    checked_out = (re.sub(rb"\r?\n", b"\r\n", each) for each in repository.recent_versions(path))
    return next((each for each in checked_out if blob_id(each) == blob), None)
