"""Puts cards into the frame that is being evaluated."""

from layerdiff import catalog
from layerdiff.catalog import Operator, Returns
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Kind
from layerdiff.projection import limits, undrawn
from layerdiff.projection.adapters.adapter import words
from layerdiff.projection.binding import Binding, bind
from layerdiff.projection.choices import is_tensor, leaves
from layerdiff.projection.listener import Listener
from layerdiff.projection.machine import Machine
from layerdiff.projection.operands import connect
from layerdiff.projection.symbols import named
from layerdiff.projection.trace import Argument, Card, Declaration
from layerdiff.projection.values import Arguments, Parameter, Symbol, Tensor, Value

_VIEWS = words("""
    __getitem__ view view_as narrow select squeeze unsqueeze transpose permute t T mT
    diagonal detach
""")
"""What always shares memory with its input."""


def add(
    machine: Machine, kind: Kind, type_name: str, title: str, family: Family, binding: Binding
) -> Card:
    assert machine.frame
    machine.card_count += 1
    if machine.card_count > limits.CARDS:
        raise limits.LimitReached(f"the limit of {limits.CARDS:,} cards")
    site = machine.site()
    card = Card(
        kind=kind,
        type=type_name,
        title=title,
        family=family,
        arguments=binding.arguments,
        values=binding.values,
        conditions=site.conditions,
        site=site,
        frame=machine.frame,
        within=tuple(guard.condition for guard in machine.guards),
    )
    connect(machine, card, binding.values)
    machine.frame.children.append(card)
    return card


def add_call(machine: Machine, declaration: Declaration, binding: Binding) -> Card:
    """A card for one call of something that the model declares."""
    card = add(
        machine, declaration.kind, declaration.type, declaration.title, declaration.family, binding
    )
    card.modifier, card.declaration = declaration.modifier, declaration
    return card


def operation(
    machine: Machine, operator: Operator, arguments: Arguments, is_infix: bool = False
) -> Value:
    """A call of a torch function or tensor method. Outside `forward` it is a symbol."""
    if not machine.draws or operator.returns is Returns.SCALAR:
        return undrawn.operation(machine, operator, arguments)
    binding = bind(operator.signatures, arguments)
    card = add(machine, Kind.OPERATION, operator.type, operator.title, operator.family, binding)
    if isinstance(machine, Listener):
        machine.drew(card, operator, arguments, is_infix)
    card.yields_several = operator.returns is Returns.TENSORS or (
        operator.returns is Returns.EITHER and len(card.ports) == 1 and len(binding.values) > 1
    )
    if operator.type.rpartition(".")[2] in _VIEWS and len(card.ports) == 1 and arguments.positional:
        card.views = arguments.positional[0] if is_tensor(arguments.positional[0]) else None
    result = Tensor(card)
    if (operator.in_place or binding.values.get("inplace") is True) and arguments.positional:
        overwrite(machine, arguments.positional[0], result)
    if "out" in binding.values:
        overwrite(machine, binding.values["out"], result)
    return result


def infix(machine: Machine, name: str, arguments: Arguments, in_place: bool = False) -> Value:
    """The card for an operator of the language, which is that of the torch function behind it."""
    operator = catalog.operator(f"torch.{name}")
    assert operator, name
    result = operation(machine, operator, arguments, is_infix=True)
    if in_place and isinstance(result, Tensor):
        result.card.arguments["inplace"] = Argument(named("True"))
        overwrite(machine, arguments.positional[0], result)
    return result


def overwrite(machine: Machine, target: Value, result: Value) -> None:
    """Makes later uses of a tensor come from the operation that changed it in place."""
    machine.mutation()
    for leaf in leaves(target):
        if isinstance(leaf, Tensor):
            current = Tensor(leaf.card, leaf.port.removesuffix(".data"))
            latest = machine.overwritten.slots.get(current)
            machine.heap.write(machine.overwritten, current, result)
            if leaf.card.views and latest is None:
                overwrite(machine, leaf.card.views, result)
            for later in leaves(latest):
                if isinstance(later, Tensor) and later != result:
                    machine.heap.write(machine.overwritten, Tensor(later.card, later.port), result)
        elif isinstance(leaf, Parameter | Symbol):
            machine.effect("changes in place", leaf)
