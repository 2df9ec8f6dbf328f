"""How a refusal is told by a route other than GraphQL."""

from typing import Any

from litestar import Request, Response
from litestar.datastructures import State
from litestar.exceptions import PermissionDeniedException
from litestar.types import ExceptionHandlersMap

from layerdiff.api.throttle import RateLimited
from layerdiff.capture.files import CaptureTooLarge
from layerdiff.captures.catalogue import ProjectFull
from layerdiff.errors import Refusal
from layerdiff.portal import refusals
from layerdiff.store.database import StoreUnavailable

_STATUSES: dict[type[Refusal], int] = {
    refusals.Unauthenticated: 401,
    refusals.Forbidden: 403,
    refusals.UnknownProject: 404,
    refusals.NotFound: 404,
    ProjectFull: 409,
    CaptureTooLarge: 413,
    RateLimited: 429,
    StoreUnavailable: 503,
    refusals.ServerBusy: 503,
    refusals.DeadlineExceeded: 503,
    refusals.WorkerCrashed: 503,
}


def status_of(refusal: Refusal) -> int:
    return next((code for kind, code in _STATUSES.items() if isinstance(refusal, kind)), 400)


def _refuse(_: Request[Any, Any, State], error: Exception) -> Response[dict[str, str]]:
    """With the code and the message that GraphQL would give."""
    if isinstance(error, PermissionDeniedException):
        cause = error.__cause__
        error = cause if isinstance(cause, Refusal) else refusals.Forbidden(error.detail)
    assert isinstance(error, Refusal)
    status = status_of(error)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if isinstance(error, refusals.TryLater):
        headers["Retry-After"] = str(error.seconds)
    body = {"code": error.code, "message": str(error)}
    return Response(body, status_code=status, headers=headers)


REFUSALS: ExceptionHandlersMap = {Refusal: _refuse, PermissionDeniedException: _refuse}
