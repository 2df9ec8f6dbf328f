"""einops' functions and layers, as cards of their own."""

from layerdiff.catalog import Returns
from layerdiff.graph.families import Family
from layerdiff.projection.adapters.adapter import Adapter, by_last_name, layer, operator

_PATTERN = "pattern: scalar, **axes: scalar"
_REDUCTION = "pattern: scalar, reduction: scalar, **axes: scalar"

ADAPTER = Adapter(
    ("einops",),
    operators=by_last_name(
        operator("einops.rearrange", "Rearrange", f"tensor: any, {_PATTERN}", Family.SHAPE),
        operator("einops.repeat", "Repeat", f"tensor: any, {_PATTERN}", Family.SHAPE),
        operator("einops.reduce", "Reduce", f"tensor: any, {_REDUCTION}", Family.ARITHMETIC),
        operator("einops.einsum", "Einsum", "*operands: any", Family.LINEAR),
        operator(
            "einops.pack", "Pack", "tensors: any, pattern: scalar", Family.SHAPE, Returns.TENSORS
        ),
        operator(
            "einops.unpack",
            "Unpack",
            "tensor: any, shapes: any, pattern: scalar",
            Family.SHAPE,
            Returns.TENSORS,
        ),
    ),
    layers=by_last_name(
        layer("einops.layers.torch.Rearrange", _PATTERN, Family.SHAPE),
        layer("einops.layers.torch.Reduce", _REDUCTION, Family.ARITHMETIC),
    ),
)
