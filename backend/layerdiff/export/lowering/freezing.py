"""Copies of arguments and results, as later statements may change the containers in them."""

import copy
from collections.abc import Hashable
from dataclasses import dataclass, replace

from layerdiff.projection.choices import leaves
from layerdiff.projection.machine import Machine
from layerdiff.projection.values import (
    SCALARS,
    Arguments,
    Choice,
    Dict,
    Instance,
    List,
    Module,
    Sometimes,
    Symbol,
    Tensor,
    Value,
)


@dataclass
class Freezer:
    machine: Machine

    def arguments(self, arguments: Arguments) -> Arguments:
        keywords = {name: self.value(value) for name, value in arguments.keywords.items()}
        return Arguments(list(map(self.value, arguments.positional)), keywords)

    def value(self, value: Value, done: dict[int, Value] | None = None) -> Value:
        """A value as it is now, whatever is later done to the containers in it."""
        value = self.machine.narrow(value)
        if isinstance(value, (*SCALARS, Symbol, Tensor, Module)):
            return value
        done = {} if done is None else done
        if id(value) in done:
            return done[id(value)]
        self.machine.step()
        done[id(value)] = frozen = value
        match value:
            case tuple():
                frozen = tuple(self.value(item, done) for item in value)
            case Sometimes():
                frozen = replace(value, value=self.value(value.value, done))
            case Choice() if any(isinstance(leaf, List | Dict) for leaf in leaves(value)):
                yes, no = self.value(value.yes, done), self.value(value.no, done)
                frozen = Choice(value.condition, yes, no)
            case List() | Dict() | Instance():
                frozen = copy.copy(value)
                slots: dict[Hashable, Value] = value.slots
                frozen.slots = {key: self.value(item, done) for key, item in slots.items()}
        done[id(value)] = frozen
        return frozen
