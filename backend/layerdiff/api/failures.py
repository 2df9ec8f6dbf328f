"""How errors reach GraphQL clients: refusals with a code, anything else masked."""

import logging

import strawberry
from graphql import GraphQLError
from strawberry.types import ExecutionContext

from layerdiff.api.admission import RateLimited
from layerdiff.errors import Refusal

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
                error.message = "Layerdiff failed unexpectedly. The server's log has the details."
                error.extensions = {"code": "INTERNAL"}
            else:
                error.extensions = {"code": "BAD_QUERY"}
            # It may repeat an argument that is not valid Unicode.
            error.message = error.message.encode(errors="backslashreplace").decode()
            if isinstance(cause, RateLimited) and execution_context:
                if response := execution_context.context.response:
                    response.status_code = 429
                    response.set_header("Retry-After", str(cause.seconds))
