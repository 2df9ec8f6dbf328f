"""Subscriptions watch the store, as what they wait for may happen in any process."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from typing import Any, TypeVar

from sqlalchemy import inspect
from sqlalchemy.orm import Session

from layerdiff.store.columns import Row
from layerdiff.store.database import Store

_LOOK_SECONDS = 0.4

State = TypeVar("State")


def columns_of(row: Row, *ignored: str) -> dict[str, Any]:
    """Something to compare: rows themselves are equal only if they are identical."""
    names = inspect(type(row)).column_attrs.keys()
    return {name: getattr(row, name) for name in names if name not in ignored}


async def watch(
    store: Store,
    read: Callable[[Session], State],
    key: Callable[[State], object] = lambda state: state,
) -> AsyncGenerator[State]:
    """The state now, and again whenever its key differs. A refusal from `read` ends it."""
    last = object()
    while True:
        state = await store.run(read)
        if (current := key(state)) != last:
            last = current
            yield state
        await asyncio.sleep(_LOOK_SECONDS)
