"""A pair of anything, with one for each side of a review."""

from typing import Generic, NamedTuple, TypeVar

Item = TypeVar("Item")


class Both(NamedTuple, Generic[Item]):
    before: Item
    after: Item
