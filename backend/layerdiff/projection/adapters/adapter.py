"""The form that every adapter takes."""

from dataclasses import dataclass, field

from layerdiff.catalog import Layer, Operator


@dataclass(frozen=True)
class Adapter:
    """Everything is listed by its last name."""

    packages: tuple[str, ...]
    transparent: frozenset[str] = frozenset()
    """Decorators that leave what a function computes as it is."""
    bookkeeping: frozenset[str] = frozenset()
    """Functions that check or log, and so draw nothing."""
    operators: dict[str, Operator] = field(default_factory=dict)
    layers: dict[str, Layer] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    """Names that act like something that `library.roles` implements."""

    def summarises(self, name: str) -> bool:
        tables = (self.transparent, self.bookkeeping, self.operators, self.layers, self.roles)
        return any(name in table for table in tables)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
