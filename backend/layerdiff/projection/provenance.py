"""Tells an unknown that can only be data from one that may be a module or a parameter."""

from layerdiff.projection import adapters
from layerdiff.projection.choices import leaves, parts
from layerdiff.projection.values import (
    Bound,
    Cell,
    Choice,
    Class,
    Dict,
    Enumerated,
    Function,
    List,
    Method,
    Module,
    Parameter,
    Sometimes,
    Super,
    Symbol,
    Value,
)
from layerdiff.source.codebase import External


def stranger_in(value: Value) -> Value | None:
    """The unknown through which a value may be a module or a parameter, if there is one."""
    pending: list[Value] = [leaf for leaf in leaves(value) if isinstance(leaf, Symbol | External)]
    seen: set[int] = set()
    nearest: Value | None = None
    while pending:
        current = pending.pop()
        if id(current) in seen:
            continue
        seen.add(id(current))
        match current:
            case Module() | Parameter():
                return nearest or value
            case External(name) if not adapters.is_plain(name):
                return current
            case Symbol() if current.may_be_weight or (current.weight and nearest):
                return current
            case Symbol() if not (current.is_data or current.weight):
                nearest = nearest or current
                operands = _operands(current)
                if operands is None:
                    return current
                pending += operands
            case Choice() | Sometimes() | tuple() | List() | Dict():
                pending += _inside(current)
    return None


def _operands(symbol: Symbol) -> list[Value] | None:
    """What a symbol was made from, if it can be nothing but made from them."""
    if symbol.origin:
        return None
    if symbol.called:
        callee, arguments = symbol.called
        return [callee, *arguments.values] if isinstance(callee, External) else None
    if symbol.receiver:
        owner = symbol.receiver[0]
        return [owner] if isinstance(owner, Symbol) else None
    return list(symbol.form[1]) if symbol.form else None


def _inside(value: Value) -> list[Value]:
    match value:
        case Choice():
            return list(leaves(value))
        case Sometimes():
            return [value.value]
        case List() | Dict():
            return list(value.slots.values())
    assert isinstance(value, tuple)
    return list(value)


def reaches_state(value: Value) -> bool:
    """Whether code that gets a value can change, through it, what the evaluator keeps track of."""
    pending, seen = [value], set()
    while pending:
        for part in parts(pending.pop()):
            if id(part) in seen:
                continue
            seen.add(id(part))
            match part:
                case Enumerated():
                    pass
                case Cell() | Parameter() | Function() | Bound() | Class() | Super():
                    return True
                case Method():
                    pending.append(part.receiver)
                case Symbol() if part.weight or part.hides:
                    return True
                case Symbol() if not (part.is_data or part.origin):
                    pending += part.receiver[:1] if part.receiver else _operands(part) or ()
    return False
