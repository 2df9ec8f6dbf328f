"""Finds the tensors in a call's arguments, and so the edges into its card."""

from collections.abc import Iterator

from layerdiff.projection.choices import leaves, parts
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import describe
from layerdiff.projection.trace import Card, Declaration, Operand
from layerdiff.projection.values import (
    SCALARS,
    Choice,
    Condition,
    Dict,
    Instance,
    List,
    Module,
    Parameter,
    Role,
    Sometimes,
    Tensor,
    Value,
    items_of,
)


def connect(machine: Machine, card: Card, values: dict[str, Value]) -> None:
    """Gives a card a port for each place where its arguments hold a tensor."""
    ports: dict[str, int] = {}
    for name, value in values.items():
        if isinstance(value, SCALARS):
            continue
        for place, source, route in _Search(machine).visit(value, name, ""):
            port = ports.setdefault(place, len(ports))
            if isinstance(source, Tensor):
                route += " carried" * source.carried
                card.operands.append(Operand(port, source.card, source.port, route))
            elif source.declaration:
                card.operands.append(Operand(port, source.declaration, "out", route))
    card.ports = list(ports)
    machine.step(len(card.operands))


class _Search:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.seen: set[tuple[object, str]] = set()

    def visit(
        self, value: Value, place: str, route: str
    ) -> Iterator[tuple[str, Tensor | Parameter, str]]:
        value = self.machine.narrow(value)
        if isinstance(value, Tensor):
            current = Tensor(value.card, value.port)
            if (current, place) not in self.seen and current in self.machine.overwritten.slots:
                self.seen.add((current, place))
                yield from self.visit(self.machine.overwritten.slots[current], place, route)
                return
        identity = ((value, "end") if isinstance(value, Tensor) else id(value), place)
        if identity in self.seen or place.count("[") > 8:
            return
        self.seen.add(identity)
        self.machine.step()
        match value:
            case Tensor() | Parameter(declaration=Declaration()):
                yield place, value, route
            case Choice(condition):
                opposite = condition.opposite()
                is_told = _is_guarded(value.yes, condition) or _is_guarded(value.no, opposite)
                for arm, taken in ((value.yes, condition), (value.no, opposite)):
                    yield from self.visit(arm, place, route if is_told else f"{route} {taken.key}")
            case Sometimes():
                route += " each" * any(item.role is Role.LOOP for item in value.conditions)
                untold = (item for item in value.conditions if not _is_guarded(value.value, item))
                yield from self.visit(
                    value.value, place, " ".join([route, *(c.key for c in untold)]).strip()
                )
            case tuple() | List():
                for index, item in enumerate(items_of(value)):
                    yield from self.visit(item, f"{place}[{index}]", route)
            case Dict() | Instance() if not isinstance(value, Module):
                for key, item in value.slots.items():
                    yield from self.visit(item, f"{place}[{describe(key).text}]", route)


def _is_guarded(value: Value, condition: Condition) -> bool:
    """Whether a tensor in the value was made under the condition, so its card shows it."""
    fact = (condition.test, condition.holds)
    options = leaves(value)  # These are cached, and mostly there is nothing inside them.
    inside = options if all(isinstance(item, Tensor) for item in options) else parts(value)
    return any(isinstance(part, Tensor) and fact in part.card.facts for part in inside)
