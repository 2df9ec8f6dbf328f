"""How errors reach GraphQL clients: refusals with a code, anything else masked."""

import strawberry
from graphql import GraphQLError
from strawberry.types import ExecutionContext

from layerdiff.api.admission import RateLimited
from layerdiff.errors import Refusal


def _is_fault(error: GraphQLError) -> bool:
    """Whether this is our bug. An error in the query itself has no path: it ran no resolver."""
    return error.path is not None and not isinstance(error.original_error, Refusal)


class Schema(strawberry.Schema):
    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        """Log only faults: a mistyped revision deserves no traceback."""
        super().process_errors([error for error in errors if _is_fault(error)], execution_context)
        for error in errors:
            cause = error.original_error
            if isinstance(cause, Refusal):
                error.extensions = {"code": cause.code}
            elif _is_fault(error):
                error.message = "Layerdiff failed unexpectedly. The server's log has the details."
                error.extensions = {"code": "INTERNAL"}
            else:
                error.extensions = {"code": "BAD_QUERY"}
            if isinstance(cause, RateLimited) and execution_context:
                if response := execution_context.context.response:
                    response.status_code = 429
                    response.set_header("Retry-After", str(cause.seconds))
