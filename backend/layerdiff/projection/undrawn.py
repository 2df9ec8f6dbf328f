"""Torch operations that get no card, such as those in a constructor or a test."""

import ast

from layerdiff.catalog import Operator
from layerdiff.projection import tensors
from layerdiff.projection.machine import Machine
from layerdiff.projection.provenance import reaches_state, stranger_in
from layerdiff.projection.symbols import call_of, combine, named
from layerdiff.projection.values import Arguments, Symbol, Value, amended
from layerdiff.source.codebase import External


def operation(machine: Machine, operator: Operator, arguments: Arguments) -> Value:
    result = _as_symbol(machine, operator, arguments)
    if not isinstance(result, Symbol) or not machine.is_configured:
        return result
    receiver = arguments.positional[0] if arguments.positional else None
    if operator.type.startswith("torch.Tensor.") and not _is_data(receiver):
        if isinstance(machine.statement, ast.Expr) and reaches_state(receiver):
            machine.doubt(f"what {result.text} changes is not known")
        return result  # An unknown module has methods of the same names.
    if not machine.is_building:
        name = operator.type.rpartition(".")[2]
        return tensors.fact(receiver, name, arguments.positional[1:], result)
    return tensors.compute(machine, operator.type, arguments, result)


def _is_data(value: Value) -> bool:
    return tensors.is_array(value) or (isinstance(value, Symbol) and not stranger_in(value))


def _as_symbol(machine: Machine, operator: Operator, arguments: Arguments) -> Value:
    if operator.type.startswith("torch.Tensor.") and arguments.positional:
        receiver, *rest = arguments.positional
        name = operator.type.rpartition(".")[2]
        if name == "size" and not arguments.keywords and not tensors.array_of(receiver):
            shape = machine.attribute(receiver, "shape")
            return (
                combine("{}[{!s}]", shape, rest[0], atomic=True, not_none=True) if rest else shape
            )
        callee: Value = combine("{}.{}", receiver, named(name), atomic=True)
        arguments = arguments.with_positional(*rest)
    else:
        callee = External(operator.type)
    result = call_of(callee, arguments, not_none=True)
    is_discarded = isinstance(machine.statement, ast.Expr)
    if operator.in_place or is_discarded:
        machine.effect("call", result)
    if "rand" in operator.type:
        result = amended(result, reads=(*result.reads, machine.heap.tick()))
    return result
