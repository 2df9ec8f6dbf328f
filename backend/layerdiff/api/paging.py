"""Every list is paged alike: `first` items, `after` the one whose id ended the previous page."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Annotated, TypeVar

import strawberry

from layerdiff.errors import BadArgument

MAX_PAGE = 1000

Item = TypeVar("Item")

First = Annotated[int, strawberry.argument(description="How many, at most 1,000.")]
After = Annotated[str | None, strawberry.argument(description="The last id of the previous page.")]


def check_size(first: int) -> int:
    if not 0 <= first <= MAX_PAGE:
        raise BadArgument(f"first must be between 0 and {MAX_PAGE}")
    return first


def page(
    items: Iterable[Item], identify: Callable[[Item], str], first: int | None, after: str | None
) -> list[Item]:
    """With no `first`, all the rest."""
    rest = iter(items)
    if after is not None and not any(identify(item) == after for item in rest):
        raise BadArgument(f"after names nothing in this list: {after!r}")
    return list(islice(rest, None if first is None else check_size(first)))
