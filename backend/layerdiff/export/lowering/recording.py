"""An evaluator that keeps a journal."""

import ast
from collections.abc import Hashable
from typing import TypedDict

from layerdiff.catalog import Operator
from layerdiff.export import allowed
from layerdiff.export.lowering import identities
from layerdiff.export.lowering.entry import Inputs, arguments_for, forward_of, with_names
from layerdiff.export.lowering.events import (
    Computed,
    Drawn,
    Effect,
    Entered,
    Event,
    Journal,
    Unpacked,
)
from layerdiff.export.lowering.freezing import Freezer
from layerdiff.export.lowering.identities import identity, inner_values, resolved
from layerdiff.projection.adapters.summaries import is_summary
from layerdiff.projection.control import Activation
from layerdiff.projection.evaluator import Evaluator
from layerdiff.projection.listener import Listener
from layerdiff.projection.machine import Position
from layerdiff.projection.tensors import is_array
from layerdiff.projection.trace import Card, Reading, Site
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    SCALARS,
    Arguments,
    Bound,
    Cell,
    Choice,
    Condition,
    Dict,
    Function,
    Instance,
    List,
    Module,
    Parameter,
    Role,
    Symbol,
    Tensor,
    Value,
    amended,
    items_of,
)
from layerdiff.source.codebase import Codebase, External
from layerdiff.source.files import Definition

_SHORT = 16


class _Place(TypedDict):
    site: Site
    conditions: tuple[Condition, ...]


class Recorder(Evaluator, Listener):
    def __init__(
        self,
        codebase: Codebase,
        start: Definition,
        is_configured: bool,
        reading: Reading,
        journal: Journal,
        inputs: Inputs,
    ) -> None:
        super().__init__(codebase, start, is_configured, reading)
        self.journal, self.inputs, self.is_literal = journal, inputs, inputs.is_literal
        self.freezer = Freezer(self)
        self.met: dict[int, Value] = {}
        """Keeps alive what the journal knows by its `id`."""

    def evaluate(self, node: ast.expr) -> Value:
        value = super().evaluate(node)
        self._glance([value])
        return value

    def call(self, callee: Value, arguments: Arguments) -> Value:
        if self.is_literal and isinstance(callee, External) and callee.name in allowed.EAGER:
            return False
        read = identities.member_read(callee)
        self._glance([read[0] if read else None, *arguments.values])
        result = super().call(callee, arguments)
        self._glance([result])
        return result

    def assign(self, target: ast.expr, value: Value) -> None:
        is_new = (
            isinstance(resolved(value), Symbol) and identity(value) not in self.journal.computed
        )
        self._glance([value])
        if is_new and isinstance(self.statement, ast.AugAssign):
            if event := self.journal.computed.get(identity(value)):
                event.is_update = target is self.statement.target and not event.is_fact
        elif isinstance(self.statement, ast.AugAssign) and not self.frame and is_array(value):
            self._log(Effect(label="update", values=(value,), **self._place()))
        super().assign(target, value)
        if isinstance(target, ast.Name):
            self._name(target.id, value)
        elif isinstance(target, ast.Tuple | ast.List):
            self._unpacked(target.elts, self.narrow(value))

    def effect(self, label: str, *values: Value) -> None:
        super().effect(label, *values)
        if label == "raise" and any(activation.try_depth for activation in self.stack):
            return
        self._meet(list(values))
        self._log(
            Effect(label=label, values=tuple(map(self.freezer.value, values)), **self._place())
        )

    def known(self, test: Symbol) -> bool | None:
        # To the evaluator equal tests have one answer, even if their tensor changed in between.
        event = self.journal.computed.get(identity(test))
        if event and event.frame and not event.is_fact and self.coverage.mutations:
            earlier = (other for guard in self.guards for other in guard.facts if other == test)
            if any(identity(other) != identity(test) for other in earlier):
                self._log(Effect(label="tests again", values=(), **self._place()))
        return super().known(test)

    def store(self, cell: Cell, key: Hashable, value: Value) -> None:
        if key is ITEMS and isinstance(cell, Module) and cell not in self.journal.refilled:
            self.journal.refilled[cell] = self.site()
        super().store(cell, key, value)

    def enter(self, activation: Activation) -> Position:
        # The call of a summary is an effect only to a review, which cannot see into it.
        events = self.journal.frames.get(self.frame, []) if self.frame else self.journal.building
        match activation.function, events[-1:]:
            case Function() as function, [Effect(label=label)] if label == function.name:
                del events[len(events) - is_summary(function.scope.file) :]
        return super().enter(activation)

    def started(self, module: Module, arguments: Arguments) -> Arguments:
        assert self.frame
        self.has_started, self.journal.constructed = True, self.constructed
        for built in self.modules:
            _recall_attributes(built)
        self.journal.calls[self.frame] = Entered(
            card=self.frame, module=module, method="forward", arguments=[], **self._place()
        )
        return arguments_for(self, module, self.inputs, self.journal)

    def drew(
        self, card: Card, callee: Operator | Module, arguments: Arguments, is_infix: bool = False
    ) -> None:
        self._meet(arguments.values)
        given = self.freezer.arguments(arguments)
        self._log(
            Drawn(card=card, callee=callee, arguments=given, is_infix=is_infix, **self._place())
        )

    def entered(
        self, frame: Card, module: Module, method: Bound | None, arguments: Arguments
    ) -> None:
        self._meet(arguments.values)
        function = method.function if method else forward_of(self, module)
        event = self.journal.calls[frame] = Entered(
            card=frame,
            module=module,
            method=method.function.name if method else "forward",
            arguments=with_names(function, self.freezer.arguments(arguments)),
            **self._place(),
        )
        self._log(event)

    def returned(self, frame: Card, result: Value) -> None:
        self._meet([result])
        self.journal.calls[frame].result = self.freezer.value(result)

    def _log(self, event: Event) -> None:
        journal = self.journal
        (journal.frames.setdefault(self.frame, []) if self.frame else journal.building).append(
            event
        )

    def _place(self) -> _Place:
        guards = self.guards[self.first_guard if self.frame else 0 :]
        conditions = (guard.condition for guard in guards)
        kept = tuple(item for item in conditions if item.role is not Role.DECIDED)
        return {"site": self.site(), "conditions": kept}

    def _name(self, name: str, value: Value) -> None:
        if self.frame or isinstance(value, Symbol):
            self.journal.names.setdefault((self.frame, identity(self.narrow(value))), name)

    def _unpacked(self, targets: list[ast.expr], whole: Value) -> None:
        names = [target.id for target in targets if isinstance(target, ast.Name)]
        items = [
            (name, self.scope.find(name) if names.count(name) == 1 else MISSING) for name in names
        ]
        has_choice = any(isinstance(item, Choice) for _, item in items)
        is_plain = len(names) == len(targets) and not has_choice
        if self.frame and is_plain and isinstance(whole, Tensor | Symbol):
            self._log(Unpacked(whole=whole, items=items, **self._place()))
        for name, item in items:
            self._meet([item])
            self._name(name, item)

    def _glance(self, values: list[Value]) -> None:
        """As `_meet`, without the objects and long tables that constructors handle in loops."""
        wanted = [
            value
            for value in values
            if not isinstance(value, SCALARS) and (self.frame or not _is_bulky(value))
        ]
        if wanted:
            self._meet(wanted)

    def _meet(self, values: list[Value]) -> None:
        """Logs each symbol when it is first seen, after those that it is computed from."""
        for value in inner_values(values):
            if isinstance(value, Symbol):
                self._meet_symbol(value)
            elif isinstance(value, Choice) and id(value) not in self.met:
                self.met[id(value)] = value
                self._meet([value.condition.test])
                condition = value.condition
                for arm, taken in ((value.yes, condition), (value.no, condition.opposite())):
                    with self.assuming(taken):
                        self._meet([arm])

    def _meet_symbol(self, symbol: Symbol) -> None:
        key = identity(symbol)
        if key in self.journal.computed or not (symbol.form or symbol.called):
            return
        operands = identities.operands(symbol)
        self._meet(operands)
        if symbol.called:
            callee, arguments = symbol.called
            frozen = amended(symbol, called=(callee, self.freezer.arguments(arguments)))
        else:
            assert symbol.form
            frozen = amended(
                symbol, form=(symbol.form[0], (*map(self.freezer.value, symbol.form[1]),))
            )
        event = self.journal.computed[key] = Computed(
            symbol=frozen,
            original=symbol,
            frame=self.frame,
            is_fact=identities.reads_only_facts(symbol) or self._is_arithmetic(symbol, operands),
            **self._place(),
        )
        self._log(event)

    def _is_arithmetic(self, symbol: Symbol, operands: list[Value]) -> bool:
        callee = identities.outside_name(symbol.called[0]) if symbol.called else "math."
        if not (callee or "").startswith(("builtins.", "math.", "torch.Size", "torch.finfo")):
            return False
        return all(map(self._is_fact, inner_values(operands)))

    def _is_fact(self, value: Value) -> bool:
        if isinstance(value, Symbol):
            event = self.journal.computed.get(identity(value))
            return event.is_fact if event else not (value.reads or value.conjuncts)
        return not isinstance(value, Tensor | Parameter | Module | Choice)


def _is_bulky(value: Value) -> bool:
    if isinstance(value, List):
        value = items_of(value)
    sized = value.slots if isinstance(value, Dict) else value
    return isinstance(value, Instance) or (isinstance(sized, tuple | dict) and len(sized) > _SHORT)


def _recall_attributes(module: Module) -> None:
    """A drawing allows for setters that may be called later. A replay is of the model as built."""
    for name, value in list(module.slots.items()):
        if isinstance(value, Symbol) and identities.member_read(value) == (module, name):
            history = module.assignments.get(name, [])
            if value.receiver or (
                history and any(item.role is not Role.DECIDED for item in history[-1][1].conditions)
            ):
                continue
            del module.slots[name]
            if history:
                module.slots[name] = history[-1][0]
