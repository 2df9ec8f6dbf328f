"""What happens before any field runs: the caller is identified, and the limits are applied."""

import math
import time
from collections.abc import AsyncIterator

from limits import RateLimitItem, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from strawberry.extensions import (
    MaxAliasesLimiter,
    MaxTokensLimiter,
    QueryDepthLimiter,
    SchemaExtension,
)

from layerdiff.api.context import Connection, Context, identify_caller, portal_of
from layerdiff.errors import Refusal
from layerdiff.portal.callers import Caller

MAX_DEPTH = 10
MAX_ALIASES = 20
MAX_TOKENS = 2000


class RateLimited(Refusal):
    code = "RATE_LIMITED"

    def __init__(self, limit: RateLimitItem, what: str, seconds: int) -> None:
        rate = f"{limit.amount:,} in {limit.get_expiry()} seconds"
        super().__init__(f"the limit of {what} is {rate}; try again in {seconds} seconds")
        self.seconds = seconds


class Throttle:
    """Counts in this process alone."""

    def __init__(self) -> None:
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def count(self, limit: RateLimitItem, what: str, who: str) -> None:
        if not self._limiter.hit(limit, what, who):
            reset = self._limiter.get_window_stats(limit, what, who).reset_time
            raise RateLimited(limit, what, max(1, math.ceil(reset - time.time())))

    def forget(self, limit: RateLimitItem, what: str, who: str) -> None:
        self._limiter.clear(limit, what, who)


def throttle_of(connection: Connection) -> Throttle:
    throttle: Throttle = connection.app.state.throttle
    return throttle


def address_of(connection: Connection) -> str:
    return connection.client.host if connection.client else ""


async def admit(connection: Connection) -> Caller:
    caller = await identify_caller(connection)
    who = caller.user_id or f"{caller.share and caller.share.id} {address_of(connection)}"
    limit = RateLimitItemPerMinute(portal_of(connection).settings.requests_per_minute)
    throttle_of(connection).count(limit, "requests", who)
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
