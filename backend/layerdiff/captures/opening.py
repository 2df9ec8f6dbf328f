"""What a page shows of a stored capture: its graph, its diagram and its code."""

import asyncio

import msgspec

from layerdiff.captures.catalogue import capture_file, find_capture
from layerdiff.graph.captures import Capture
from layerdiff.portal.answers import SourceFile
from layerdiff.portal.portal import Portal
from layerdiff.snapshots.listing import SUFFIXES
from layerdiff.snapshots.repository import WORKTREE, Repository
from layerdiff.source.parsing import decode_source
from layerdiff.source.runtime import room_to_work
from layerdiff.store.tables.captures import CaptureRow


async def open_capture(portal: Portal, row: CaptureRow) -> Capture:
    content = await portal.store.run(capture_file, row)
    return await asyncio.to_thread(lambda: msgspec.json.decode(content, type=Capture))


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

    def read(repository: Repository) -> bytes | None:
        content = repository.find_blob(path, blob)
        if content is None and repository.has_working_tree:
            working = repository.snapshot(WORKTREE)
            # The file may have been moved since.
            same = next((each for each in working.files if working.files[each] == blob), None)
            return None if same is None else working.read(same)
        return content

    content = await project.ask(read)
    return None if content is None else SourceFile(path, decode_source(path, content))
