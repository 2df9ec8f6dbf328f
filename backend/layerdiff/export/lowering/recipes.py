"""How a constructor computes a tensor, with every write that may reach it."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from layerdiff.export import allowed, program
from layerdiff.export.lowering import identities
from layerdiff.export.lowering.events import Computed, Effect, Event, Journal
from layerdiff.export.lowering.identities import identity, inner_values
from layerdiff.export.lowering.terms import Terms
from layerdiff.export.program import Action, Form, Step, Term, call, constant, dotted, keyword
from layerdiff.projection.choices import leaves
from layerdiff.projection.tensors import array_of
from layerdiff.projection.trace import Site
from layerdiff.projection.values import Choice, Module, Parameter, Role, Symbol, Tensor, Value

_PLAIN = 24
"""The number of parts up to which a first value is spelled as the source has it."""
_COPIES = frozenset({"clone", "item", "tolist", "cat", "stack", "sin", "cos", "exp", "log", "sum"})


@dataclass
class Recipe:
    value: Term
    steps: list[Step] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)


def data_of(parameter: Parameter) -> Value:
    return parameter.arguments["data"].value if "data" in parameter.arguments else None


class Recipes(Terms):
    def __init__(self, journal: Journal, saved: list[Value]) -> None:
        self.journal = journal
        self.order = {event: position for position, event in enumerate(journal.building)}
        self.saved = set(map(identity, saved))
        self.saved_storage = {key for tensor in saved for key in self._storage(tensor)}
        self.copies = [
            position
            for event, position in self.order.items()
            if isinstance(event, Effect) and event.label == "copy"
        ]
        self.writes: dict[Hashable, list[Event]] = {}
        for event in journal.building:
            for target in _written(event):
                for key in self._storage(target):
                    self.writes.setdefault(key, []).append(event)
        self.bound: dict[Hashable, Term] = {}
        self.numbers = count()
        self.is_exact = False
        self.subject: Value = None

    def first_value(self, tensor: Value, site: Site) -> Term:
        """A checkpoint brings the values. Until then they should at least be numbers."""

        def filled(term: Term) -> Term | None:
            is_blank = term.form is Form.GLOBAL and term.name in ("torch.empty", "torch.empty_like")
            return replace(term, name=term.name.replace("empty", "zeros")) if is_blank else None

        sketch, array = self._sketch(tensor, site).rewritten(filled), array_of(tensor)
        is_replaced = isinstance(tensor, Parameter) and tensor.data is not data_of(tensor)
        is_plain = not (sketch.obstacle or is_replaced) and len(list(sketch.walk())) <= _PLAIN
        if is_plain or array is None or array.dtype is None:
            return self.unknown("this weight's data is replaced") if is_replaced else sketch
        dtype = keyword("dtype", self.outside(f"torch.{array.dtype}"))
        sizes = [*map(constant, array.shape)] or [constant(())]
        return call(dotted("torch.zeros"), *sizes, *([] if array.dtype == "float32" else [dtype]))

    def _sketch(self, value: Value, site: Site) -> Term:
        """One expression with the right shape and dtype, whatever is written to it later."""
        self.move_to(site)
        self.bound, self.is_exact = {}, False
        return self.term(value)

    def exact(self, value: Value, site: Site) -> Recipe:
        self.move_to(site)
        self.bound, self.is_exact, self.subject = {}, True, value
        if identity(value) not in self.saved and self.saved_storage & set(self._storage(value)):
            recipe = Recipe(self.unknown("this tensor shares its memory with one that is saved"))
        else:
            recipe = self._replayed(value, site)
        terms = [*(term for step in recipe.steps for term in step.terms), *recipe.value.walk()]
        if obstacle := next((term.value for term in terms if term.form is Form.UNKNOWN), None):
            sketch = self.first_value(value, site)
            parts = () if sketch.obstacle else (sketch,)
            return Recipe(Term(Form.UNKNOWN, parts=parts, value=obstacle))
        return recipe

    def _replayed(self, value: Value, site: Site) -> Recipe:
        recipe = Recipe(constant(None))
        events = sorted(self._events_behind(value), key=self.order.__getitem__)
        for event in events:
            self.move_to(event.site)
            # A copied module's tensors have the history of their originals.
            span = range(self.order[events[0]], self.order[event])
            if _written(event) and any(position in span for position in self.copies):
                return Recipe(self.unknown("this may change a tensor or only a copy of it"))
            recipe.steps += self._steps(event, recipe)
        self.move_to(site)
        recipe.value = self.term(value)
        return recipe

    def known(self, value: Value) -> Term | None:
        return self.bound.get(identity(value)) if isinstance(value, Symbol) else None

    def dynamic(self, value: Symbol | Tensor | Parameter | Module | Choice) -> Term:
        if isinstance(value, Symbol):
            if value.conjuncts:
                return program.operation("and", *map(self.term, value.conjuncts))
            event = self.journal.computed.get(identity(value))
            if self.is_exact and event and not self._is_timeless(event):
                return self.unknown("whether this tensor is computed is symbolic")
            return self.formula(event.symbol if event else value)
        if isinstance(value, Parameter) and data_of(value) is not None:
            if value is self.subject or not self.is_exact or id(value) not in self.saved:
                return self.term(data_of(value))
        if isinstance(value, Choice):
            test = self.test(value.condition)
            if test.obstacle or value.condition.role is not Role.BRANCH:
                return self.unknown(f"it depends on {value.condition.text}, which is symbolic")
            return Term(Form.CONDITIONAL, parts=(test, self.term(value.yes), self.term(value.no)))
        return self.unknown(f"this tensor is computed from the first values of {_name(value)}")

    def formula(self, symbol: Symbol) -> Term:
        # A model is built on the processor, and one that changes its precision is not exported.
        owner, name = identities.member_read(symbol) or (None, "")
        if array := array_of(owner):
            if name == "device":
                return call(dotted("torch.device"), constant("cpu"))
            if name == "dtype" and array.dtype and not array.is_numpy:
                return self.outside(f"torch.{array.dtype}")
        return super().formula(symbol)

    def _is_timeless(self, event: Computed) -> bool:
        """Whether it gives the same wherever it is computed, given the same operands."""
        used = [event.original, *identities.operands(event.symbol)]
        is_written = any(key in self.writes for key in self._storage(tuple(used)))
        is_random = allowed.is_random(identities.callee_name(event.symbol))
        return event.is_fact or not (is_written or is_random)

    def _steps(self, event: Event, recipe: Recipe) -> list[Step]:
        undecided = [item for item in event.conditions if item.role is not Role.CONTEXT]
        if isinstance(event, Computed) and (event.is_fact or undecided) and not _written(event):
            return []  # It is written into the expression that uses it.
        if undecided:
            return [Step(Action.ASSIGN, self.unknown(f"{undecided[0].text} is symbolic"))]
        if isinstance(event, Effect):
            if event.label != "set item":
                return [Step(Action.ASSIGN, self.unknown("this may change a tensor in place"))]
            owner, key, item = map(self.term, event.values)
            return [Step(Action.ASSIGN, item, program.index(owner, key))]
        assert isinstance(event, Computed)
        value, name = self.formula(event.symbol), identities.callee_name(event.symbol)
        if allowed.is_random(name):
            value = self.unknown(f"{name} makes a random tensor that no checkpoint holds")
        variable = self.bound[identity(event.original)] = Term(
            Form.VARIABLE, f"t{next(self.numbers)}"
        )
        if given := self.journal.names.get((None, identity(event.original))):
            recipe.names[variable.name] = given
        if event.is_update and value.form is Form.OPERATOR:
            return [
                Step(Action.ASSIGN, value.parts[0], variable),
                Step(Action.UPDATE, value.parts[1], variable, sign=value.name),
            ]
        return [Step(Action.ASSIGN, value, variable, is_pure=not _written(event))]

    def _events_behind(self, value: Value) -> set[Event]:
        found: set[Event] = set()
        pending: list[Value] = [value]
        while pending:
            for part in inner_values([pending.pop()]):
                if isinstance(part, Parameter):
                    pending.append(data_of(part))
                elif isinstance(part, Choice):
                    pending += [part.condition.test, *leaves(part)]
                elif isinstance(part, Symbol):
                    pending += part.conjuncts
                    made = self.journal.computed.get(identity(part))
                    for event in (made, *self.writes.get(identity(part), ())):
                        if event and event in self.order and event not in found:
                            found.add(event)
                            pending += _used(event)
        return found

    def _storage(self, value: Value) -> Iterator[Hashable]:
        """The tensors whose memory a value may share."""
        pending, seen = [value], set[Hashable]()
        while pending:
            for part in inner_values([pending.pop()]):
                if isinstance(part, Parameter) and id(part) not in seen:
                    seen.add(id(part))
                    yield id(part)
                    pending.append(data_of(part))
                elif isinstance(part, Choice):
                    pending += leaves(part)
                elif isinstance(part, Symbol) and (key := identity(part)) not in seen:
                    seen.add(key)
                    event = self.journal.computed.get(key)
                    if event and not event.is_fact:
                        yield key
                        pending += _viewed(event)


def _name(value: Value) -> str:
    declaration = value.declaration if isinstance(value, Module | Parameter) else None
    return declaration.path if declaration else "a weight"


def _used(event: Event) -> list[Value]:
    if isinstance(event, Computed):
        owner, name = identities.member_read(event.symbol) or (None, "")
        is_settled = name in ("device", "dtype") and array_of(owner)
        return [] if is_settled else identities.operands(event.symbol)
    return list(event.values) if isinstance(event, Effect) else []


def _viewed(event: Computed) -> list[Value]:
    symbol = event.symbol
    operands = identities.operands(symbol)
    if symbol.called:
        name = identities.callee_name(symbol)
        is_new = name in _COPIES or name.endswith("_like") or name.startswith("new_")
        return [] if is_new else operands
    is_part = symbol.form is not None and symbol.form[0].startswith(("{}.", "{}["))
    return operands[:1] if is_part or event.is_update else []


def _written(event: Event) -> list[Value]:
    if isinstance(event, Computed):
        operands = identities.operands(event.symbol)
        if event.symbol.called and not identities.is_understood(event.symbol):
            return operands  # Unknown code may do anything with what it is given.
        return operands[:1] if event.is_update else identities.written_by(event.symbol)
    if isinstance(event, Effect) and event.label in ("set item", "set attribute", "update"):
        is_flag = event.label == "set attribute" and event.values[1] != "data"
        return [] if is_flag else [event.values[0]]
    return []
