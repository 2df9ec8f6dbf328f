"""Calls that cannot be seen into: a card where tensors go in, otherwise a symbol."""

import ast
from collections.abc import Iterator

from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Kind
from layerdiff.projection import adapters, cards, outside
from layerdiff.projection.binding import by_position
from layerdiff.projection.choices import holds_tensor
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import call_of, describe, named
from layerdiff.projection.trace import Argument, Card, Declaration
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Bound,
    Class,
    Function,
    Method,
    Origin,
    Symbol,
    Tensor,
    Value,
    amended,
)
from layerdiff.source.codebase import External
from layerdiff.source.syntax import Comprehension, walk

_CONDITIONAL = ast.If | ast.IfExp | ast.BoolOp | ast.For | ast.While | ast.Try | Comprehension
_LISTED_CALLS = 8


def unknown_call(machine: Machine, callee: Value, arguments: Arguments, why: str = "") -> Value:
    symbol = describe(callee)
    hides = machine.escape(callee)
    passed = machine.escape(*arguments.values)
    if isinstance(callee, External) and callee.name in adapters.DYNAMIC_LOOKUPS:
        machine.coverage.is_dynamic = True
        machine.notes.append(machine.note(f"{symbol.text} finds code by a computed name"))
    declaration, method = _declared(symbol)
    is_fed = holds_tensor(
        (callee.receiver if isinstance(callee, Method) else None, *arguments.values)
    )
    if machine.frame and ((machine.draws and is_fed) or (declaration and not method)):
        card = _card(machine, callee, arguments, why)
        card.hides, card.calls = hides + passed, _calls_inside(hides)
        machine.mutation()  # For all that is known of it.
        card.receiver = machine.module.cls if machine.module else None
        return Tensor(card)
    result = call_of(symbol, arguments)
    machine.effect("call", result)
    if isinstance(callee, External) and callee.name.startswith(adapters.RANDOM):
        result = amended(result, reads=(*result.reads, machine.heap.tick()))
    if (
        machine.is_building
        and (known := outside.follow(machine, callee, arguments, result, why)) is not MISSING
    ):
        return known
    origin = Origin(symbol, by_position(arguments).arguments, machine.site(), why)
    return amended(result, origin=origin, hides=hides + passed)


def _declared(symbol: Symbol) -> tuple[Declaration | None, str]:
    """The unknown attribute that is being called, and the way from it to the callee."""
    if symbol.declaration:
        return symbol.declaration, ""
    if symbol.receiver and isinstance(owner := symbol.receiver[0], Symbol):
        declaration, method = _declared(owner)
        if declaration and (owner.origin or method or declaration.kind is Kind.OPAQUE):
            return declaration, f"{method}.{symbol.receiver[1]}".lstrip(".")
    return None, ""


def _card(machine: Machine, callee: Value, arguments: Arguments, why: str) -> Card:
    symbol = describe(callee)
    written = ast.unparse(machine.node.func) if isinstance(machine.node, ast.Call) else symbol.text
    declaration, method = _declared(symbol)
    if isinstance(callee, Method):
        arguments = arguments.with_positional(callee.receiver, *arguments.positional)
    binding = by_position(arguments)
    if declaration:
        declaration.kind = Kind.OPAQUE
        card = cards.add_call(machine, declaration, binding)
        if method:
            card.arguments["method"] = Argument(named(method))
        name = declaration.title if declaration.path.endswith("*") else declaration.path
        written = f"{name} ({declaration.type})" if declaration.type else name
    else:
        type_name = _identity(callee, symbol)
        title = type_name.rpartition(".")[2]
        card = cards.add(machine, Kind.OPAQUE, type_name, title, Family.UNCLASSIFIED, binding)
        if isinstance(callee, Symbol):
            card.arguments["callee"] = Argument(symbol, written)
    card.yields_several = True
    why = why or (symbol.origin.why if symbol.origin else "")
    if not why and symbol.hides and isinstance(symbol.hides[0], Function):
        why = "it is wrapped or replaced by code that cannot be followed"
    why = why or (
        "it comes from outside the repository"
        if _is_outside(callee, symbol)
        else "its value is not known from source"
    )
    card.note = machine.note(f"{written} is not expanded: {why}")
    return card


def _is_outside(callee: Value, symbol: Symbol) -> bool:
    origin = symbol.origin.callee if symbol.origin else None
    return isinstance(callee, External) or (origin is not None and origin.not_none)


def _identity(callee: Value, symbol: Symbol) -> str:
    match callee:
        case External(name) | Method(name=name):
            return name
        case Function() | Class():
            return callee.name
        case Bound():
            return callee.function.name
    if symbol.receiver:
        return symbol.receiver[1]
    if symbol.hides and isinstance(symbol.hides[0], Function):
        return symbol.hides[0].name
    return symbol.text if symbol.text.isidentifier() else "call"


def _calls_inside(hides: tuple[Function | Class, ...]) -> str | None:
    """What a hidden function calls: in order if it always runs in that order, else as a set."""
    if not hides or not isinstance(hides[0], Function):
        return None
    node = hides[0].node
    body: list[ast.AST] = [node.body] if isinstance(node, ast.Lambda) else list(node.body)
    calls = [name for statement in body for name in _in_evaluation_order(statement)]
    is_ordered = not any(isinstance(item, _CONDITIONAL) for part in body for item in walk(part))
    listed = calls if is_ordered else sorted(set(calls))
    shown = [*listed[:_LISTED_CALLS], *(["…"] if len(listed) > _LISTED_CALLS else [])]
    return (" → " if is_ordered else ", ").join(shown) or None


def _in_evaluation_order(node: ast.AST) -> Iterator[str]:
    for child in ast.iter_child_nodes(node):
        yield from _in_evaluation_order(child)
    match node:
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
            yield name
