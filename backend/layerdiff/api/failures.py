"""How errors reach GraphQL clients: refusals with a code, anything else masked."""

from collections.abc import Iterator

import strawberry
from graphql import GraphQLError
from strawberry.extensions import SchemaExtension
from strawberry.types import ExecutionContext

from layerdiff.errors import Refusal


class UnknownProject(Refusal):
    code = "UNKNOWN_PROJECT"


class BadArgument(Refusal):
    code = "BAD_ARGUMENT"


class BadOverlay(Refusal):
    code = "BAD_OVERLAY"


class StaleSnapshot(Refusal):
    code = "STALE_SNAPSHOT"


class DeadlineExceeded(Refusal):
    code = "DEADLINE_EXCEEDED"


class WorkerCrashed(Refusal):
    code = "WORKER_CRASHED"


def _is_fault(error: GraphQLError) -> bool:
    """Whether this is our bug. An error in the query itself has no path: it ran no resolver."""
    return error.path is not None and not isinstance(error.original_error, Refusal)


class ReportFailures(SchemaExtension):
    def on_operation(self) -> Iterator[None]:
        yield
        for error in getattr(self.execution_context.result, "errors", None) or ():
            if isinstance(error.original_error, Refusal):
                error.extensions = {"code": error.original_error.code}
            elif _is_fault(error):
                error.message = "Layerdiff failed unexpectedly. The server's log has the details."
                error.extensions = {"code": "INTERNAL"}
            else:
                error.extensions = {"code": "BAD_QUERY"}


class Schema(strawberry.Schema):
    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        """Log only faults: a mistyped revision deserves no traceback."""
        super().process_errors([error for error in errors if _is_fault(error)], execution_context)
