"""Python computes an iterator's items when they are asked for; the evaluator does so at once.

A loop over a container is therefore given each item as it is by then. A generator cannot be run
again, so it is doubted where the time at which it ran can matter.
"""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from layerdiff.projection.machine import Machine
from layerdiff.projection.values import ITEMS, MISSING, Cell, Dict, Instance, List, Scope, Value
from layerdiff.source.syntax import walk

_State = list[tuple[Cell, object, Value]]
"""Slots with what they held. The key `Dict` stands for a dictionary's size."""


def by_position(read: Callable[[], tuple[Value, ...]]) -> Iterator[Value]:
    """The items of a list that may change while it is read."""
    place = 0
    while place < len(items := read()):
        yield items[place]
        place += 1


def by_key(machine: Machine, table: Dict, item_for: Callable[[Value], Value]) -> Iterator[Value]:
    keys = list(table.slots)
    for key in keys:
        if key not in table.slots:
            machine.doubt("this loop changes the keys of the dictionary that it runs over")
            return
        yield item_for(key)
        if len(table.slots) != len(keys):
            machine.refuse("RuntimeError", "the dictionary changes its size during the loop")


@contextmanager
def generating(machine: Machine, generator: List, code: ast.AST) -> Iterator[None]:
    """Around the evaluation of a generator's items. Notes what they were computed from."""
    if not machine.is_building:
        yield
        return
    before = _inputs(machine, machine.scope, code)
    yield
    generator.has_effects = _has_changed(before)
    after: _State = [(cell, key, _slot(cell, key)) for cell, key, _ in before]

    def items() -> Iterator[Value]:
        listed = generator.slots[ITEMS]
        assert isinstance(listed, tuple)
        for item in listed:
            machine.step(len(after) // 16)
            if _has_changed(after):
                machine.doubt("a generator is read after something that it uses has changed")
            yield item

    generator.source = items


def doubt_effects(machine: Machine, iterable: Value) -> None:
    """For a reader that may stop early, or that runs code between the items."""
    if isinstance(iterable, List) and iterable.has_effects:
        machine.doubt("when a generator changes what others can see is not followed")


def _slot(cell: Cell, key: object) -> Value:
    return len(cell.slots) if key is Dict else cell.slots.get(key, MISSING)


def _has_changed(state: _State) -> bool:
    return any(
        (now := _slot(cell, key)) is not old and not (isinstance(old, int) and now == old)
        for cell, key, old in state
    )


def _inputs(machine: Machine, scope: Scope, code: ast.AST) -> _State:
    """The outer variables that some code names, and the parts of their values that it may use."""
    variables, attributes = _words(code)
    state: _State = []
    pending: list[Value] = []
    holder: Scope | None = scope
    while holder:
        for name in variables & holder.slots.keys():
            pending.append(holder.slots[name])
            if holder is not scope:
                state.append((holder, name, holder.slots[name]))
        holder = holder.parent
    seen: set[Cell] = set()
    for cell in pending:
        if isinstance(cell, List | Dict | Instance) and cell not in seen:
            if isinstance(cell, List) and cell.reads_left is not None:
                continue
            seen.add(cell)
            keys = (*attributes, ITEMS) if isinstance(cell, Instance) else (Dict, *cell.slots)
            state += [(cell, key, _slot(cell, key)) for key in keys]
            pending += [cell.slots.get(key) for key in keys]
    machine.step(len(state) // 16)
    return state


@lru_cache(maxsize=1024)
def _words(code: ast.AST) -> tuple[frozenset[str], frozenset[str]]:
    nodes = list(walk(code))
    if isinstance(code, ast.GeneratorExp):
        # Python too evaluates the outermost iterable at once.
        at_once = set(walk(code.generators[0].iter))
        nodes = [node for node in nodes if node not in at_once]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return (
        frozenset(node.id for node in names)
        - (own if isinstance(code, ast.GeneratorExp) else set()),
        frozenset(node.attr for node in nodes if isinstance(node, ast.Attribute)),
    )
