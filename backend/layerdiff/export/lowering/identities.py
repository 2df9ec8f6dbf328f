"""Which of the evaluator's values are one object when the model runs, and what each is made of."""

from collections.abc import Hashable, Iterator

from layerdiff.export import allowed
from layerdiff.projection.choices import parts
from layerdiff.projection.values import (
    SCALARS,
    Choice,
    Dict,
    Instance,
    List,
    Module,
    Parameter,
    Sometimes,
    Symbol,
    Tensor,
    Value,
    items_of,
)
from layerdiff.source.codebase import External

_DEPTH = 6
_QUESTIONS = frozenset({"is_tensor", "len", "isinstance", "get_default_dtype", "finfo", "iinfo"})


def identity(value: Value, depth: int = _DEPTH) -> Hashable:
    """Equal symbols can be two tensors, so a symbol is the computation that made it.

    A container is what it holds, as a program never changes one.
    """
    match value:
        case Symbol(weight=Parameter() as weight):
            return id(weight)
        case Symbol():
            return id(value.called or value.form) if value.called or value.form else value
        case Tensor():
            return value
        case Sometimes() if depth:
            return identity(value.value, depth - 1), *map(id, value.conditions)
        case tuple() | List() | Dict() | Instance() if depth and not isinstance(value, Module):
            held = ((key, identity(item, depth - 1)) for key, item in entries(value))
            return value.type if isinstance(value, Instance) else type(value).__name__, *held
    return repr(value) if isinstance(value, SCALARS) else id(value)


def resolved(value: Value) -> Value:
    """A weight of a torch layer as itself, rather than as the attribute that it was read from."""
    return value.weight if isinstance(value, Symbol) and value.weight else value


def entries(value: Value) -> list[tuple[Hashable, Value]]:
    """The items of a container, each with its position or key."""
    match value:
        case tuple() | List():
            return list(enumerate(items_of(value)))
        case Dict() | Instance() if not isinstance(value, Module):
            return list(value.slots.items())
    return []


def is_training(value: Value) -> bool:
    return isinstance(value, Symbol) and (value.key, value.text) == ("training", "self.training")


def is_dynamic(value: Value) -> bool:
    """Whether any of it is known only when the model runs."""
    return any(
        isinstance(part, Tensor | Parameter | Choice | Symbol) and not is_training(part)
        for part in parts(value)
    )


def member_read(symbol: Value) -> tuple[Value, str] | None:
    """The owner and the name, if a symbol is an attribute."""
    match symbol:
        case Symbol(form=("{}.{}", (owner, Symbol(key=name)))) if name.isidentifier():
            return owner, name
        case Symbol(form=(str(template), (owner,))) if template.startswith("{}."):
            return (owner, template[3:]) if template[3:].isidentifier() else None
    return None


def outside_name(value: Value) -> str | None:
    """The dotted name of something from outside the repository, also where it was described."""
    if isinstance(value, External):
        return value.name
    if isinstance(value, Symbol) and not (value.form or value.called) and value.not_none:
        is_name = "." in value.key and all(map(str.isidentifier, value.key.split(".")))
        return value.key if is_name else None
    return None


def callee_name(symbol: Symbol) -> str:
    """The last name of the function or method whose result a symbol is."""
    callee = symbol.called[0] if symbol.called else None
    read = member_read(callee)
    return read[1] if read else (outside_name(callee) or "").rpartition(".")[2]


def is_understood(symbol: Symbol) -> bool:
    """Whether it is a call of something that only computes."""
    callee = symbol.called[0] if symbol.called else None
    if read := member_read(callee):
        return allowed.is_method(read[1]) and not isinstance(read[0], Module)
    return allowed.is_global(outside_name(callee) or "")


def operands(symbol: Symbol) -> list[Value]:
    """What it is computed from. A method's receiver comes first."""
    if symbol.called:
        callee, arguments = symbol.called
        read = member_read(callee)
        return [read[0], *arguments.values] if read else arguments.values
    if read := member_read(symbol):
        return [read[0]]
    return list(symbol.form[1] if symbol.form else symbol.conjuncts)


def inner_values(values: list[Value]) -> Iterator[Value]:
    """Like `parts`, but from left to right and without looking into choices."""
    pending, seen = values[::-1], set()
    while pending:
        value = resolved(pending.pop())
        if id(value) not in seen:
            seen.add(id(value))
            yield value
            if isinstance(value, slice):
                pending += [value.step, value.stop, value.start]
            elif isinstance(value, Sometimes):
                pending.append(value.value)
            else:
                pending += [item for _, item in reversed(entries(value))]


def written_by(symbol: Symbol) -> list[Value]:
    """What a call changes in place."""
    if not symbol.called:
        return []
    keywords = symbol.called[1].keywords
    if "out" in keywords:
        return [keywords["out"]]
    is_in_place = callee_name(symbol).endswith("_") or keywords.get("inplace") is True
    return operands(symbol)[:1] if is_in_place else []


def reads_only_facts(symbol: Symbol) -> bool:
    """Whether it asks about its operands' sizes and types, and not about their contents."""
    if symbol.called:
        return callee_name(symbol) in allowed.FACT_METHODS | _QUESTIONS
    if read := member_read(symbol):
        return read[1] in allowed.FACTS
    return bool(symbol.form and symbol.form[0].startswith(("len(", "isinstance(", "{} is ")))
