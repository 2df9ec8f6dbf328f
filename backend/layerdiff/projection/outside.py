"""What a call that is not followed can do to a configured model that is being built."""

import ast

from layerdiff.projection import adapters, tensors
from layerdiff.projection.machine import Machine
from layerdiff.projection.provenance import reaches_state, stranger_in
from layerdiff.projection.symbols import describe
from layerdiff.projection.values import MISSING, Arguments, Cell, Module, Symbol, Value, amended
from layerdiff.source.codebase import External
from layerdiff.source.syntax import Comprehension

_GAINS = ("linear", "conv", "sigmoid", "tanh", "relu", "leaky_relu", "selu")
_FRESH = ast.List | ast.Dict | ast.Set | Comprehension
_NEED_MATRICES = ("xavier_", "kaiming_", "orthogonal")
_VARIABLE = ("torch.autograd.Variable", "torch.autograd.variable.Variable")


def follow(machine: Machine, callee: Value, given: Arguments, result: Symbol, why: str) -> Value:
    """The result of a harmless call. Any other gives `MISSING`, and a doubt if it can do harm."""
    result = amended(result, called=(callee, given))
    if isinstance(callee, External) and adapters.is_harmless(callee.name):
        if callee.name.startswith("torch.nn.init.") and given.values:
            _check_initializer(machine, callee.name.rpartition(".")[2], given.values[0])
            if isinstance(gain := given.keywords.get("nonlinearity"), str) and not gain.startswith(
                _GAINS
            ):
                machine.refuse("ValueError", f"torch knows no gain for {gain}")
            tensors.forget(given.values[0])
            return given.values[0] if callee.name.endswith("_") else tensors.data(result)
        return tensors.compute(machine, callee.name, given, result)
    if isinstance(callee, External) and callee.name.endswith(_VARIABLE) and given.positional:
        return tensors.compute(
            machine, "torch.Tensor.detach", Arguments(given.positional[:1]), result
        )
    if isinstance(callee, Symbol) and callee.receiver:
        receiver, method = callee.receiver
        if tensors.is_array(receiver):
            operands = given.with_positional(receiver, *given.positional)
            return tensors.compute(machine, f"torch.Tensor.{method}", operands, result)
        is_data = isinstance(receiver, Symbol) and not stranger_in(receiver)
        if is_data and not reaches_state(receiver):
            return tensors.data(result)
    if adapters.is_bookkeeping(callee):
        return tensors.data(result)
    tensors.forget(tuple(given.values))
    title = describe(callee).text
    if why or reaches_state(callee):
        machine.doubt(f"{title} is not followed" + (f", as {why}" if why else ""))
    elif isinstance(callee, External) and callee.name in adapters.RUN_CODE:
        machine.doubt(f"{title} runs code that is not followed")
    elif any(_is_exposed(value, given) for value in given.values):
        machine.doubt(f"{title} is not known from source, and may change what it is given")
    return MISSING


def _check_initializer(machine: Machine, name: str, tensor: Value) -> None:
    array = tensors.array_of(tensor)
    if tensor is None:
        machine.refuse("AttributeError", f"{name} is given None")
    elif isinstance(tensor, Module):
        machine.doubt(f"{name} is given a module, and not a tensor")
    elif array and array.rank < 2 and array.size and name.startswith(_NEED_MATRICES):
        machine.refuse("ValueError", f"{name} needs a tensor of at least two dimensions")


def _is_exposed(value: Value, given: Arguments) -> bool:
    """A list that is written out in the call has no other holder."""
    if isinstance(value, Cell) and isinstance(given.sources.get(id(value)), _FRESH):
        return reaches_state(tuple(value.slots.values()))
    return reaches_state(value)
