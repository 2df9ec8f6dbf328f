"""Uploads and downloads capture files, which are too large to travel inside GraphQL."""

import re
from typing import Any

from litestar import MediaType, Request, Response, Router, get, post
from litestar.datastructures import State
from litestar.exceptions import PermissionDeniedException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge

from layerdiff.api.admission import RateLimited
from layerdiff.api.context import portal_of, public_origin
from layerdiff.capture.files import CaptureTooLarge
from layerdiff.captures.catalogue import ProjectFull, capture_file, find_capture, save_capture
from layerdiff.captures.entries import prepare_entry
from layerdiff.captures.pushing import Pushed
from layerdiff.errors import Refusal
from layerdiff.graph.captures import MAX_CAPTURE_BYTES
from layerdiff.portal import refusals
from layerdiff.portal.pages import capture_path
from layerdiff.portal.registry import find_project
from layerdiff.store.database import StoreUnavailable
from layerdiff.store.tables.captures import CaptureRow

_STATUSES: dict[type[Refusal], int] = {
    refusals.Unauthenticated: 401,
    refusals.Forbidden: 403,
    refusals.UnknownProject: 404,
    refusals.NotFound: 404,
    ProjectFull: 409,
    CaptureTooLarge: 413,
    RateLimited: 429,
    StoreUnavailable: 503,
    refusals.DeadlineExceeded: 503,
    refusals.WorkerCrashed: 503,
}


@post("/{project:str}", request_max_body_size=MAX_CAPTURE_BYTES)
async def _upload(request: Request[Any, Any, State]) -> Response[Pushed]:
    """The body is the file, whatever its content type claims: curl's default is a form's."""
    portal, project = portal_of(request), request.path_params["project"]
    await portal.store.run(find_project, project)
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
    headers = {
        "Content-Disposition": f'attachment; filename="{_file_name(row)}"',
        "Cache-Control": "private, no-store",
    }
    return Response(await store.run(capture_file, row), media_type=MediaType.JSON, headers=headers)


def _file_name(row: CaptureRow) -> str:
    """The model's name is anyone's text, and this goes into a header and onto a disk."""
    words = re.findall(r"[A-Za-z0-9_]+", row.model.rpartition(":")[2])
    return f"{'-'.join(words)[:60] or 'model'}-{row.digest[:8]}.capture.json"


def _refuse(_: Request[Any, Any, State], error: Exception) -> Response[dict[str, str]]:
    """With the code and the message that GraphQL would give."""
    if isinstance(error, PermissionDeniedException):
        cause = error.__cause__
        error = cause if isinstance(cause, Refusal) else refusals.Forbidden(error.detail)
    assert isinstance(error, Refusal)
    status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 400)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if isinstance(error, RateLimited):
        headers["Retry-After"] = str(error.seconds)
    body = {"code": error.code, "message": str(error)}
    return Response(body, status_code=status, headers=headers)


routes = Router(
    "/captures",
    route_handlers=[_upload, _download],
    exception_handlers={Refusal: _refuse, PermissionDeniedException: _refuse},
)
