"""What real layers hold, found by building them."""

import torch

from layerdiff.catalog import Passing, Signature
from layerdiff.catalog.lookup import StoredInstance

# A value that works, for each parameter that some layer requires.
REQUIRED: dict[str, object] = {
    **dict.fromkeys(("in_features", "in_channels", "input_size", "in1_features"), 4),
    **dict.fromkeys(("out_features", "out_channels", "hidden_size", "embedding_dim"), 6),
    **dict.fromkeys(("num_features", "num_channels", "normalized_shape", "in2_features"), 8),
    **dict.fromkeys(("embed_dim", "d_model"), 16),
    **dict.fromkeys(("num_embeddings", "n_classes", "num_classes"), 10),
    **dict.fromkeys(("num_heads", "nhead", "num_groups", "groups", "num_layers", "dim"), 2),
    **dict.fromkeys(("upscale_factor", "downscale_factor", "norm_type", "num_chunks"), 2),
    **dict.fromkeys(("kernel_size", "output_size", "size", "padding"), 3),
    **dict.fromkeys(("value", "threshold"), 0.5),
    **dict.fromkeys(("encoder_layer", "decoder_layer", "module"), torch.nn.Identity()),
    "cutoffs": (2, 5),
    "unflattened_size": (2, 3),
    "mode": "GRU",
    "bias": True,
}

_BASE_CONVOLUTION = {
    **dict.fromkeys(("kernel_size", "stride", "padding", "dilation", "output_padding"), (1, 1)),
    "transposed": False,
    "padding_mode": "zeros",
}
_SPECIAL: dict[str, dict[str, object]] = {
    "_ConvNd": _BASE_CONVOLUTION,
    "_ConvTransposeNd": _BASE_CONVOLUTION,
    "FractionalMaxPool2d": {"output_size": 2},
    "FractionalMaxPool3d": {"output_size": 2},
    "Transformer": {"d_model": 16, "num_encoder_layers": 1, "num_decoder_layers": 1},
}

# An option counts as kept only if each of these that the layer accepts comes back untouched.
_PROBES = (None, True, False, 0, 1, -1, 2, 0.25, (2, 2), "zeros", "relu")

_QUANTIZATION_HELPERS = ("QuantStub", "DeQuantStub", "FloatFunctional", "FXFloatFunctional")
_CONTAINERS = ("torch.nn.modules.container", "torch.nn.modules.module")
# It only warns, and hands its arguments on.
_UNCOVERED = ("_ConvTransposeMixin",)


def is_covered(layer: type) -> bool:
    """Whether `catalog.members` speaks for the layer."""
    if layer.__module__.startswith("torch.nn.modules."):
        return layer.__module__ not in _CONTAINERS and layer.__name__ not in _UNCOVERED
    return layer.__name__ in _QUANTIZATION_HELPERS


def sample_options(layer: type, signature: Signature) -> dict[str, object]:
    special = _SPECIAL.get(layer.__name__, {})
    required = [each.name for each in signature if each.required and each.name not in special]
    return {name: REQUIRED[name] for name in required} | special


def describe_instance(layer: type[torch.nn.Module], signature: Signature) -> StoredInstance | None:
    if not is_covered(layer):
        if layer.__module__ not in _CONTAINERS and layer is not torch.nn.DataParallel:
            return None
        return StoredInstance(_names(layer, [layer(**sample_options(layer, signature))]))
    options = sample_options(layer, signature)
    with torch.device("meta"):
        built = [layer(**options)]
        kept = []
        for parameter in signature:
            if parameter.kind in (Passing.POSITIONAL, Passing.KEYWORD):
                probed = _probe(layer, options, parameter.name)
                built += [module for _, module in probed]
                name = parameter.name
                if probed and all(vars(each).get(name, each) is value for value, each in probed):
                    kept.append(parameter.name)
    return StoredInstance(
        names=_names(layer, built),
        kept=tuple(kept),
        registers=any(each._parameters or each._buffers or each._modules for each in built),
        buffers=tuple(built[0]._buffers),
    )


def _probe(
    layer: type[torch.nn.Module], options: dict[str, object], name: str
) -> list[tuple[object, torch.nn.Module]]:
    if name in ("device", "dtype"):
        return []
    found = []
    default = [options[name]] if name in options else []
    for value in (*default, *_PROBES):
        try:
            found.append((value, layer(**options | {name: value})))
        except Exception:
            continue
    return found


def _names(layer: type, built: list[torch.nn.Module]) -> tuple[str, ...]:
    """Those that every module has are stored once, for the bare module."""
    names = {name for each in layer.__mro__ for name in vars(each)}
    names.update(*map(vars, built))
    # Copying an instance leaves this on its class.
    names.discard("__slotnames__")
    if layer is torch.nn.DataParallel:
        # It sets these only where there is an accelerator.
        names |= {"dim", "output_device", "src_device_obj"}
    if layer is not torch.nn.Module:
        names -= set(_names(torch.nn.Module, [torch.nn.Module()]))
    return tuple(sorted(names))
