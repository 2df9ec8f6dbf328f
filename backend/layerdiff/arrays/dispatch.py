"""The entry points: finding a call's rule, and what writing in place adds to it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from layerdiff.arrays import creation, joining, patterns, products, reductions
from layerdiff.arrays.array import UNKNOWN, Array, require
from layerdiff.arrays.conversions import shared
from layerdiff.arrays.data_types import KINDS, REAL_OF, DataType
from layerdiff.arrays.elementwise import complex_part
from layerdiff.arrays.layers import run_layer
from layerdiff.arrays.rules import RULES, as_array, fits, operand

_RULE_MODULES = (creation, joining, patterns, products, reductions)
"""Importing them fills the table."""

_REFUSALS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What a rule raises when its arguments are not what the real function takes."""

_IGNORED = frozenset({"device", "requires_grad", "pin_memory", "generator"})
_RENAMED = {"axis": "dim", "keepdims": "keepdim", "a_min": "min", "a_max": "max", "shift": "shifts"}

_AUGMENTED = {
    **{f"operator.i{name}": f"operator.{name}" for name in ("add", "sub", "mul", "truediv", "pow")},
    **{f"operator.i{name}": f"operator.{name}" for name in ("floordiv", "mod", "lshift", "rshift")},
    **{f"operator.i{name.strip('_')}": f"operator.{name}" for name in ("and_", "or_", "xor")},
}
_RESHAPING = frozenset({"squeeze_", "unsqueeze_", "t_", "transpose_", "swapaxes_", "swapdims_"})
_FILLS = {"zero_": 0, "zeros_": 0, "ones_": 1}
_WRITING = re.compile(
    r"torch\.nn\.init\.\w+|torch\..*(?<!\.requires_grad)(?<!\.detach)(?<!\.share_memory)_"
    r"|operator\.(setitem|imatmul)|numpy\.(fill_diagonal|put\w*|place|copyto|random\.shuffle|\w+\.at)"
    r"|numpy\.ndarray\.(fill|sort|partition|put|resize)"
)
_OVERWRITING = re.compile(
    r"(uniform|normal|bernoulli|random|exponential|log_normal|cauchy|geometric|fill_diagonal"
    r"|index_(fill|copy|add|put)|scatter(_add)?|masked_scatter|renorm|lerp|addc(mul|div))_"
)
"""Writes that keep the shape, and whose numbers are not modelled."""
_KEEPING_ARRAYS = re.compile(
    r".*\.(\w*array|(zeros|ones|empty|full)(_like)?|numpy|reshape|squeeze|astype|\w*copy|where)"
)
"""The numpy functions that may give an array without dimensions, and not a number."""


def apply(name: str, positional: Sequence[object], keywords: Mapping[str, object]) -> object:
    """The result of a call, or UNKNOWN."""
    arguments = list(positional)
    named = {_RENAMED.get(key, key): keywords[key] for key in keywords if key not in _IGNORED}
    for key in ("input", "tensor"):
        if not arguments and key in named:
            arguments.append(named.pop(key))
    first = arguments[0] if arguments else None
    if isinstance(first, Array) and first.is_numpy:
        name = name.replace("torch.Tensor.", "numpy.ndarray.")
    out = named.pop("out", None)
    writes = name in _AUGMENTED or _WRITING.fullmatch(name)
    try:
        if isinstance(out, Array):
            return _store(out, _call(name, arguments, named), arguments)
        require(out is None)
        if writes and isinstance(first, Array):
            return _in_place(name, first, arguments[1:], named)
        # A list that is added to in place is extended.
        require(not (writes and isinstance(first, list)))
        result = _call(_AUGMENTED.get(name, name), arguments, named)
        return _plain(name, arguments, result)
    except _REFUSALS:
        written = [out, *(out if isinstance(out, tuple) else ())]
        if writes or named.get("inplace", False) is not False:
            written.append(first)
        for each in written:
            if isinstance(each, Array):
                each.forget()
        return UNKNOWN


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


def _plain(name: str, arguments: list[Any], result: object) -> object:
    """Numpy gives a number where torch gives an array without dimensions."""
    if isinstance(result, Array) and result.is_numpy and not result.shape:
        key = arguments[1] if name == "operator.getitem" else ()
        is_view = key is ... or (isinstance(key, tuple) and ... in key)
        if not is_view and not _KEEPING_ARRAYS.fullmatch(name):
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
        require(not value.shape and all(fits(each, x.dtype) for each in others))
        x.write(value)
    elif _OVERWRITING.fullmatch(last) or name.startswith("torch.nn.init."):
        require(last.endswith("_"))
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
    require(not x.is_numpy or x.dtype != "uint8" or result.dtype in ("uint8", "bool"))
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
            name = "numpy.transpose" if array.is_numpy else "torch.permute"
            return apply(name, [array, tuple(reversed(range(array.rank)))], {})
        case "mT" if array.rank >= 2:
            return apply("torch.Tensor.swapaxes", [array, -1, -2], {})
        case "real" | "imag" if array.dtype in REAL_OF:
            return complex_part(array)
        case "real" if array.dtype:
            return array
    return UNKNOWN


def layer_output(layer_type: str, attributes: Mapping[str, object], input: Array) -> object:
    """What one of torch's layers makes of an input, or UNKNOWN."""
    try:
        return run_layer(layer_type, attributes, input)
    except _REFUSALS:
        return UNKNOWN
