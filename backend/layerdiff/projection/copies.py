"""`copy.copy` and `copy.deepcopy`."""

import copy
from dataclasses import replace

from layerdiff.projection import tensors
from layerdiff.projection.choices import map_leaves
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import defines
from layerdiff.projection.symbols import call_of
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Bound,
    Cell,
    Choice,
    Dict,
    Enumerated,
    Instance,
    List,
    Module,
    Parameter,
    Partial,
    Sometimes,
    Symbol,
    Value,
    amended,
)
from layerdiff.source.codebase import External

_HOOKS = ("__copy__", "__deepcopy__", "__getstate__", "__setstate__", "__reduce__")


def shallow_copy(machine: Machine, value: Value) -> Value:
    if isinstance(value, List | Dict):
        return machine.call(machine.attribute(value, "copy"), Arguments())
    if not machine.is_building:
        return deep_copy(machine, value)
    if isinstance(value, Module | Parameter | Choice):
        machine.doubt("what a shallow copy shares with its original is not followed")
    if type(value) is not Instance:
        return value
    twin = _twin(machine, value)
    assert isinstance(twin, Instance)
    twin.slots, twin.contents = dict(value.slots), shallow_copy(machine, value.contents)
    return twin


def deep_copy(machine: Machine, value: Value) -> Value:
    machine.effect("copy")  # Which values are the same object, or start out equal, is not compared.
    return _Copier(machine).duplicate(value)


def _twin(machine: Machine, cell: Cell) -> Cell:
    if any(defines(machine, cell, hook) for hook in _HOOKS):
        machine.doubt("an object that decides how it is copied is copied")
    twin = copy.copy(cell)
    twin.born = machine.heap.tick()
    return twin


class _Copier:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.copies: dict[int, Value] = {}

    def duplicate(self, value: Value) -> Value:
        self.machine.step()
        if id(value) in self.copies:
            return self.copies[id(value)]
        match value:
            case tuple():
                return tuple(map(self.duplicate, value))
            case Choice():
                return map_leaves(value, self.duplicate)
            case Sometimes():
                return Sometimes(self.duplicate(value.value), value.conditions)
            case Parameter():
                array = tensors.array_of(self._cloned(value))
                self.copies[id(value)] = replace(value, array=array)
            case Symbol() if value.weight:
                weight = self.duplicate(value.weight)
                assert isinstance(weight, Parameter)
                return amended(value, weight=weight)
            case Symbol() if value.array:
                self.copies[id(value)] = self._cloned(value)
            case Bound() if self.machine.is_configured and isinstance(value.receiver, Instance):
                return Bound(value.function, self.duplicate(value.receiver))
            case Partial(function, given) if self.machine.is_configured:
                keywords = {name: self.duplicate(item) for name, item in given.keywords.items()}
                copied = Arguments(list(map(self.duplicate, given.positional)), keywords)
                return Partial(self.duplicate(function), copied)
            case List() | Dict() | Instance() if not isinstance(value, Enumerated):
                self._cell(value)
        return self.copies.get(id(value), value)

    def _cloned(self, tensor: Value) -> Value:
        if tensors.array_of(tensor) is None:
            return MISSING
        given = Arguments([tensor])
        symbol = call_of(External("torch.clone"), given)
        return tensors.compute(self.machine, "torch.Tensor.clone", given, symbol)

    def _cell(self, cell: Cell) -> Cell:
        twin = self.copies[id(cell)] = _twin(self.machine, cell)
        twin.slots = {key: self.duplicate(item) for key, item in cell.slots.items()}
        if isinstance(twin, Instance):
            twin.contents = self.duplicate(twin.contents)
        if isinstance(twin, Module) and isinstance(cell, Module):
            twin.labels, twin.reassigned = list(twin.labels), set(twin.reassigned)
            twin.load_hooks = list(twin.load_hooks)
            twin.inherited, twin.roles = self._cell(cell.inherited), self._cell(cell.roles)
            twin.assignments = {
                name: [(self.duplicate(held), site) for held, site in sites]
                for name, sites in cell.assignments.items()
            }
            twin.site = replace(twin.site, conditions=self.machine.site().conditions)
            self.machine.modules.append(twin)
            cell.was_called = True  # Its copies stand for it.
        return twin
