"""Rate limits over a moving window. Each process counts its own."""

import hashlib
import math
import time
from collections import deque
from typing import NamedTuple

from cachetools import TLRUCache

from layerdiff.portal.refusals import TryLater

_MOST_COUNTS = 100_000
"""Strangers choose what is counted, by their address and by the account that they try."""


class Limit(NamedTuple):
    what: str
    amount: int
    seconds: int = 60


class RateLimited(TryLater):
    code = "RATE_LIMITED"

    def __init__(self, limit: Limit, seconds: int) -> None:
        rate = f"{limit.amount:,} in {limit.seconds} seconds"
        super().__init__(f"the limit of {limit.what} is {rate}", seconds)


class Throttle:
    """Not the `limits` package, whose storage in memory keeps every key that it has ever seen."""

    def __init__(self, most_counts: int = _MOST_COUNTS) -> None:
        self._moments: TLRUCache[tuple[Limit, bytes], deque[float]] = TLRUCache(
            most_counts, lambda key, _moments, now: now + key[0].seconds
        )

    def count(self, limit: Limit, who: str) -> None:
        key, now = _key(limit, who), time.monotonic()
        moments = self._moments.get(key) or deque(maxlen=limit.amount)
        if len(moments) == limit.amount and (wait := moments[0] + limit.seconds - now) > 0:
            raise RateLimited(limit, math.ceil(wait))
        moments.append(now)
        self._moments[key] = moments

    def forget(self, limit: Limit, who: str) -> None:
        self._moments.pop(_key(limit, who), None)


def _key(limit: Limit, who: str) -> tuple[Limit, bytes]:
    return limit, hashlib.sha256(who.encode(errors="surrogatepass")).digest()
