"""Describes any value as a symbol: a text for people, and a key for comparison."""

from __future__ import annotations

import ast
import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache

from layerdiff.projection import limits
from layerdiff.projection.choices import is_tensor, leaves, parts, presume
from layerdiff.projection.trace import Argument
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    SCALARS,
    Arguments,
    Bound,
    Choice,
    Class,
    Condition,
    Dict,
    Function,
    Instance,
    List,
    Marker,
    Method,
    Module,
    Named,
    Parameter,
    Partial,
    Role,
    Sometimes,
    Spread,
    Super,
    Symbol,
    Tensor,
    Value,
    amended,
    items_of,
)
from layerdiff.source.codebase import External, Namespace, Unreadable
from layerdiff.source.outline import Reference, tokens_of
from layerdiff.source.reach import number_locals
from layerdiff.source.syntax import walk

TENSOR = "⟨tensor⟩"
_NEEDLESS = re.compile(r"(and |or )\((not [\w.]+(?:\(\))?)\)")
"""Parentheses that `ast.unparse` adds and people leave out."""
_TEXT_LENGTH = 200
_TOLD_LENGTH = 48
_KEY_LENGTH = 120


@lru_cache(maxsize=4096)
def named(text: str) -> Symbol:
    return Symbol(text, _short_key(text))


def renamed(value: Value, name: str) -> Value:
    """A value that reads as the variable it is put in, once its own story gets long."""
    if isinstance(value, Symbol) and _is_long_story(value.text) and not value.negates:
        return amended(value, text=name, atomic=True)
    if isinstance(value, Choice) and value.name is None:
        value.name = name
    return value


def _is_long_story(text: str) -> bool:
    return len(text) > _TOLD_LENGTH or text.startswith("each(")


def describe(value: Value) -> Symbol:
    if type(value) is Symbol:
        return value
    if isinstance(value, SCALARS):
        return _constant(value)
    return _external(value.name) if type(value) is External else _Describer().describe(value)


def combine(template: str, *values: Value, atomic: bool = False, not_none: bool = False) -> Symbol:
    """The symbol for an operation on values. Each `{}` is an operand, and `{!s}` a bare one."""
    symbols = list(map(describe, values))
    texts = [symbol.text if symbol.atomic else _Compound(symbol.text) for symbol in symbols]
    return Symbol(
        _short_text(template.format(*texts)),
        _short_key(f"({template.format(*[symbol.key for symbol in symbols])})"),
        _all_reads(symbols),
        atomic,
        not_none,
        form=(template, values),
    )


def attribute_of(value: Value, name: str) -> Symbol:
    """As `combine` would give it. Spelled out, as every weight that is read goes through here."""
    owner = describe(value)
    text = f"{owner.text}.{name}" if owner.atomic else f"({owner.text}).{name}"
    return Symbol(
        _short_text(text),
        _short_key(f"({owner.key}.{name})"),
        _all_reads([owner]),
        receiver=(value, name),
        form=("{}." + _escaped(name), (value,)),
    )


def call_of(callee: Value, arguments: Arguments, not_none: bool = False) -> Symbol:
    symbol = _Describer().call(callee, arguments)
    return amended(symbol, not_none=not_none, form=None, called=(callee, arguments))


def negation(symbol: Symbol) -> Symbol:
    if symbol.negates:
        return symbol.negates
    assumed = MISSING if symbol.assumed is MISSING else not symbol.assumed
    return amended(
        combine("not {}", symbol), negates=symbol, not_none=True, assumed=assumed, is_data=True
    )


def conjunction(symbols: list[Symbol]) -> Symbol:
    if len(symbols) == 1:
        return symbols[0]
    assumed = next(
        (item.assumed for item in symbols if item.assumed is MISSING or not item.assumed), True
    )
    joined = _join("", " and ", "", symbols)
    return amended(joined, atomic=False, conjuncts=tuple(symbols), assumed=assumed, is_data=True)


def condition_for(
    test: Symbol,
    source: ast.expr | None = None,
    statement: ast.stmt | None = None,
    role: Role = Role.BRANCH,
) -> Condition:
    """The condition that a test is true, worded as its source if there is one."""
    texts = _wordings(source) if source else (test.text, negation(test).text)
    return Condition(texts[0], test.negates or test, not test.negates, role, statement, texts[1])


def is_constant(value: Value) -> bool:
    if isinstance(value, SCALARS):
        return True
    if isinstance(value, Symbol | Tensor):
        return False
    return all(isinstance(part, tuple | slice | List | External) for part in parts(value))


def argument(value: Value, arguments: Arguments, is_default: bool = False) -> Argument:
    source = None if is_constant(value) else arguments.sources.get(id(value))
    return Argument(describe(value), source, is_default)


@lru_cache(maxsize=4096)
def _wordings(test: ast.expr) -> tuple[str, str]:
    first, second = (_NEEDLESS.sub(r"\1\2", ast.unparse(item)) for item in (test, _opposite(test)))
    return first, second


def _opposite(test: ast.expr) -> ast.expr:
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return operand
        case ast.Compare(left, [operator], rights):
            return ast.Compare(left, [_OPPOSITES[type(operator)]()], rights)
        case ast.BoolOp(ast.Or(), operands):
            return ast.BoolOp(ast.And(), list(map(_opposite, operands)))
    return ast.UnaryOp(ast.Not(), test)


_PAIRS: list[tuple[type[ast.cmpop], type[ast.cmpop]]] = [
    (ast.Is, ast.IsNot),
    (ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Lt, ast.GtE),
    (ast.Gt, ast.LtE),
]
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}


class _Compound(str):
    """A text that an operator could tear apart. As an operand it stands in parentheses."""

    def __format__(self, specification: str) -> str:
        return f"({self!s})"


def _constant(value: Value) -> Symbol:
    if isinstance(value, int) and value.bit_length() > limits.INTEGER_BITS:
        return _literal(hex(value))
    return _literal("..." if value is ... else repr(value))


@lru_cache(maxsize=4096)
def _literal(text: str) -> Symbol:
    return Symbol(_short_text(text), _short_key(text), not_none=text != "None")


@lru_cache(maxsize=4096)
def _setting(name: str, constant: Symbol) -> Symbol:
    """A config has dozens, and is described for every layer that it is given to."""
    return combine("{!s}={!s}", named(name), constant)


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _short_text(text: str) -> str:
    return text if len(text) <= _TEXT_LENGTH else f"{text[: _TEXT_LENGTH - 1]}…"


def _short_key(key: str) -> str:
    if len(key) <= _KEY_LENGTH:
        return key
    return "#" + hashlib.blake2b(key.encode(errors="surrogatepass"), digest_size=12).hexdigest()


def _all_reads(symbols: Iterable[Symbol]) -> tuple[object, ...]:
    reads: list[object] = []
    for symbol in symbols:
        reads += symbol.reads
    return tuple(dict.fromkeys(reads) if len(reads) > 1 else reads)


def _join(opening: str, separator: str, closing: str, symbols: list[Symbol]) -> Symbol:
    return Symbol(
        _short_text(opening + separator.join([symbol.text for symbol in symbols]) + closing),
        _short_key(f"({opening}{separator.join([symbol.key for symbol in symbols])}{closing})"),
        _all_reads(symbols),
        not_none=True,
    )


@lru_cache(maxsize=4096)
def _external(name: str) -> Symbol:
    if name.startswith("torch.nn.modules."):
        text = f"nn.{name.rpartition('.')[2]}"
    else:
        text = name.removeprefix("builtins.").replace("torch.nn.functional.", "F.")
    return Symbol(text, name, not_none=True)


class _Describer:
    """One description. It remembers what it has met, as values share parts and can hold cycles."""

    def __init__(self) -> None:
        self.done: dict[int, tuple[Value, Symbol]] = {}

    def describe(self, value: Value) -> Symbol:
        if type(value) is Symbol:
            return value
        if isinstance(value, SCALARS):
            return _constant(value)
        if type(value) is External:
            return _external(value.name)
        if isinstance(value, Choice) and value.description:
            return value.description
        if id(value) not in self.done:
            self.done[id(value)] = (value, named("…"))
            self.done[id(value)] = (value, self._compound(value))
        return self.done[id(value)][1]

    def call(self, callee: Value, arguments: Arguments) -> Symbol:
        listed = [self.describe(value) for value in arguments.positional]
        listed += sorted(
            (self._entry(*entry, "=") for entry in arguments.keywords.items()),
            key=lambda symbol: symbol.text.partition("=")[0],
        )
        return combine("{}{!s}", self.describe(callee), _join("(", ", ", ")", listed), atomic=True)

    def _all(self, values: Iterable[Value]) -> list[Symbol]:
        return [self.describe(value) for value in values]

    def _entry(self, key: Value, value: Value, separator: str) -> Symbol:
        if isinstance(key, Spread):
            return self.describe(key)
        if separator == "=" and type(key) is str and isinstance(value, SCALARS):
            return _setting(key, _constant(value))
        name = named(key) if separator == "=" and isinstance(key, str) else self.describe(key)
        return combine("{!s}" + separator + "{!s}", name, self.describe(value))

    def _compound(self, value: Value) -> Symbol:
        match value:
            case Module():
                return self._module(value)
            case tuple():
                return _join("(", ", ", ",)" if len(value) == 1 else ")", self._all(value))
            case List():
                opening, closing = "{}" if value.is_set else "[]"
                return _join(opening, ", ", closing, self._all(items_of(value)))
            case Dict():
                entries = [self._entry(*entry, ": ") for entry in value.slots.items()]
                return _join("{", ", ", "}", entries)
            case slice():
                bounds = [value.start, value.stop, *([] if value.step is None else [value.step])]
                return _join("", ":", "", self._all(named("") if b is None else b for b in bounds))
            case Choice():
                return self._choice(value)
            case Sometimes():
                tests = [Symbol(item.text, item.key, item.test.reads) for item in value.conditions]
                item = self.describe(value.value)
                described = _join("*[", " ", "]", [item, *tests])
                source = item.text.rstrip("'").removeprefix("each(").removesuffix(")")
                is_unpacked = [test.text for test in tests] == [f"for each of {source}"]
                return amended(described, text=f"*{source}") if is_unpacked else described
            case Tensor():
                return Symbol("tensor", TENSOR + value.port.removeprefix("out"), (value.card,))
            case Parameter(declaration=None):
                return self._built(value.type, value.arguments)
            case Parameter():
                assert value.declaration
                return Symbol(f"self.{value.declaration.title}", TENSOR, (value,))
            case Instance():
                fields = [self._entry(*entry, "=") for entry in value.slots.items()]
                fields += self._all([] if value.contents is MISSING else [value.contents])
                return _join(f"{value.type.rpartition('.')[2]}(", ", ", ")", fields)
        return self._code(value)

    def _choice(self, choice: Choice) -> Symbol:
        options = leaves(choice)
        if any(map(is_tensor, options)) and all(
            is_tensor(item) or item is None for item in options
        ):
            # Which tensor it is shows in the edges.
            described = Symbol("tensor", TENSOR, _all_reads(self._all(options)))
        else:
            condition = choice.condition
            arms = self._all(
                [choice.yes, choice.no] if condition.holds else [choice.no, choice.yes]
            )
            described = combine("{} if {} else {}", arms[0], condition.test, arms[1])
            described = amended(described, assumed=presume(choice))
            if choice.wording:
                described = amended(described, text=_short_text(_wordings(choice.wording)[0]))
            elif choice.name and len(described.text) > _TOLD_LENGTH:
                described = amended(described, text=choice.name, atomic=True)
        if not any(isinstance(option, tuple | List | Dict | Instance) for option in options):
            choice.description = described
        return described

    def _built(self, type_name: str, arguments: dict[str, Argument]) -> Symbol:
        given = [
            combine(_escaped(name) + "={!s}", item.value)
            for name, item in arguments.items()
            if not item.is_default
        ]
        return _join(f"{type_name.rpartition('.')[2]}(", ", ", ")", given)

    def _module(self, module: Module) -> Symbol:
        if module.is_held:
            path = module.declaration.path if module.declaration else None
            text = (
                f"self.{path}".rstrip(".") if path is not None else module.type.rpartition(".")[2]
            )
            return Symbol(text, "⟨module⟩", (module,), not_none=True)
        built = self._built(module.type, module.arguments)
        if ITEMS not in module.slots:
            return built
        return _join("", "", "", [built, *self._all(module.slots.values())])

    def _code(self, value: Value) -> Symbol:
        match value:
            case Class():
                return named(value.name)
            case Function():
                return self._function(value)
            case Bound():
                return attribute_of(self.describe(value.receiver), value.function.name)
            case Method():
                return attribute_of(self.describe(value.receiver), value.name)
            case Partial():
                given = value.arguments.with_positional(value.function, *value.arguments.positional)
                return self.call(named("partial"), given)
            case Namespace():
                return named(value.stem.replace("/", "."))
            case Unreadable():
                return named(value.note.file)
            case Spread():
                return combine("**{}", value.symbol)
            case Named():
                return self.describe(value.name)
            case Super():
                return named("super()")
        assert isinstance(value, Marker), f"{type(value).__name__} is not a value"
        return named("unset")

    def _function(self, function: Function) -> Symbol:
        """A top-level function is its name. A closure is also what it captured."""
        if isinstance(function.node, ast.Lambda):
            text, tokens = ast.unparse(function.node), tokens_of(function.node)
            spelled = [".".join(t.parts) if isinstance(t, Reference) else t for t in tokens]
            own = Symbol(_short_text(text), _short_key(" ".join(number_locals(spelled))))
        else:
            own = named(function.name)
        captured = list(function.defaults.values()) if function.scope.function else []
        if function.scope.function:
            names = (node.id for node in walk(function.node) if isinstance(node, ast.Name))
            captured += [function.scope.find(name) for name in dict.fromkeys(names)]
        kept = [value for value in captured if value is not MISSING]
        return amended(_join("", ",", "", [own, *self._all(kept)]), text=own.text)
