"""Gradient checkpointing, which runs the same layers again only to save memory.

Models spell it as a branch with the same calls in both arms. Drawn as written, that would double
the graph at every level, so the arm that checkpoints is left out. Its statement is recorded as an
effect, so an edit to it is still reported.
"""

from layerdiff.graph.families import Family
from layerdiff.projection.listener import Listener
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import call_of, named
from layerdiff.projection.trace import Card
from layerdiff.projection.values import Arguments, Condition, Role

_LABEL = "with checkpointing"


def condition(machine: Machine, arguments: Arguments, options: Arguments) -> Condition:
    machine.effect("checkpoint", *arguments.values)
    test = call_of(named("checkpoint"), options)
    label = "" if isinstance(machine, Listener) and machine.is_literal else _LABEL
    return Condition(label, test, role=Role.CONTEXT, statement=machine.statement)


def repeats(arm: list[Card], other: list[Card]) -> bool:
    """Whether an arm does nothing but checkpoint the calls of the other."""
    is_checkpointed = all(any(item.text == _LABEL for item in card.conditions) for card in arm)
    return bool(arm) and is_checkpointed and _calls(arm) == _calls(other)


def keep_one(frame: Card, dropped: list[Card], kept: list[Card], branch: Condition) -> None:
    gone = set(dropped)
    frame.children[:] = [card for card in frame.children if card not in gone]
    for card in kept:
        card.conditions = tuple(item for item in card.conditions if item is not branch)


def _calls(cards: list[Card]) -> set[object]:
    inside = (inner for card in cards for inner in card.walk())
    return {card.declaration or card.type for card in inside if card.family is not Family.CONTAINER}
