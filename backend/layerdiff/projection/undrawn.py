"""Torch operations that get no card, such as those in a constructor or a test."""

import ast
from dataclasses import replace

from layerdiff.catalog import Operator
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import call_of, combine, named
from layerdiff.projection.values import Arguments, Value
from layerdiff.source.codebase import External


def operation(machine: Machine, operator: Operator, arguments: Arguments) -> Value:
    if operator.type.startswith("torch.Tensor.") and arguments.positional:
        receiver, *rest = arguments.positional
        name = operator.type.rpartition(".")[2]
        if name == "size" and not arguments.keywords:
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
        result = replace(result, reads=(*result.reads, machine.heap.tick()))
    return result
