"""The ways in which evaluated code ends, and what is in force while it runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum

import msgspec

from layerdiff.projection.trace import Site
from layerdiff.projection.values import (
    Arguments,
    Condition,
    Function,
    List,
    Role,
    Scope,
    Symbol,
    Value,
)


class Flow(IntEnum):
    """How a block ended. A greater one leaves more behind."""

    NEXT = 0
    CONTINUE = 1
    BREAK = 2
    RETURN = 3


class Raised(Exception):
    """The evaluated code raises on this path."""

    def __init__(self, error: str, site: Site, reason: str = "", kinds: Iterable[str] = ()) -> None:
        super().__init__(error)
        self.error = error
        self.site = site
        self.reason = reason
        self.kinds = {error.rpartition(".")[2], *kinds}
        """The names of its class and of that class's ancestors in the repository."""


class Unexpandable(Exception):
    """The call that `activation` runs, or else the innermost one, must become an opaque card."""

    def __init__(self, why: str, activation: Activation | None = None) -> None:
        super().__init__(why)
        self.why = why
        self.activation = activation


class Activation(msgspec.Struct, eq=False):
    """One running function, or one top-level definition."""

    scope: Scope
    function: Function | None = None
    receiver: Value = None
    arguments: Arguments | None = None
    first_guard: int = 0
    returns: list[tuple[list[Condition], Value]] = msgspec.field(default_factory=list)
    yields: List | None = None
    try_depth: int = 0
    at_yield: Callable[[Value], None] | None = None
    """For a context manager's generator, what runs the block of the `with`."""
    handling: Raised | None = None
    caller: Site | None = None
    """For a summary's code, the place in the repository that it runs on behalf of."""


@dataclass(eq=False)
class Guard:
    """A condition that holds now. One with an `exit` holds because the other arm left early."""

    condition: Condition
    exit: Flow = Flow.NEXT
    since: int = 0
    scope: Scope | None = None
    facts: dict[Symbol, bool] = field(init=False)

    def __post_init__(self) -> None:
        self.facts = {}
        if self.condition.role is Role.BRANCH:
            self.facts[self.condition.test] = self.condition.holds
            for part in self.condition.test.conjuncts if self.condition.holds else ():
                self.facts[part.negates or part] = not part.negates
