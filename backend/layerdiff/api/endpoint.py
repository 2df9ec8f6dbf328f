"""GraphQL over HTTP and WebSockets."""

import json
from typing import Any

import msgspec
from litestar import Request
from litestar.datastructures import State
from strawberry.litestar import make_graphql_controller

from layerdiff.api.context import Context
from layerdiff.api.schema import schema


async def _context() -> Context:
    return Context()


_Controller: Any = make_graphql_controller(
    schema, path="/graphql", graphql_ide=None, allow_queries_via_get=False, context_getter=_context
)


class GraphQL(_Controller):  # type: ignore[misc]
    def decode_json(self, data: str | bytes) -> object:
        """Strawberry answers 400 to only one of the ways in which JSON can be bad."""
        try:
            return json.loads(data)
        except (ValueError, RecursionError) as error:
            raise json.JSONDecodeError(str(error), "", 0) from None

    def encode_json(self, data: object) -> str:
        """The JSON scalars hold records, which only msgspec can encode."""
        return msgspec.json.encode(data).decode()

    async def execute_request(
        self, request: Request[Any, Any, State], context: Context, root_value: None
    ) -> object:
        request.state.response = context.response
        return await super().execute_request(request, context, root_value)

    async def get_sub_response(self, request: Request[Any, Any, State]) -> object:
        """Strawberry keeps it on the controller, where two requests could swap their cookies."""
        return request.state.response
