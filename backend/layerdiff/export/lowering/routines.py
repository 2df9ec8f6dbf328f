"""Turns the events of a frame into the steps of a routine."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from layerdiff.catalog import Operator
from layerdiff.export import allowed, program
from layerdiff.export.lowering import checks, hazards, identities
from layerdiff.export.lowering.events import Computed, Drawn, Effect, Entered, Event, Unpacked
from layerdiff.export.lowering.identities import identity, is_dynamic
from layerdiff.export.lowering.operations import given_arguments, layer_term, operation_term
from layerdiff.export.lowering.scopes import Block, Facts, Fork, Pass, Scope, arms_of
from layerdiff.export.program import Action, Form, Routine, Slot, Step, Term, call
from layerdiff.graph.nodes import Kind
from layerdiff.projection.trace import Card, Trace
from layerdiff.projection.values import (
    MISSING,
    Choice,
    Condition,
    Instance,
    List,
    Module,
    Role,
    Symbol,
    Tensor,
    Value,
    is_definite,
    items_of,
)

_EXITS = 4
"""How many branches deep a routine has returns of its own."""


@dataclass
class Attempt:
    shared: Pass
    trace: Trace
    cards: set[Card]
    waived: set[Condition]
    """The branches of which the graph keeps one arm, as the other only checkpoints it."""
    routines: dict[Module, list[Routine]] = field(default_factory=dict)
    unreturnable: set[Card] = field(default_factory=set)
    """The frames whose result is nothing that a program can hold."""


class Writer(Scope):
    def __init__(self, attempt: Attempt, frame: Card, facts: Facts) -> None:
        super().__init__(attempt.shared, frame, attempt.shared.journal.calls[frame].method, facts)
        self.attempt, self.journal = attempt, attempt.shared.journal
        self.contexts: dict[Step, tuple[Condition, Block]] = {}
        attempt.routines.setdefault(self.module, []).append(self.routine)

    def write_entry(self) -> Routine:
        for item in self.journal.inputs:
            variable = self.variable(item.name, "")
            default = None if item.default is MISSING else self.term(item.default)
            self.routine.slots.append(Slot(variable, item.passing, default))
            self.bind(item.value, variable)
            if isinstance(item.value, Tensor):
                self._add(Step(Action.SHOW, variable, card=item.value.card.id))
        output = next((card for card in self.frame.children if card.kind is Kind.OUTPUT), None)
        self._write_events(self.frame)
        self.move_to((output or self.frame).site)
        result = self.journal.calls[self.frame].result
        self._return(result, [output, self.frame] if output else [self.frame])
        return self.routine

    def _return(self, result: Value, shown: list[Card], depth: int = 0) -> None:
        """A result that depends on a branch is returned from its arms."""
        if isinstance(result, Choice) and result.condition.role is Role.BRANCH and depth < _EXITS:
            if MISSING not in (result.yes, result.no):
                holds = self.block.facts.get(result.condition.test)
                for value, condition in arms_of(result):
                    if holds in (None, condition.holds):
                        with self.within(self._arm(condition)):
                            self._return(value, shown, depth + 1)
                return
        for card in shown:
            self._add(Step(Action.SHOW, self._shown(result), card=card.id))
        term = self.term(result)
        if term.obstacle and self.frame.frame:
            self.attempt.unreturnable.add(self.frame)
        self._add(Step(Action.RETURN, term))

    def _add(self, step: Step) -> None:
        step.span = self.site.span
        self.block.steps.append(step)

    def _write_events(self, frame: Card) -> None:
        for event in self.journal.frames.get(frame, []):
            if isinstance(event, Drawn | Entered) and event.card not in self.attempt.cards:
                if isinstance(event, Drawn) or event.card.children:
                    continue
            if isinstance(event, Effect) and not checks.is_check(event):
                continue
            self.move_to(event.site)
            with self.within(self._block_for(event)):
                self._write(event, frame)

    def _write(self, event: Event, frame: Card) -> None:
        match event:
            case Drawn():
                self._card(event)
            case Entered() if event.card in self.shared.inlined:
                if event.module not in self.shared.tree.members:
                    self._add(Step(Action.ASSIGN, self.term(event.module)))
                self._write_events(event.card)
                self._add(Step(Action.SHOW, self._shown(event.result), card=event.card.id))
            case Entered():
                self._invocation(event)
            case Computed():
                self._computation(event)
            case Unpacked():
                self._unpack(event.items, Step(Action.ASSIGN, self.term(event.whole), is_pure=True))
            case Effect():
                if step := checks.check_for(self, event):
                    self._add(step)

    def _block_for(self, event: Event) -> Block:
        block = self.block
        for condition in event.conditions:
            if condition not in self.attempt.waived and not _is_checkpoint(condition):
                with self.within(block):
                    is_context = condition.role is Role.CONTEXT
                    block = self._context(condition) if is_context else self._arm(condition)
        return block

    def _arm(self, condition: Condition) -> Block:
        block, test = self.block, condition.test
        if condition.role is Role.BRANCH and block.facts.get(test) == condition.holds:
            return block
        fork = block.forks[-1] if block.forks else None
        is_open = fork and block.steps and block.steps[-1] is fork.step
        if not (fork and is_open and identity(fork.test) == identity(test)):
            if condition.role is Role.BRANCH:
                step = Step(Action.IF, self.test(condition))
            else:
                message = f"the number of rounds is not known ({condition.text})"
                step = Step(Action.IF, self.unknown(message))
            self._add(step)
            arms = {
                condition.holds: block.arm(step.body, condition),
                not condition.holds: block.arm(step.otherwise, condition.opposite()),
            }
            fork = Fork(test, step, arms)
            block.forks.append(fork)
        return fork.arms[condition.holds]

    def _context(self, condition: Condition) -> Block:
        block = self.block
        latest = self.contexts.get(block.steps[-1]) if block.steps else None
        if latest and latest[0] is condition:
            return latest[1]
        # Made anew, since some managers take effect when they are made.
        manager = self.formula(condition.test)
        manager = call(manager) if manager.form is Form.GLOBAL else manager
        if manager.form is not Form.CALL or manager.parts[0].name not in allowed.CONTEXTS:
            manager = self.unknown(f"what `{condition.text}` does is not known")
        step = Step(Action.WITH, manager)
        self._add(step)
        inside = Block(step.body, block.facts, block.bindings, block.forks)
        self.contexts[step] = condition, inside
        return inside

    def _named(self, frame: Card | None, value: Value, hint: str) -> Term:
        return self.variable(self.journal.names.get((frame, identity(value))), hint)

    def _keep_lists(self, values: list[Value], frame: Card | None) -> None:
        """A list that grows by one item for each call stays a variable, so the calls look alike."""
        bindings = self.block.bindings
        for value in values:
            if isinstance(value, List) and is_dynamic(value) and identity(value) not in bindings:
                *earlier, last = items_of(value)
                name = self.journal.names.get((frame, identity(value)))
                shorter = bindings.get(identity(List(0, tuple(earlier))))
                if shorter and shorter.form is Form.VARIABLE:
                    name = self.routine.names.get(shorter.name)
                    parts = Term(Form.STARRED, parts=(shorter,)), *self.items([last])
                    term = Term(Form.LIST, parts=parts)
                else:
                    term = self.term(value)
                if name and not term.obstacle:
                    variable = bindings[identity(value)] = self.variable(name, "")
                    self._add(Step(Action.ASSIGN, term, variable, is_pure=True))

    def _card(self, event: Drawn) -> None:
        card, callee = event.card, event.callee
        self.shared.writes += card.site.statement in self.attempt.trace.coverage.mutations
        self._keep_lists(event.arguments.values, card.frame)
        if isinstance(callee, Operator):
            value = operation_term(self, event, callee)
        else:
            value = call(self._layer(callee, card), *given_arguments(self, event))
        if card.type == "torch.Tensor.__setitem__" and event.is_infix:
            self._add(Step(Action.ASSIGN, self.term(event.arguments.positional[2]), value))
            self.block.steps[-1].card = card.id
        else:
            variable = self._named(card.frame, Tensor(card), "out")
            self._assign(variable, value, event.is_infix and "inplace" in card.arguments)
            self.block.steps[-1].card = card.id
            self.bind(Tensor(card), variable)

    def _assign(self, variable: Term, value: Term, is_update: bool) -> None:
        if is_update and value.form is Form.OPERATOR:
            if value.parts[0].name in self.routine.names:
                self.routine.names.setdefault(
                    variable.name, self.routine.names[value.parts[0].name]
                )
            self._add(Step(Action.ASSIGN, value.parts[0], variable))
            self._add(Step(Action.UPDATE, value.parts[1], variable, sign=value.name))
        else:
            self._add(Step(Action.ASSIGN, value, variable))

    def _layer(self, module: Module, card: Card) -> Term:
        assert module.layer
        if module is self.module or module.cls:
            obstacle = hazards.inherited_obstacle(module)
            if obstacle or module is not self.module:
                return self.unknown(obstacle or "this layer's class cannot be kept apart")
            return Term(Form.INHERITED)
        has_weights = any(parameter.name == "device" for parameter in module.layer.signature)
        if module.born > self.journal.constructed and not has_weights and not module.assignments:
            return layer_term(self, module)
        return self.term(module)

    def _computation(self, event: Computed) -> None:
        shared, symbol = self.shared, event.symbol
        shared.writes_before[event] = shared.writes
        is_write = event.is_update or bool(identities.written_by(symbol))
        shared.writes += is_write
        key = identity(event.original)
        if key in self.block.bindings:
            return
        value = self.formula(symbol)
        if value.obstacle and not is_write:
            shared.failed[key] = value
            return
        variable = self._named(event.frame, event.original, "size" if event.is_fact else "value")
        self._assign(variable, value, event.is_update)
        step = self.block.steps[-1]
        step.is_pure, step.is_fact = not is_write, event.is_fact
        self.bind(event.original, variable)

    def _unpack(self, items: Sequence[tuple[str | None, Value]], step: Step) -> None:
        if step.value.obstacle:
            return
        variables = [self.variable(name, "out") for name, _ in items]
        step.target = Term(Form.TUPLE, parts=tuple(variables))
        self._add(step)
        for variable, (_, item) in zip(variables, items, strict=True):
            self.bind(item, variable)

    def _invocation(self, event: Entered) -> None:
        frame, result = event.card, event.result
        receiver = self.term(event.module)
        self._keep_lists([value for _, value in event.arguments], frame.frame)
        inner = Writer(self.attempt, frame, self.block.facts)
        arguments: list[Term] = []
        for name, value in event.arguments:
            if is_dynamic(value) and not (term := self.term(value)).obstacle:
                arguments.append(term)
                inner.routine.slots.append(Slot(inner.variable(name, "")))
                inner.bind(value, inner.routine.slots[-1].variable)
        inner._write_events(frame)
        inner._return(result if is_dynamic(result) else None, [])
        invocation = Term(Form.INVOKE, parts=(receiver, *arguments), value=inner.routine)
        step = Step(Action.ASSIGN, invocation, card=frame.id)
        if isinstance(result, tuple) and len(result) > 1 and _is_flat(result):
            names = [self.journal.names.get((frame.frame, identity(item))) for item in result]
            if all(names) and not invocation.obstacle:
                return self._unpack(list(zip(names, result, strict=True)), step)
        step.target = self._named(frame.frame, result, "out")
        self._add(step)
        return self.bind(result, step.target)

    def _shown(self, value: Value) -> Term:
        """For the shapes of a result, the class of an object does not matter."""
        if value is MISSING:
            return program.constant(None)
        if isinstance(value, Instance) and not isinstance(value, Module):
            fields = [(str(key), item) for key, item in value.slots.items()]
            listed = (program.keyword(key, self.term(item)) for key, item in fields)
            return Term(Form.RECORD, "Result", tuple(listed))
        return self.term(value)


def _is_checkpoint(condition: Condition) -> bool:
    match condition:
        case Condition(role=Role.CONTEXT, test=Symbol(called=(Symbol(key="checkpoint"), _))):
            return True
    return False


def _is_flat(values: tuple[Value, ...]) -> bool:
    return is_definite(values) and len(set(map(identity, values))) == len(values)
