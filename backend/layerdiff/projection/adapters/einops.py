"""einops' functions and layers, as cards of their own."""

from layerdiff.catalog import Layer, Operator, Returns
from layerdiff.catalog.signatures import parse_signature
from layerdiff.graph.families import Family
from layerdiff.projection.adapters.adapter import Adapter

_PATTERN = "pattern: scalar, **axes: scalar"
_REDUCTION = "pattern: scalar, reduction: scalar, **axes: scalar"


def _operator(
    name: str, signature: str, family: Family, returns: Returns = Returns.TENSOR
) -> Operator:
    return Operator(
        f"einops.{name}", name.title(), (parse_signature(signature),), returns, family, False
    )


def _layer(name: str, signature: str, family: Family) -> Layer:
    return Layer(
        type=f"einops.layers.torch.{name}",
        signature=parse_signature(signature),
        forward=parse_signature("input: tensor"),
        returns=Returns.TENSOR,
        bases=("torch.nn.modules.module.Module",),
        family=family,
        modifier=None,
    )


ADAPTER = Adapter(
    ("einops",),
    operators={
        "rearrange": _operator("rearrange", f"tensor: any, {_PATTERN}", Family.SHAPE),
        "repeat": _operator("repeat", f"tensor: any, {_PATTERN}", Family.SHAPE),
        "reduce": _operator("reduce", f"tensor: any, {_REDUCTION}", Family.ARITHMETIC),
        "einsum": _operator("einsum", "*operands: any", Family.LINEAR),
        "pack": _operator("pack", "tensors: any, pattern: scalar", Family.SHAPE, Returns.TENSORS),
        "unpack": _operator(
            "unpack", "tensor: any, shapes: any, pattern: scalar", Family.SHAPE, Returns.TENSORS
        ),
    },
    layers={
        "Rearrange": _layer("Rearrange", _PATTERN, Family.SHAPE),
        "Reduce": _layer("Reduce", _REDUCTION, Family.ARITHMETIC),
    },
)
