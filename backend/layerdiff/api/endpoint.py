"""GraphQL over HTTP and WebSockets."""

import asyncio
import json
from typing import Any

import msgspec
from litestar import Request, Response
from litestar.datastructures import State
from strawberry.litestar import make_graphql_controller

from layerdiff.api.context import Context
from layerdiff.api.schema import schema
from layerdiff.operations.requests import CLIENT_LEFT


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
        """A query ends when its client leaves, and so gives up its place in the pool's queue."""
        request.state.response = context.response
        await request.body()
        answering = asyncio.create_task(super().execute_request(request, context, root_value))
        # After the body, the only message is that the client has gone.
        leaving = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
            if answering.done() or context.is_writing:
                return await answering
            return Response(b"", status_code=CLIENT_LEFT)
        finally:
            leaving.cancel()
            answering.cancel()

    async def get_sub_response(self, request: Request[Any, Any, State]) -> object:
        """Strawberry keeps it on the controller, where two requests could swap their cookies."""
        return request.state.response
