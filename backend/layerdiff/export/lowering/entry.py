"""The arguments that the model's `forward` is evaluated with."""

import ast
from dataclasses import dataclass, field, replace

from layerdiff.catalog import Passing
from layerdiff.catalog.signatures import walk_parameters
from layerdiff.errors import BadInputs
from layerdiff.export.lowering.events import Input, Journal
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Kind
from layerdiff.projection import cards
from layerdiff.projection.binding import Binding
from layerdiff.projection.classes import find_forward
from layerdiff.projection.machine import Machine
from layerdiff.projection.parameters import default_of
from layerdiff.projection.sequences import part_of, unknown_items
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Function,
    Module,
    Symbol,
    Tensor,
    Value,
)


@dataclass(frozen=True)
class Placeholder:
    """A tensor among given inputs, or a container of some. `origin` is the giver's own."""

    origin: object
    layout: list[None] | tuple[None, ...] | dict[str, None] | None = None
    """For a container: one of the same kind, with the same places."""


@dataclass
class Inputs:
    is_literal: bool = False
    """Whether the result is code, for a call in eager mode, rather than the usual graph."""
    keeps_optional: bool = False
    """Without `given`: whether parameters that have a default are left open too.

    If not, `*args` is one tensor where it is the first parameter, and else empty.
    """
    given: tuple[list[Value], dict[str, Value]] | None = None
    """One call's positional and keyword arguments: constants and placeholders."""
    bound: list[Placeholder] = field(default_factory=list)
    """Filled with the placeholder for each parameter of the entry routine."""


def forward_of(machine: Machine, module: Module) -> Function | None:
    method = find_forward(machine, module.cls) if module.cls else None
    return method if isinstance(method, Function) else None


def with_names(function: Function | None, arguments: Arguments) -> list[tuple[str, Value]]:
    """A call's arguments in the order of the function's parameters, so that calls look alike."""
    listed = list(walk_parameters(function.node.args))[1:] if function else []
    positional = [item.arg for item, passing, _ in listed if passing is Passing.POSITIONAL]
    names = [*positional, *["x"] * len(arguments.positional)]
    order = {item.arg: position for position, (item, _, _) in enumerate(listed)}
    keywords = [(key, value) for key, value in arguments.keywords.items() if isinstance(key, str)]
    keywords.sort(key=lambda entry: order.get(entry[0], len(order)))
    return [*zip(names, arguments.positional, strict=False), *keywords]


def arguments_for(machine: Machine, module: Module, inputs: Inputs, journal: Journal) -> Arguments:
    assert machine.frame
    machine.frame.children.clear()  # The inputs of a drawing, which these replace.
    function = forward_of(machine, module)
    parameters = list(walk_parameters(function.node.args))[1:] if function else _inherited(module)
    if inputs.given:
        return _given(machine, parameters, inputs, journal)
    arguments = Arguments()
    for parameter, passing, source in parameters:
        name = parameter.arg
        if passing is Passing.KEYWORDS:
            continue
        if source and not (inputs.keeps_optional and function):
            if journal.inputs or journal.fixed or ast.unparse(source) != "None":
                journal.fixed.append(name)
                continue
            source = None  # A model whose inputs are all optional still needs one.
        if passing is Passing.VARIADIC and not inputs.keeps_optional:
            passing, name = Passing.POSITIONAL, "x"
            if journal.inputs:
                journal.fixed.append(f"*{parameter.arg}")
                continue
        default = default_of(machine, function, name) if function and source else MISSING
        value: Value = Symbol(name, f"⟨option {name}⟩")
        if default is MISSING or default is None:
            value = _input_card(machine, parameter)
        journal.inputs.append(Input(name, value, passing, default))
        if passing is Passing.KEYWORD:
            arguments.keywords[name] = value
        elif passing is Passing.VARIADIC:
            arguments.positional += unknown_items(machine, value)
        else:
            arguments.positional.append(value)
    return arguments


Parameters = list[tuple[ast.arg, Passing, ast.expr | None]]


def _inherited(module: Module) -> Parameters:
    signature = module.layer.forward if module.layer else ()
    if not signature or signature[0].kind is not Passing.POSITIONAL:
        return [(ast.arg("input"), Passing.POSITIONAL, None)]
    return [
        (ast.arg(item.name), item.kind, None if item.required else ast.Constant(None))
        for item in signature
    ]


def _input_card(machine: Machine, parameter: ast.arg) -> Tensor:
    card = cards.add(machine, Kind.INPUT, "input", parameter.arg, Family.INPUT, Binding())
    if hasattr(parameter, "lineno"):
        card.site = replace(card.site, node=parameter)
    return Tensor(card)


def _given(machine: Machine, parameters: Parameters, inputs: Inputs, journal: Journal) -> Arguments:
    assert inputs.given
    positional, keywords = list(inputs.given[0]), dict(inputs.given[1])
    takes = f"forward takes ({', '.join(parameter.arg for parameter, _, _ in parameters)})"

    def value_for(parameter: ast.arg, given: Value) -> Value:
        if not isinstance(given, Placeholder):
            return machine.new_list(given) if isinstance(given, list) else given
        value = _input_card(machine, parameter)
        journal.inputs.append(Input(parameter.arg, value, Passing.POSITIONAL, MISSING))
        inputs.bound.append(given)
        if isinstance(given.layout, dict):
            return machine.new_dict((key, part_of(value, f"[{key!r}]")) for key in given.layout)
        if given.layout is None:
            return value
        items = tuple(part_of(value, f"[{place}]") for place in range(len(given.layout)))
        return items if isinstance(given.layout, tuple) else machine.new_list(items)

    arguments = Arguments()
    for parameter, passing, default in parameters:
        name = parameter.arg
        if passing is Passing.VARIADIC:
            arguments.positional += [value_for(parameter, item) for item in positional]
            positional = []
        elif passing is Passing.KEYWORDS:
            for key in list(keywords):
                arguments.keywords[key] = value_for(ast.arg(key), keywords.pop(key))
        elif passing is Passing.POSITIONAL and positional:
            if name in keywords:
                raise BadInputs(f"the inputs give {name} twice")
            arguments.positional.append(value_for(parameter, positional.pop(0)))
        elif name in keywords:
            arguments.keywords[name] = value_for(parameter, keywords.pop(name))
        elif default is None:
            raise BadInputs(f"the inputs leave out {name}: {takes}")
    if positional:
        raise BadInputs(f"there are too many inputs: {takes}")
    if keywords:
        raise BadInputs(f"there is no parameter {next(iter(keywords))}: {takes}")
    return arguments
