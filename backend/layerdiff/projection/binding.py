"""Gives the arguments of a torch call their names and defaults, so that spelling does not count."""

import ast
from functools import lru_cache

import msgspec

from layerdiff.catalog import Accepts, Passing, Signature
from layerdiff.projection.choices import holds_tensor, is_tensor, leaves, map_leaves, may_be_missing
from layerdiff.projection.symbols import TENSOR, argument, is_constant, named
from layerdiff.projection.trace import Argument
from layerdiff.projection.values import (
    MISSING,
    SCALARS,
    Arguments,
    Choice,
    List,
    Sometimes,
    Spread,
    Symbol,
    Value,
    amended,
    is_definite,
    items_of,
)

_NUMPY_NAMES = {"axis": "dim", "keepdims": "keepdim"}


class Binding(msgspec.Struct):
    values: dict[str, Value] = msgspec.field(default_factory=dict)
    arguments: dict[str, Argument] = msgspec.field(default_factory=dict)

    def add(self, name: str, value: Value, given: Arguments, default: str | None = None) -> None:
        self.values[name] = value
        described = argument(value, given)
        if holds_tensor(value):
            # Which tensors, and how many, is told by the edges.
            symbol = (
                Symbol(described.value.text, TENSOR) if _is_only_tensors(value) else described.value
            )
            described = amended(described, value=symbol, is_connection=True)
        elif default is not None and _is_default(value, described.value, default):
            described = _default(default)
        self.arguments[name] = described


@lru_cache(maxsize=1024)
def _default(text: str) -> Argument:
    return Argument(named(text), is_default=True)


@lru_cache(maxsize=1024)
def _number(default: str) -> object:
    return ast.literal_eval(default) if default.lstrip("-")[:1].isdigit() else None


def bind(signatures: tuple[Signature, ...], given: Arguments) -> Binding:
    """Uses the first signature that fits. Without one, arguments keep their positions."""
    for is_strict in (True, False):
        for signature in signatures:
            if binding := _try(signature, given, is_strict):
                return binding
    return by_position(given)


def by_position(given: Arguments, binding: Binding | None = None, start: int = 0) -> Binding:
    binding = binding or Binding()
    for index, value in list(enumerate(given.positional))[start:]:
        binding.add(str(index), value, given)
    spreads = 0
    for name, value in given.keywords.items():
        if isinstance(name, Spread):
            name, spreads = "**" + "'" * spreads, spreads + 1
        if name not in binding.values:
            binding.add(name, value, given)
    return binding


def _try(signature: Signature, given: Arguments, is_strict: bool) -> Binding | None:
    known = {parameter.name for parameter in signature}
    keywords = {
        name if name in known or isinstance(name, Spread) else _NUMPY_NAMES.get(name, name): value
        for name, value in given.keywords.items()
    }
    remaining = list(given.positional)
    is_unpacked = any(isinstance(name, Spread) for name in keywords)
    knows_defaults = not has_unpacking(given)
    binding = Binding()
    for parameter in signature:
        name = parameter.name
        if parameter.kind is Passing.KEYWORDS:
            known |= {key for key in keywords if isinstance(key, str)}
            continue
        if parameter.kind is Passing.VARIADIC and remaining:
            _add_variadic(binding, name, remaining, given)
            remaining = []
            continue
        if remaining and isinstance(remaining[0], Sometimes):
            is_unpacked = True
        if (
            parameter.kind is Passing.POSITIONAL
            and remaining
            and not isinstance(remaining[0], Sometimes)
        ):
            if name in keywords:
                return None
            value = remaining.pop(0)
        elif name in keywords:
            value = _or_default(keywords[name], parameter.default)
        elif is_unpacked:
            continue  # What was unpacked may hold it, so its default proves nothing.
        elif parameter.required:
            return None
        else:
            if parameter.default is not None and not name.startswith("_"):
                binding.arguments[name] = _default(parameter.default)
            continue
        if is_strict and not _accepts(parameter.accepts, value):
            return None
        binding.add(name, value, given, parameter.default if knows_defaults else None)
    if (remaining and is_definite(remaining)) or any(
        isinstance(name, str) and name not in known for name in keywords
    ):
        return None
    if not remaining and binding.values.keys() >= keywords.keys():
        return binding
    rest = Arguments(given.positional, keywords, given.sources)
    return by_position(rest, binding, len(given.positional) - len(remaining))


def _or_default(value: Value, default: str | None) -> Value:
    """An entry of `**options` that only some branches set."""
    if not isinstance(value, Choice) or default is None:
        return value
    return (
        map_leaves(value, lambda leaf: named(default) if leaf is MISSING else leaf)
        if may_be_missing(value)
        else value
    )


def has_unpacking(given: Arguments) -> bool:
    return not is_definite(given.positional) or any(isinstance(k, Spread) for k in given.keywords)


def _add_variadic(binding: Binding, name: str, values: list[Value], given: Arguments) -> None:
    """`view(a, b)` and `view((a, b))` are the same call."""
    if len(values) > 1 and isinstance(values[0], str) and holds_tensor(tuple(values)):
        binding.add("equation", values[0], given)  # As `einsum` takes it.
        values = values[1:]
    if len(values) == 1 and isinstance(whole := values[0], tuple | List):
        binding.add(name, items_of(whole), given)
        return
    if len(values) == 1 and not isinstance(values[0], (*SCALARS, Sometimes)):
        binding.add(name, values[0], given)
        return
    binding.add(name, tuple(values), given)
    if not is_constant(tuple(values)):
        texts = ", ".join(argument(value, given).text for value in values)
        binding.arguments[name] = amended(binding.arguments[name], source=f"({texts})")


def _accepts(accepts: Accepts, value: Value) -> bool:
    if accepts is Accepts.TENSOR:
        return value is None or not isinstance(value, SCALARS)
    return accepts is Accepts.ANY or not holds_tensor(value)


def _is_default(value: Value, described: Symbol, default: str) -> bool:
    if described.key == default:
        return True
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return is_number and _number(default) == value


def _is_only_tensors(value: Value) -> bool:
    match value:
        case tuple() | List():
            items = items_of(value)
            flat = (item.value if isinstance(item, Sometimes) else item for item in items)
            return all(is_tensor(item) and _is_only_tensors(item) for item in flat)
        case Choice():
            return all(leaf is None or _is_only_tensors(leaf) for leaf in leaves(value))
    return is_tensor(value)
