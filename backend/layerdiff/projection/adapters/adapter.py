"""The form that every adapter takes."""

from typing import TypeVar

import msgspec

from layerdiff.catalog import Layer, Operator, Returns
from layerdiff.catalog.signatures import parse_signature
from layerdiff.graph.families import Family

Entry = TypeVar("Entry", Layer, Operator)


class Adapter(msgspec.Struct, frozen=True):
    """Everything is listed by its last name."""

    packages: tuple[str, ...]
    transparent: frozenset[str] = frozenset()
    """Decorators that leave what a function computes as it is."""
    bookkeeping: frozenset[str] = frozenset()
    """Functions that check or log, and so draw nothing."""
    operators: dict[str, Operator] = msgspec.field(default_factory=dict)
    layers: dict[str, Layer] = msgspec.field(default_factory=dict)
    methods: dict[str, Operator] = msgspec.field(default_factory=dict)
    """Methods of the library's objects that are passed around beside tensors."""
    roles: dict[str, str] = msgspec.field(default_factory=dict)
    """Names that act like something that `library.roles` implements."""
    unseen: tuple[str, ...] = ()
    """Starts of full names whose code is better left opaque, such as loaders."""
    replaced: frozenset[str] = frozenset()
    """What a configured target takes from `sources/` even if the repository has the real thing."""
    evaluated: frozenset[str] = frozenset()
    """What a configured target takes from the repository, though it has a role as written."""
    installed: str | None = None
    """The pattern of the functions that ask whether a package is installed."""

    def summarises(self, name: str) -> bool:
        tables = (self.transparent, self.bookkeeping, self.operators, self.layers, self.roles)
        return any(name in table for table in tables)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def operator(
    name: str, title: str, signature: str, family: Family, returns: Returns = Returns.TENSOR
) -> Operator:
    return Operator(name, title, (parse_signature(signature),), returns, family, in_place=False)


def layer(name: str, signature: str, family: Family) -> Layer:
    """A layer that maps one tensor to another."""
    return Layer(
        type=name,
        signature=parse_signature(signature),
        forward=parse_signature("input: tensor"),
        returns=Returns.TENSOR,
        bases=("torch.nn.modules.module.Module",),
        family=family,
        modifier=None,
    )


def by_last_name(*entries: Entry) -> dict[str, Entry]:
    return {entry.type.rpartition(".")[2]: entry for entry in entries}
