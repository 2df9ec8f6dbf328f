"""Subscriptions watch the store, as what they wait for may happen in any process."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from typing import TypeVar

from sqlalchemy.orm import Session

from layerdiff.store.database import Store

_LOOK_SECONDS = 0.4

State = TypeVar("State")


async def watch(store: Store, read: Callable[[Session], State]) -> AsyncGenerator[State]:
    """The state now, and again whenever it differs. A refusal from `read` ends it."""
    last: object = object()
    while True:
        state = await store.run(read)
        if state != last:
            last = state
            yield state
        await asyncio.sleep(_LOOK_SECONDS)
