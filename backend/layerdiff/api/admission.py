"""What happens before any field runs: the caller is identified, and the limits are applied."""

from collections.abc import AsyncIterator

from strawberry.extensions import (
    MaxAliasesLimiter,
    MaxTokensLimiter,
    QueryDepthLimiter,
    SchemaExtension,
)

from layerdiff.api.context import (
    Connection,
    Context,
    client_address,
    identify_caller,
    portal_of,
    throttle_of,
)
from layerdiff.api.throttle import Limit
from layerdiff.operations.requests import note
from layerdiff.portal.callers import Caller

MAX_DEPTH = 10
MAX_ALIASES = 20
MAX_TOKENS = 2000


async def admit(connection: Connection) -> Caller:
    caller = await identify_caller(connection)
    if caller.user_id:
        note(connection.scope, user=caller.user_id)
    who = caller.user_id or f"{caller.share and caller.share.id} {client_address(connection)}"
    limit = Limit("requests", portal_of(connection).settings.requests_per_minute)
    throttle_of(connection).count(limit, who)
    return caller


class Admit(SchemaExtension):
    """For each operation, as one WebSocket carries many and may outlive its credentials."""

    async def on_operation(self) -> AsyncIterator[None]:
        context: Context = self.execution_context.context
        context.caller = await admit(context.connection)
        yield


LIMITS = [
    lambda: MaxTokensLimiter(MAX_TOKENS),
    lambda: QueryDepthLimiter(MAX_DEPTH),
    lambda: MaxAliasesLimiter(MAX_ALIASES),
]
