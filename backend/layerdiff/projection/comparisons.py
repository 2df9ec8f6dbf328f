"""Comparisons: equality, order, identity and membership."""

import ast
import operator
from collections.abc import Callable
from typing import Any, Literal

from layerdiff import catalog
from layerdiff.graph.nodes import Kind
from layerdiff.projection import cards, enums, sets, tensors
from layerdiff.projection.choices import is_tensor, map_leaves, presume
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import has_key, is_mapping
from layerdiff.projection.operators import Sources, on_host
from layerdiff.projection.protocols import special, unwrap
from layerdiff.projection.sequences import iterate
from layerdiff.projection.symbols import combine, negation
from layerdiff.projection.truth import Truth, all_of, any_of, flatten, negate, truth_of
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    SCALARS,
    Arguments,
    Cell,
    Choice,
    Class,
    Dict,
    Enumerated,
    Function,
    Instance,
    List,
    Module,
    Parameter,
    Partial,
    Range,
    Spread,
    Symbol,
    Tensor,
    Value,
    amended,
    is_definite,
    items_of,
)
from layerdiff.source.codebase import External, Namespace

_ORDERS: dict[type[ast.cmpop], tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("<=", operator.le),
    ast.Gt: (">", operator.gt),
    ast.GtE: (">=", operator.ge),
    ast.Eq: ("==", operator.eq),
    ast.NotEq: ("!=", operator.ne),
}
_MIRRORS: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.Gt,
    ast.Gt: ast.Lt,
    ast.LtE: ast.GtE,
    ast.GtE: ast.LtE,
}
_NESTING = 3


def compare(
    machine: Machine, node: ast.cmpop, left: Value, right: Value, sources: Sources
) -> Value:
    match node:
        case ast.Is() | ast.IsNot():
            truth = decide(machine, left, lambda leaf: _is(leaf, right))
            return truth if isinstance(node, ast.Is) else negate(truth)
        case ast.In() | ast.NotIn():
            truth = decide(machine, left, lambda leaf: _contains(machine, right, leaf))
            return truth if isinstance(node, ast.In) else negate(truth)
    sign, compute = _ORDERS[type(node)]
    machine.step(len(items_of(left)) // 4 if isinstance(left, List) else 0)
    if machine.draws and (is_tensor(left) or is_tensor(right)):
        return cards.infix(machine, compute.__name__, Arguments([left, right], {}, sources))
    if machine.is_configured:
        if (result := _of_objects(machine, type(node), left, right)) is not MISSING:
            return result
        left, right = unwrap(left), unwrap(right)
    if isinstance(node, ast.Eq | ast.NotEq):
        truth = decide(machine, left, lambda leaf: equals(leaf, right))
        return truth if isinstance(node, ast.Eq) else negate(truth)
    if _is_plain(left) and _is_plain(right):
        if (result := on_host(compute, left, right)) is not MISSING:
            return result
        machine.refuse("TypeError", f"{left!r} {sign} {right!r} cannot be decided")
    return combine(f"{{}} {sign} {{}}", left, right, not_none=True)


def _of_objects(machine: Machine, kind: type[ast.cmpop], left: Value, right: Value) -> Value:
    """A comparison that tensors, sets or a class's own methods define, else `MISSING`."""
    sign, compute = _ORDERS[kind]
    if tensors.array_of(left) or tensors.array_of(right):
        symbol = combine(f"{{}} {sign} {{}}", left, right, not_none=True)
        name = f"operator.{compute.__name__}"
        return tensors.compute(machine, name, Arguments([left, right]), symbol)
    if isinstance(left, List) and left.is_set and sign in sets.ORDERS:
        return sets.call_method(machine, left, sets.ORDERS[sign], Arguments([right]))
    if kind is ast.NotEq:
        equal = _of_objects(machine, ast.Eq, left, right)
        return MISSING if equal is MISSING else negate(truth_of(machine, equal))
    mirrored = _ORDERS[_MIRRORS.get(kind, kind)][1]
    for method, receiver, other in ((compute, left, right), (mirrored, right, left)):
        result = special(machine, receiver, f"__{method.__name__}__", other)
        if result is not MISSING and result != External("builtins.NotImplemented"):
            return result
    return MISSING


def decide(machine: Machine, value: Value, question: Callable[[Value], Truth]) -> Truth:
    """Asks each arm of a choice. An open answer remembers what the model's defaults would give."""

    def ask(leaf: Value) -> Value:
        if leaf is MISSING:
            return MISSING
        answer = question(leaf)
        if isinstance(answer, Symbol) and isinstance(leaf, Symbol) and leaf.assumed is not MISSING:
            usual = presume(question(leaf.assumed))
            if answer.negates and usual is not MISSING:
                return negation(amended(answer.negates, assumed=not usual))
            return amended(answer, assumed=usual)
        return answer

    return flatten(machine, map_leaves(value, ask))


def equals(left: Value, right: Value, depth: int = _NESTING) -> Truth:
    left, right = unwrap(left), unwrap(right)
    if _is_plain(left) and _is_plain(right):
        return left == right and isinstance(left, Range) == isinstance(right, Range)
    if _differ_in_kind(left, right):
        return False
    if depth and (pairs := _to_compare(left, right, depth == _NESTING)) is not None:
        return pairs is not False and all_of([equals(*pair, depth - 1) for pair in pairs])
    if _is_identifiable(left) and _is_identifiable(right):
        return left == right
    return combine("{} == {}", left, right, not_none=True)


def _to_compare(
    left: Value, right: Value, may_be_long: bool
) -> list[tuple[Value, Value]] | Literal[False] | None:
    """The parts on which two containers must agree. False if they cannot, None if unknown."""
    if isinstance(left, tuple | List) and isinstance(right, tuple | List):
        first, second = (items_of(side) for side in (left, right))
        is_plain = may_be_long and _is_plain(first) and _is_plain(second)
        if any(isinstance(side, List) and side.is_set for side in (left, right)):
            are_sets = all(isinstance(side, List) and side.is_set for side in (left, right))
            return ([] if set(first) == set(second) else False) if are_sets and is_plain else None
        if is_definite(first) and is_definite(second) and (is_plain or len(first) <= 16):
            is_alike = type(left) is type(right) and len(first) == len(second)
            return list(zip(first, second, strict=True)) if is_alike else False
    if isinstance(left, Dict) and isinstance(right, Dict) and len(left.slots) <= 16:
        parts = [part for side in (left, right) for entry in side.slots.items() for part in entry]
        if not any(isinstance(part, Symbol | Spread | Choice) for part in parts):
            is_alike = left.slots.keys() == right.slots.keys()
            return [(v, right.slots[key]) for key, v in left.slots.items()] if is_alike else False
    return None


def _differ_in_kind(left: Value, right: Value) -> bool:
    """Whether one is a container and the other something that no container equals."""
    return any(
        (isinstance(first, tuple | List | Dict) and _is_identifiable(second))
        or (isinstance(first, Instance) and isinstance(second, None | bool))
        or (isinstance(first, External) and isinstance(second, str) and catalog.has(first.name))
        for first, second in ((left, right), (right, left))
    )


def _is_plain(value: Value) -> bool:
    if isinstance(value, tuple):
        return all(isinstance(item, SCALARS) for item in value)
    return isinstance(value, SCALARS)


def _is_identifiable(value: Value) -> bool:
    """Whether it is certainly different from every other such value."""
    if isinstance(value, External):
        is_layer = catalog.layer(value.name) is not None
        return is_layer or value.name.startswith(("torch.nn.", "builtins.", "dataclasses."))
    if type(value) is Instance:
        return value.is_unique or value.type == "builtins.object"
    return isinstance(value, (*SCALARS, Class, Function, Module, Enumerated, Partial, Namespace))


def _is(left: Value, right: Value) -> Truth:
    if right is None and _is_never_none(left):
        return False
    if isinstance(left, Cell | Parameter) and isinstance(right, Cell | Parameter):
        return left is right
    if tensors.weight_of(left) and tensors.weight_of(right):
        return tensors.weight_of(left) is tensors.weight_of(right)
    if _differ_in_kind(left, right):
        return False
    if _is_identifiable(left) and _is_identifiable(right):
        return type(left) is type(right) and left == right
    return combine("{} is {}", left, right, not_none=True)


def _is_never_none(value: Value) -> bool:
    match value:
        case Symbol():
            return value.not_none
        case Tensor(card, port):
            return port == "out" and card.kind in (Kind.LAYER, Kind.OPERATION) and not value.carried
        case External(name):
            return name.startswith(
                ("torch.", "builtins.", "dataclasses.", "numpy.")
            ) or name.endswith(".__file__")
    return value is not None and not isinstance(value, Choice)


def _contains(machine: Machine, container: Value, item: Value) -> Truth:
    if isinstance(container, Choice):
        return decide(machine, container, lambda leaf: _contains(machine, leaf, item))
    if (answer := special(machine, container, "__contains__", item)) is not MISSING:
        return truth_of(machine, answer)
    container, item = unwrap(container), unwrap(item)
    is_listed = isinstance(container, Module) and ITEMS in container.slots
    if machine.is_building and (is_listed or enums.is_enumeration(machine, container)):
        container = tuple(iterate(machine, container))
    if (
        machine.is_building
        and type(container) is Instance
        and container.type == "argparse.Namespace"
    ):
        return has_key(machine, container, item)
    if is_mapping(container):
        return has_key(machine, container, item)
    if isinstance(container, str) and isinstance(item, str):
        return item in container
    if isinstance(container, tuple | List):
        items = items_of(container)
        if isinstance(container, List) and machine.is_building:
            items = tuple(container.source()) if container.source else items
            if container.reads_left is not None:
                container.reads_left = 0  # What the search has left of it is not followed.
        machine.step(len(items) // 16)
        if is_definite(items) and not isinstance(item, Symbol | Tensor | Parameter):
            return any_of([equals(item, candidate) for candidate in items])
    return combine("{} in {}", item, container, not_none=True)
