"""Turns the evaluator's values into terms. What it does not recognise is unknown, never guessed."""

import ast
import keyword
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable

from layerdiff.export import allowed, program
from layerdiff.export.lowering import identities
from layerdiff.export.lowering.events import note_at
from layerdiff.export.program import Form, Term, attribute, call, constant, dotted, operation
from layerdiff.projection import layers
from layerdiff.projection.classes import has_base
from layerdiff.projection.sequences import loop_over
from layerdiff.projection.symbols import TENSOR, combine, describe
from layerdiff.projection.trace import Card, Site
from layerdiff.projection.values import (
    SCALARS,
    Arguments,
    Choice,
    Class,
    Condition,
    Dict,
    Instance,
    List,
    Module,
    Parameter,
    Role,
    Sometimes,
    Symbol,
    Tensor,
    Value,
    items_of,
)
from layerdiff.source.codebase import External

_BINARY = re.compile(r"\{\} ([-+*/%@&|^<>]|//|\*\*|<<|>>|<=|>=|==|!=|is|in) \{\}")
_UNARY = re.compile(r"([-+~]|not) ?\{\}")
_BUILTIN = re.compile(r"(len|bool|isinstance)\(\{!s\}(, \{!s\})?\)")
_PARTS = 10_000


class Terms(ABC):
    site: Site
    """Where the value is used."""
    budget = _PARTS
    """What is left for the current step. Values share parts, and terms do not."""

    @abstractmethod
    def known(self, value: Value) -> Term | None:
        """The term that already stands for a value."""

    @abstractmethod
    def dynamic(self, value: Symbol | Tensor | Parameter | Module | Choice) -> Term: ...

    def move_to(self, site: Site) -> None:
        self.site, self.budget = site, _PARTS

    def unknown(self, message: str) -> Term:
        return Term(Form.UNKNOWN, value=note_at(self.site, message))

    def term(self, value: Value) -> Term:
        self.budget -= 1
        if self.budget < 0:
            return self.unknown("this value is too large to write out")
        if isinstance(value, SCALARS):
            return constant(value)
        value = identities.resolved(value)
        if found := self.known(value):
            return found
        match value:
            case Symbol() | Tensor() | Parameter() | Module() | Choice():
                return self.dynamic(value)
            case tuple():
                return program.tuple_of(self.items(value))
            case List(is_set=False):
                return Term(Form.LIST, parts=self.items(items_of(value)))
            case Dict():
                listed = [self.term(part) for entry in value.slots.items() for part in entry]
                return Term(Form.DICT, parts=tuple(listed))
            case slice():
                return Term(Form.SLICE, parts=self.items((value.start, value.stop, value.step)))
            case Instance() if _is_plain_record(value):
                fields = tuple(
                    program.keyword(str(name), self.term(item))
                    for name, item in value.slots.items()
                )
                return Term(Form.RECORD, value.type.rpartition(".")[2], fields, not value.is_record)
            case External(name):
                return self.outside(name)
        return self.unknown(f"{describe(value).text} is no tensor, constant or plain container")

    def outside(self, name: str) -> Term:
        if allowed.is_global(name):
            return dotted(name)
        owner, _, field = name.rpartition(".")
        if owner.removeprefix("torch.") in allowed.DTYPES and field in allowed.FIELDS:
            return attribute(self.outside(owner), field)
        return self.unknown(f"{name.removeprefix('builtins.')} is not one of torch's operations")

    def items(self, values: Iterable[Value]) -> tuple[Term, ...]:
        items = list(values)
        loops = Counter(item.conditions for item in items if isinstance(item, Sometimes))
        return tuple(
            self._sometimes(item, loops[item.conditions] == 1)
            if isinstance(item, Sometimes)
            else self.term(item)
            for item in items
        )

    def arguments(self, arguments: Arguments) -> tuple[Term, ...]:
        keywords = (
            program.keyword(name, self.term(value))
            if isinstance(name, str)
            else self.unknown(f"the arguments in **{name.symbol.text} are not known")
            for name, value in arguments.keywords.items()
            if not (value is None and name in ("device", "dtype"))
        )
        return *self.items(arguments.positional), *keywords

    def test(self, condition: Condition) -> Term:
        test = self.term(condition.test)
        return test if condition.holds else program.negated(test)

    def _optional(self, item: Sometimes) -> Term:
        """A list of an item, or an empty one."""
        first, *rest = item.conditions
        inner = Sometimes(item.value, tuple(rest)) if rest else item.value
        return self.term(Choice(first, List(0, (inner,)), List(0, ())))

    def _sometimes(self, item: Sometimes, is_alone: bool) -> Term:
        if all(condition.role is Role.BRANCH for condition in item.conditions):
            return Term(Form.STARRED, parts=(self._optional(item),))
        # A loop that no statement runs is the unpacking of something whose length is not known.
        match item.value, item.conditions:
            case Symbol(form=("each({!s})", (whole,))), [
                Condition(statement=None, test=Symbol(form=("len({!s})", (counted,))))
            ] if describe(whole) == counted:
                return Term(Form.STARRED, parts=(self.term(whole),))
            case Tensor(card, port), [
                Condition(statement=None, test=Symbol(form=("len({!s})", (counted,))))
            ] if port.endswith("[*]") and describe(Tensor(card, port[:-3])) == counted:
                return Term(Form.STARRED, parts=(self.term(Tensor(card, port[:-3])),))
            case value, [Condition(statement=None, test=count) as loop] if is_alone and (
                loop.text == loop_over(combine("range({!s})", count, atomic=True)).text
            ):
                copies = operation(
                    "*", Term(Form.LIST, parts=(self.term(value),)), self.term(count)
                )
                return Term(Form.STARRED, parts=(copies,))
        return self.unknown(f"the length of this sequence is not known ({item.conditions[0].text})")

    def formula(self, symbol: Symbol) -> Term:
        """The last step of a symbol's computation."""
        if symbol.called:
            return self._call(symbol, *symbol.called)
        if read := identities.member_read(symbol):
            return self._member(symbol, *read)
        if symbol.form is None:
            return self._described(symbol)
        template, values = symbol.form
        if found := _BINARY.fullmatch(template) or _UNARY.fullmatch(template):
            if found[1] == "not" and symbol.negates and symbol.negates.conjuncts:
                return program.negated(self.term(values[0]))
            return operation(found[1], *map(self.term, values))
        if found := _BUILTIN.fullmatch(template):
            return call(dotted(f"builtins.{found[1]}"), *map(self.term, values))
        match template, values:
            # With a stride, the evaluator keeps only the items that the index can select.
            case "{}[{!s}]", (owner, key) if not (
                isinstance(owner, tuple) and isinstance(key, Symbol) and key.stride
            ):
                return program.index(self.term(owner), self.term(key))
            case "{} if {} else {}", (yes, test, no):
                return Term(Form.CONDITIONAL, parts=self.items((test, yes, no)))
        return self._symbolic(symbol)

    def _symbolic(self, symbol: Symbol) -> Term:
        return self.unknown(f"{symbol.text} is symbolic: its value is not known from source")

    def _call(self, symbol: Symbol, callee: Value, arguments: Arguments) -> Term:
        if name := identities.outside_name(callee):
            return call(self.outside(name), *self.arguments(arguments))
        read = identities.member_read(callee)
        if read and identities.is_understood(symbol):
            return call(attribute(self.term(read[0]), read[1]), *self.arguments(arguments))
        return self._symbolic(symbol)

    def _member(self, symbol: Symbol, owner: Value, name: str) -> Term:
        if name.startswith("_") or (isinstance(owner, Module) and not layers.is_leaf(owner)):
            return self._symbolic(symbol)
        held = self.term(owner)
        # A name such as `config.width` says more than `config` alone.
        is_bare = isinstance(owner, Symbol) and not owner.called and held.form is Form.UNKNOWN
        return self._symbolic(symbol) if is_bare else attribute(held, name)

    def _described(self, symbol: Symbol) -> Term:
        """A value that the evaluator kept only as a symbol, where its key tells which it is."""
        if name := identities.outside_name(symbol):
            return self.outside(name)
        match symbol.reads:
            case (Card() as card,) if symbol.key.startswith(TENSOR):
                return self.term(Tensor(card, "out" + symbol.key.removeprefix(TENSOR)))
            case (Parameter() | Module() as held,) if symbol.key in (TENSOR, "⟨module⟩"):
                return self.term(held)
        try:
            value = ast.literal_eval(symbol.key)
        except (SyntaxError, ValueError, TypeError):
            return self._symbolic(symbol)
        items = value if isinstance(value, tuple) else (value,)
        is_plain = all(isinstance(item, SCALARS) for item in items)
        return constant(value) if is_plain else self._symbolic(symbol)


def _is_plain_record(instance: Instance) -> bool:
    """Whether it is a named tuple or a dataclass whose fields are all that there is to it."""
    cls, names = instance.cls, [instance.type.rpartition(".")[2], *map(str, instance.slots)]
    if not all(name.isidentifier() and not keyword.iskeyword(name) for name in names):
        return False
    if cls is None:
        return instance.is_record and "." not in instance.type
    is_bare = all(isinstance(base, Class) for base in cls.order)
    return has_base(cls, "NamedTuple") or (cls.is_dataclass and is_bare)
