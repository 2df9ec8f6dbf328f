"""Comparisons: equality, order, identity and membership."""

import ast
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from layerdiff.graph.nodes import Kind
from layerdiff.projection import cards
from layerdiff.projection.choices import is_tensor, map_leaves, presume
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import has_key, is_mapping
from layerdiff.projection.operators import Sources, on_host
from layerdiff.projection.symbols import combine, negation
from layerdiff.projection.truth import Truth, all_of, any_of, flatten, negate
from layerdiff.projection.values import (
    MISSING,
    SCALARS,
    Arguments,
    Choice,
    Class,
    Function,
    List,
    Module,
    Parameter,
    Symbol,
    Tensor,
    Value,
    is_definite,
    items_of,
)
from layerdiff.source.codebase import External

_ORDERS: dict[type[ast.cmpop], tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("<=", operator.le),
    ast.Gt: (">", operator.gt),
    ast.GtE: (">=", operator.ge),
    ast.Eq: ("==", operator.eq),
    ast.NotEq: ("!=", operator.ne),
}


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
    if machine.draws and (is_tensor(left) or is_tensor(right)):
        return cards.infix(machine, compute.__name__, Arguments([left, right], {}, sources))
    if isinstance(node, ast.Eq | ast.NotEq):
        truth = decide(machine, left, lambda leaf: equals(leaf, right))
        return truth if isinstance(node, ast.Eq) else negate(truth)
    if (
        _is_plain(left)
        and _is_plain(right)
        and (result := on_host(compute, left, right)) is not MISSING
    ):
        return result
    return combine(f"{{}} {sign} {{}}", left, right, not_none=True)


def decide(machine: Machine, value: Value, question: Callable[[Value], Truth]) -> Truth:
    """Asks each arm of a choice. An open answer remembers what the model's defaults would give."""

    def ask(leaf: Value) -> Value:
        if leaf is MISSING:
            return MISSING
        answer = question(leaf)
        if isinstance(answer, Symbol) and isinstance(leaf, Symbol) and leaf.assumed is not MISSING:
            usual = presume(question(leaf.assumed))
            if answer.negates and usual is not MISSING:
                return negation(replace(answer.negates, assumed=not usual))
            return replace(answer, assumed=usual)
        return answer

    return flatten(machine, map_leaves(value, ask))


def equals(left: Value, right: Value) -> Truth:
    if _is_plain(left) and _is_plain(right):
        return left == right
    if isinstance(left, tuple | List) and isinstance(right, tuple | List):
        first, second = (
            side if isinstance(side, tuple) else items_of(side) for side in (left, right)
        )
        if is_definite(first) and is_definite(second) and len(first) <= 16:
            if type(left) is not type(right) or len(first) != len(second):
                return False
            if not any(isinstance(item, tuple | List) for item in first):
                return all_of(list(map(equals, first, second)))
    if _is_identifiable(left) and _is_identifiable(right):
        return left == right
    return combine("{} == {}", left, right, not_none=True)


def _is_plain(value: Value) -> bool:
    if isinstance(value, tuple):
        return all(isinstance(item, SCALARS) for item in value)
    return isinstance(value, SCALARS)


def _is_identifiable(value: Value) -> bool:
    """Whether it is certainly different from every other such value."""
    if isinstance(value, External):
        return value.name.startswith(("torch.nn.", "builtins."))
    return isinstance(value, (*SCALARS, Class, Function, Module))


def _is(left: Value, right: Value) -> Truth:
    if right is None and _is_never_none(left):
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
            return name.startswith(("torch.", "builtins."))
    return value is not None and not isinstance(value, Choice)


def _contains(machine: Machine, container: Value, item: Value) -> Truth:
    if isinstance(container, Choice):
        return decide(machine, container, lambda leaf: _contains(machine, leaf, item))
    if is_mapping(container):
        return has_key(machine, container, item)
    if isinstance(container, str) and isinstance(item, str):
        return item in container
    if isinstance(container, tuple | List):
        items = container if isinstance(container, tuple) else items_of(container)
        machine.step(len(items) // 16)
        if is_definite(items) and not isinstance(item, Symbol | Tensor | Parameter):
            return any_of([equals(item, candidate) for candidate in items])
    return combine("{} in {}", item, container, not_none=True)
