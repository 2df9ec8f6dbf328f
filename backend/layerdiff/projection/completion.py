"""Finishes a trace: cards for what `forward` never called, identifiers, and notes."""

from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Note
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import describe
from layerdiff.projection.trace import Card, Declaration
from layerdiff.projection.values import Module, amended

UNDRAWN = (Kind.ATTRIBUTE, Kind.OPERATION)


def complete(machine: Machine, root: Card) -> None:
    assert root.declaration
    first: dict[Declaration, Card] = {}
    for card in root.walk():
        if card.declaration:
            first.setdefault(card.declaration, card)
    _add_uncalled(root.declaration, root, first)
    present = set(root.walk())
    for number, card in enumerate(root.walk()):
        card.id = f"n{number}"
        # A call that was given up takes its cards along, but a list may still hold their results.
        card.operands = [
            amended(operand, source=first[operand.source])
            if isinstance(operand.source, Declaration)
            else operand
            for operand in card.operands
            if operand.source in present or operand.source in first
        ]
        if card.note:
            machine.notes.append(card.note)
    for declaration in root.declaration.walk():
        if declaration.module and declaration.module.open:
            span, name = declaration.site.span, declaration.type.rpartition(".")[2]
            message = f"{name} may hold more than is shown: {declaration.module.open}"
            machine.notes.append(Note(span.file, span.line, message))
    for module in machine.modules:
        _account_for_stray(machine, module)


def _add_uncalled(declaration: Declaration, frame: Card, first: dict[Declaration, Card]) -> None:
    leading: list[Card] = []
    for child in declaration.children:
        is_used = child.family is Family.CONTAINER and any(item in first for item in child.walk())
        if child not in first and child.kind not in UNDRAWN and not is_used:
            card = first[child] = Card(
                kind=child.kind,
                type=child.type,
                title=child.title,
                family=child.family,
                modifier=child.modifier,
                site=child.site,
                frame=frame,
                declaration=child,
                is_call=False,
            )
            is_weight = child.kind in (Kind.PARAMETER, Kind.BUFFER)
            (leading if is_weight else frame.children).append(card)
        # A list whose entries are called has no card. What it holds goes to the frame around it.
        own = first.get(child)
        _add_uncalled(child, own if own and own.kind is Kind.MODULE else frame, first)
    if leading:
        inputs = sum(card.kind is Kind.INPUT for card in frame.children)
        frame.children[inputs:inputs] = leading


def _account_for_stray(machine: Machine, module: Module) -> None:
    """A module that ends up nowhere in the graph was not compared, though its code was run."""
    if module.declaration or module.was_called or not (module.cls or module.is_held):
        return
    if module.cls:
        machine.coverage.escaped.add(module.cls)
    if module.site.statement:
        module.is_held = False
        machine.coverage.effects.setdefault(module.site.statement, []).append(describe(module))
