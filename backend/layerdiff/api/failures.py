"""How errors reach GraphQL clients: refusals with a code, anything else masked."""

import logging

import strawberry
from graphql import GraphQLError
from strawberry.types import ExecutionContext

from layerdiff.api.context import Context
from layerdiff.api.statuses import status_of
from layerdiff.errors import Refusal
from layerdiff.operations import metrics
from layerdiff.operations.context import current_id
from layerdiff.operations.faults import Fault
from layerdiff.operations.requests import note
from layerdiff.portal.refusals import TryLater

_log = logging.getLogger(__name__)


def _is_fault(error: GraphQLError) -> bool:
    """Whether this is our bug. An error in the query itself has no path: it ran no resolver."""
    cause = error.original_error
    is_about_the_query = cause is None or isinstance(cause, GraphQLError) or error.nodes
    return error.path is not None or not is_about_the_query


class Schema(strawberry.Schema):
    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        for error in errors:
            cause = error.original_error
            if isinstance(cause, Refusal):
                error.extensions = {"code": cause.code}
            elif _is_fault(error):
                # Not the error itself, which quotes the query, and so a password or a token.
                _log.error("%s failed", error.path or "an operation", exc_info=cause or error)
                error.message = str(Fault.masked())
                error.extensions = {"code": Fault.code, "requestId": current_id()}
            else:
                error.extensions = {"code": "BAD_QUERY"}
            # It may repeat an argument that is not valid Unicode.
            error.message = error.message.encode(errors="backslashreplace").decode()
            if isinstance(cause, TryLater):
                error.extensions["retryAfter"] = cause.seconds
            metrics.GRAPHQL_ERRORS.labels(error.extensions["code"]).inc()
            if execution_context:
                _tell_transport(execution_context.context, error.extensions["code"], cause)


def _tell_transport(context: Context, code: str, cause: Exception | None) -> None:
    note(context.connection.scope, error=code)
    if isinstance(cause, TryLater) and context.response:
        context.response.status_code = status_of(cause)
        context.response.set_header("Retry-After", str(cause.seconds))
