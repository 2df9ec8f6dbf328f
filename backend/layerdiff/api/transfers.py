"""Uploads and downloads capture files, which are too large to travel inside GraphQL."""

import re
from typing import Any

from litestar import MediaType, Request, Response, Router, get, post
from litestar.datastructures import State
from litestar.exceptions.http_exceptions import RequestEntityTooLarge

from layerdiff.api.compression import allow_compression
from layerdiff.api.context import portal_of, public_origin
from layerdiff.api.statuses import REFUSALS
from layerdiff.capture.files import CaptureTooLarge
from layerdiff.captures.catalogue import capture_file, find_capture, save_capture
from layerdiff.captures.entries import prepare_entry
from layerdiff.captures.pushing import Pushed
from layerdiff.graph.captures import MAX_CAPTURE_BYTES
from layerdiff.portal.pages import capture_path
from layerdiff.portal.registry import find_project
from layerdiff.store.tables.captures import CaptureRow


@post("/{project:str}", request_max_body_size=MAX_CAPTURE_BYTES)
async def _upload(request: Request[Any, Any, State]) -> Response[Pushed]:
    """The body is the file, whatever its content type claims: curl's default is a form's."""
    portal, project = portal_of(request), request.path_params["project"]
    await portal.store.run(find_project, project)
    portal.pool.require_room()  # Before the body takes memory.
    try:
        file = await request.body()
    except RequestEntityTooLarge:
        raise CaptureTooLarge from None
    entry = await portal.pool.run(prepare_entry, file)
    author = request.state.caller
    row, is_new = await portal.store.run(save_capture, portal.settings, project, entry, author)
    url = public_origin(request) + capture_path(project, row.id)
    answer = Pushed(row.id, row.digest, url, already_stored=not is_new)
    return Response(answer, status_code=201 if is_new else 200)


@get("/{project:str}/{capture:str}")
async def _download(request: Request[Any, Any, State]) -> Response[bytes]:
    store, named = portal_of(request).store, request.path_params
    row = await store.run(find_capture, named["project"], named["capture"])
    allow_compression(request.scope)
    headers = {
        "Content-Disposition": f'attachment; filename="{_file_name(row)}"',
        "Cache-Control": "private, no-store",
    }
    return Response(await store.run(capture_file, row), media_type=MediaType.JSON, headers=headers)


def _file_name(row: CaptureRow) -> str:
    """The model's name is anyone's text, and this goes into a header and onto a disk."""
    words = re.findall(r"[A-Za-z0-9_]+", row.model.rpartition(":")[2])
    return f"{'-'.join(words)[:60] or 'model'}-{row.digest[:8]}.capture.json"


routes = Router("/captures", route_handlers=[_upload, _download], exception_handlers=REFUSALS)
