"""Floating-point operations as torch counts them: two for each multiply-add of a product."""

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any

import torch
from torch.utils.flop_counter import flop_registry

Formula = Callable[..., int]


def _attention(query: Any, key: Any, value: Any, *_: object, **__: object) -> int:
    pairs = prod(query.shape[:-1]) * key.shape[-2]
    return int(2 * pairs * (query.shape[-1] + value.shape[-1]))


def _recurrent(sequence: Any, *weights: Any, **_: object) -> int:
    """Every step multiplies by each matrix once."""
    return int(2 * prod(sequence.shape[:-1]) * sum(each.numel() for each in weights))


def _matrices(tensors: list[Any]) -> list[Any]:
    return [each for each in tensors if each.dim() == 2]


def _bilinear(left: Any, weight: Any, *_: object, **__: object) -> int:
    outputs, _first, second = weight.shape
    return int(2 * left.shape[0] * (weight.numel() + outputs * second))


def _added_product(_bias: Any, left: Any, right: Any, *_: object, **__: object) -> int:
    return int(2 * left.numel() * right.shape[-1])


_OWN_FORMULAS: dict[str, Formula] = {
    # Torch counts these two alike, but slowly, and every linear layer runs one.
    "aten.addmm": _added_product,
    "aten.baddbmm": _added_product,
    # It does not count the rest.
    "aten._scaled_dot_product_flash_attention_for_cpu": _attention,
    "aten._scaled_dot_product_attention_math_for_mps": _attention,
    "aten.mkldnn_rnn_layer": lambda *args, **_: _recurrent(*args[:3]),
    "aten._cudnn_rnn": lambda sequence, weights, *_, **__: _recurrent(
        sequence, *_matrices(weights)
    ),
    "aten.mv": lambda matrix, *_, **__: 2 * matrix.numel(),
    "aten.dot": lambda vector, *_, **__: 2 * vector.numel(),
    "aten.addmv": lambda _bias, matrix, *_, **__: 2 * matrix.numel(),
    "aten.addbmm": _added_product,
    "aten._trilinear": _bilinear,
}


def formula_of(operator: object) -> Formula | None:
    """It takes the operator's arguments, and its result as `out_val`."""
    formula: Formula | None = _OWN_FORMULAS.get(str(operator)) or flop_registry.get(operator)
    on_shapes = getattr(formula, "__wrapped__", None)
    return partial(_from_shapes, on_shapes) if on_shapes else formula


def _from_shapes(formula: Formula, *args: object, out_val: object, **kwargs: object) -> int:
    """As torch's own wrapper, whose general tree walk costs more than many operators do."""
    named = {name: _shapes(value) for name, value in kwargs.items()}
    return formula(*map(_shapes, args), out_shape=_shapes(out_val), **named)


def _shapes(value: object) -> object:
    if isinstance(value, tuple | list):
        return list(map(_shapes, value))
    return value.shape if isinstance(value, torch.Tensor) else value


def count(formula: Formula, args: Any, kwargs: dict[str, object], result: object) -> int:
    """Zero where sizes are ragged or symbolic."""
    try:
        flops = formula(*args, **kwargs, out_val=result)
    except (AssertionError, RuntimeError, ValueError):
        return 0
    return 0 if isinstance(flops, torch.SymInt) else flops
