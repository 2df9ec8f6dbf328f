"""The entry points: finding a call's rule, and what writing in place adds to it."""

from collections.abc import Mapping, Sequence
from typing import Any

from layerdiff.arrays import (
    creation,
    elementwise,
    joining,
    patterns,
    products,
    reductions,
    reshaping,
)
from layerdiff.arrays.array import UNKNOWN, Array, require
from layerdiff.arrays.conversions import shared
from layerdiff.arrays.data_types import KINDS, REAL_OF, DataType
from layerdiff.arrays.layers import run_layer
from layerdiff.arrays.rules import RULES, as_array, operand

_RULE_MODULES = (creation, joining, patterns, products, reductions)
"""Importing them fills the table."""

_REFUSALS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What a rule raises when its arguments are not what the real function takes."""

_IGNORED = frozenset({"device", "requires_grad", "pin_memory", "generator"})
_RENAMED = {"axis": "dim", "keepdims": "keepdim", "a_min": "min", "a_max": "max", "shift": "shifts"}

_AUGMENTED = {
    f"operator.i{name.rstrip('_')}": f"operator.{name}"
    for name in [
        "add",
        "sub",
        "mul",
        "truediv",
        "floordiv",
        "mod",
        "pow",
        "and_",
        "or_",
        "xor",
        "lshift",
        "rshift",
    ]
}
_RESHAPING = frozenset({"squeeze_", "unsqueeze_", "t_", "transpose_", "swapaxes_", "swapdims_"})
_FILLS = {"zero_": 0, "zeros_": 0, "ones_": 1}
_OVERWRITING = frozenset(
    [
        "uniform_",
        "normal_",
        "bernoulli_",
        "random_",
        "exponential_",
        "log_normal_",
        "cauchy_",
        "geometric_",
        "fill_diagonal_",
        "index_fill_",
        "index_copy_",
        "index_add_",
        "index_put_",
        "scatter_",
        "scatter_add_",
        "masked_scatter_",
        "renorm_",
        "lerp_",
        "addcmul_",
        "addcdiv_",
        "nan_to_num_",
    ]
)
_NUMPY_WRITERS = frozenset(
    [
        "fill",
        "fill_diagonal",
        "sort",
        "partition",
        "put",
        "putmask",
        "place",
        "copyto",
        "shuffle",
        "resize",
        "at",
    ]
)


def apply(name: str, positional: Sequence[object], keywords: Mapping[str, object]) -> object:
    """The result of a call, or UNKNOWN."""
    arguments = list(positional)
    named = {
        _RENAMED.get(key, key): value for key, value in keywords.items() if key not in _IGNORED
    }
    for key in ("input", "tensor"):
        if not arguments and key in named:
            arguments.append(named.pop(key))
    first = arguments[0] if arguments else None
    if isinstance(first, Array) and first.is_numpy and name.startswith("torch.Tensor."):
        name = name.replace("torch.Tensor.", "numpy.ndarray.")
    out = named.pop("out", None)
    target = out if out is not None else first if _writes(name, named) else None
    try:
        if target is None:
            return _plain(name, _call(name, arguments, named))
        if isinstance(target, Array):
            if out is None:
                return _in_place(name, target, arguments[1:], named)
            return _store(target, _call(name, arguments, named), arguments)
        if name in _AUGMENTED and not isinstance(target, list):
            return _plain(name, _call(_AUGMENTED[name], arguments, named))
    except _REFUSALS:
        pass
    for each in target if isinstance(target, tuple | list) else (target,):
        if isinstance(each, Array):
            each.forget()
    return UNKNOWN


def _writes(name: str, named: Mapping[str, object]) -> bool:
    namespace, _, last = name.rpartition(".")
    if namespace == "operator":
        return name in _AUGMENTED or last in ("setitem", "imatmul")
    if name.startswith("numpy."):
        return last in _NUMPY_WRITERS and name not in ("numpy.sort", "numpy.resize")
    if last in ("requires_grad_", "detach_", "share_memory_"):
        return False
    return last.endswith("_") or namespace == "torch.nn.init"


def _call(name: str, arguments: list[Any], named: Mapping[str, object]) -> object:
    function, free = RULES[name]
    is_numpy = name.startswith("numpy.")
    if free:
        return function(is_numpy, *arguments, **named)
    first, *rest = arguments
    if is_numpy or name.startswith("torch."):
        first = as_array(first, is_numpy)
    require(isinstance(first, Array))
    return function(first, *rest, **named)


def _plain(name: str, result: object) -> object:
    """Numpy gives a number where torch gives an array without dimensions."""
    if isinstance(result, Array) and result.is_numpy and not result.shape:
        keeps = "array asarray asanyarray zeros ones empty full numpy reshape squeeze astype copy"
        if name.rpartition(".")[2] not in keeps.split():
            return result.numbers().item()
    return result


def _in_place(name: str, x: Array, others: list[Any], named: dict[str, object]) -> object:
    last = name.rpartition(".")[2]
    require(name.startswith("operator.") or x.is_numpy == name.startswith("numpy."))
    if name in RULES:
        return _call(name, [x, *others], named)
    if last in _FILLS:
        require(not others and not named)
        x.write(operand(_FILLS[last], False))
    elif last in ("fill_", "fill", "constant_"):
        (value,) = (operand(each, x.is_numpy) for each in (*others, *named.values()))
        require(not value.shape)
        x.write(value)
    elif last in _OVERWRITING or name.startswith("torch.nn.init."):
        x.forget()
    else:
        result: Any = _call(_AUGMENTED.get(name) or name.removesuffix("_"), [x, *others], named)
        if last not in _RESHAPING:
            return _store(x, result, others)
        x.become(result)
    return None if last == "fill" else x


def _store(x: Array, result: Any, operands: list[Any]) -> Array:
    require(result.shape == x.shape and result.is_numpy == x.is_numpy)
    require(not (x.dtype and result.dtype) or KINDS[result.dtype] <= KINDS[x.dtype])
    x.write(result, *operands)
    return x


def attribute(array: Array, name: str) -> object:
    """The value of an attribute that is not a method, or UNKNOWN."""
    match name:
        case "shape":
            return array.shape
        case "ndim":
            return array.rank
        case "size" if array.is_numpy:
            return array.size
        case "dtype" if array.dtype:
            return DataType(array.dtype)
        case "data" if not array.is_numpy:
            return shared(array, False)
        case "T":
            return reshaping.reverse_axes(array)
        case "mT" if array.rank >= 2:
            return reshaping.transpose(array, -1, -2)
        case "real" | "imag" if array.dtype in REAL_OF:
            return elementwise.complex_part(array)
        case "real" if array.dtype:
            return array
    return UNKNOWN


def layer_output(layer_type: str, attributes: Mapping[str, object], input: Array) -> object:
    """What one of torch's layers makes of an input, or UNKNOWN."""
    try:
        return run_layer(layer_type, attributes, input)
    except _REFUSALS:
        return UNKNOWN
