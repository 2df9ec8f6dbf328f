"""The term for a card: a call as it was written, or the operator that it stands for."""

import ast
from dataclasses import replace

from layerdiff.catalog import Operator, Passing
from layerdiff.catalog.titles import SIGNS
from layerdiff.export import allowed, program
from layerdiff.export.lowering.events import Drawn
from layerdiff.export.lowering.terms import Terms
from layerdiff.export.program import Form, Term, attribute, call, constant, dotted
from layerdiff.projection import adapters
from layerdiff.projection.values import Module


def given_arguments(terms: Terms, event: Drawn) -> list[Term]:
    """Without the keywords that only repeat a default."""
    known = event.card.arguments
    return [
        term
        for term in terms.arguments(event.arguments)
        if not (term.form is Form.KEYWORD and term.name in known and known[term.name].is_default)
    ]


def operation_term(terms: Terms, event: Drawn, operator: Operator) -> Term:
    name = operator.type.rpartition(".")[2]
    arguments = given_arguments(terms, event)
    if event.is_infix:
        if name in SIGNS:
            return program.operation(SIGNS[name], *arguments)
        if name in ("__getitem__", "__setitem__"):
            return program.index(*arguments[:2])
        if name in allowed.VIEWS:
            return attribute(arguments[0], name)
        return call(terms.outside(f"builtins.{name}"), *arguments)
    is_method = operator.type.startswith("torch.Tensor.") and allowed.is_method(name)
    if is_method and arguments and arguments[0].form not in (Form.KEYWORD, Form.STARRED):
        return call(attribute(arguments[0], name), *arguments[1:])
    if operator.type == adapters.ATTENTION_KERNEL.name and len(event.arguments.positional) > 3:
        query, _, value = arguments[1:4]
        return replace(terms.outside(operator.type), parts=(_attended(query, value),))
    return call(terms.outside(operator.type), *arguments)


def _attended(query: Term, value: Term) -> Term:
    """What has the shapes of any attention kernel's result: heads after tokens, and no weights."""
    sizes = [
        program.index(attribute(tensor, "shape"), constant(dimension))
        for tensor, dimension in ((query, 0), (query, 2), (query, 1), (value, 3))
    ]
    return program.tuple_of([call(attribute(query, "new_empty"), *sizes), constant(None)])


def layer_term(terms: Terms, module: Module) -> Term:
    """Builds the torch layer that a module is or derives from.

    Every optional argument is listed with its default, so that layers differ only in constants.
    """
    assert module.layer
    if not allowed.is_layer(module.layer.type):
        return terms.unknown(f"{module.layer.type} is not one of torch's plain layers")
    options = dict(module.options)
    arguments: list[Term] = []
    for parameter in module.layer.signature:
        name, default = parameter.name, _default(parameter.default)
        if parameter.kind in (Passing.VARIADIC, Passing.KEYWORDS):
            options.pop(name, None)  # Torch's layers ignore these, or name what they take of them.
        elif name in options:
            value = terms.term(options.pop(name))
            if parameter.required and parameter.kind is Passing.POSITIONAL:
                arguments.append(value)
            else:
                arguments.append(Term(Form.KEYWORD, name, (value, *default)))
        elif parameter.required:
            return terms.unknown(f"the argument {name} is symbolic")
        elif default:
            arguments.append(Term(Form.KEYWORD, name, default * 2))
    for name, option in options.items():
        is_named = name.isidentifier()
        value = terms.term(option) if is_named else terms.unknown("its arguments are symbolic")
        arguments.append(program.keyword(name, value))
    return call(dotted(module.layer.type), *arguments)


def _default(source: str | None) -> tuple[Term, ...]:
    try:
        return (constant(ast.literal_eval(source)),) if source else ()
    except ValueError:
        return ()
