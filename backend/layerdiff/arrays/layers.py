"""Torch's layers, as calls of their functions with the layer's attributes."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from layerdiff.arrays import functional
from layerdiff.arrays.array import UNKNOWN, Array, Unproven, make, require
from layerdiff.arrays.joining import pad
from layerdiff.arrays.reshaping import flatten, unflatten
from layerdiff.arrays.rules import axis, integers


class _Options(dict[str, Any]):
    def __missing__(self, name: str) -> object:
        return UNKNOWN

    def inputs(self, name: str, actual: int) -> int:
        """An input size does not decide the output's, but a wrong one is refused."""
        require(self[name] is UNKNOWN or self[name] == actual)
        return actual


def _weight(*shape: object) -> Array:
    return make(integers(shape), "float32", False)


def _convolution(transposed: bool, x: Array, options: _Options, count: int) -> Array:
    inputs, outputs = options.inputs("in_channels", x.shape[-count - 1]), options["out_channels"]
    kernel = integers(options["kernel_size"])
    kernel *= count // len(kernel)
    stride, padding, dilation = options["stride"], options["padding"], options["dilation"]
    if transposed:
        weight, extra = _weight(inputs, outputs, *kernel), options["output_padding"]
        return functional.transposed_convolution(
            count, x, weight, None, stride, padding, extra, 1, dilation
        )
    if options["padding_mode"] in ("reflect", "circular") and not isinstance(padding, str):
        amounts = [each for each in integers(padding)[::-1] for _ in range(2)]
        pad(x, amounts * (2 * count // len(amounts)), options["padding_mode"])
    weight = _weight(outputs, inputs, *kernel)
    return functional.convolution(count, x, weight, None, stride, padding, dilation)


def _calling(function: Callable[..., Array], names: str) -> Callable[..., Array]:
    wanted = names.split()
    return lambda x, options, *count: function(*count, x, *(options[name] for name in wanted))


def _padding(mode: str, x: Array, options: _Options, count: int) -> Array:
    require(len(options["padding"]) == 2 * count)
    return pad(x, options["padding"], mode, options["value"] if mode == "constant" else None)


def _batch_norm(x: Array, options: _Options, count: int | None = None) -> Array:
    require(count is None or x.rank == count + 2 or (count, x.rank) == (1, 2))
    options.inputs("num_features", x.shape[1])
    frozen = options["training"] is False and options["track_running_stats"] is True
    return functional.batch_norm(x, None, None, training=not frozen)


def _instance_norm(x: Array, options: _Options, count: int) -> Array:
    require(x.rank - count in (1, 2) and max(x.shape[-count:]) > 1)
    options.inputs("num_features", x.shape[-count - 1])
    return functional.activation(x)


def _group_norm(x: Array, options: _Options) -> Array:
    options.inputs("num_channels", x.shape[1])
    return functional.group_norm(x, options["num_groups"])


def _local_response_norm(x: Array, _: _Options) -> Array:
    require(x.rank >= 3)
    return functional.activation(x)


def _linear(x: Array, options: _Options) -> Array:
    inputs = options.inputs("in_features", x.shape[-1])
    return functional.linear(x, _weight(options["out_features"], inputs))


def _prelu(x: Array, options: _Options) -> Array:
    if options["num_parameters"] != 1:
        options.inputs("num_parameters", x.shape[1])
    return functional.activation(x)


def _softmax(x: Array, options: _Options) -> Array:
    if options["dim"] is not None and options["dim"] is not UNKNOWN:
        axis(options["dim"], x.rank)
    return functional.activation(x)


# A `#` stands for the number of spatial dimensions, which the function is given last.
_TABLE: dict[str, Callable[..., Array]] = {
    "Conv#": partial(_convolution, False),
    "ConvTranspose#": partial(_convolution, True),
    "MaxPool#": _calling(
        functional.max_pool, "kernel_size stride padding dilation ceil_mode return_indices"
    ),
    "AvgPool#": _calling(functional.average_pool, "kernel_size stride padding ceil_mode"),
    "AdaptiveAvgPool#": _calling(functional.adaptive_pool, "output_size"),
    "AdaptiveMaxPool#": _calling(functional.adaptive_pool, "output_size return_indices"),
    "ZeroPad# ConstantPad#": partial(_padding, "constant"),
    "ReflectionPad#": partial(_padding, "reflect"),
    "ReplicationPad#": partial(_padding, "replicate"),
    "CircularPad#": partial(_padding, "circular"),
    "BatchNorm# SyncBatchNorm": _batch_norm,
    "InstanceNorm#": _instance_norm,
    "GroupNorm": _group_norm,
    "LayerNorm RMSNorm": _calling(functional.layer_norm, "normalized_shape"),
    "Linear": _linear,
    "Embedding": lambda x, options: functional.embedding(x, _weight(1, options["embedding_dim"])),
    "Identity": lambda x, _: x,
    "Flatten": _calling(flatten, "start_dim end_dim"),
    "Unflatten": _calling(unflatten, "dim unflattened_size"),
    "Upsample UpsamplingNearest# UpsamplingBilinear#": lambda x, options, *_: (
        functional.interpolate(x, options["size"], options["scale_factor"], options["mode"])
    ),
    "PixelShuffle": _calling(functional.pixel_shuffle, "upscale_factor"),
    "PixelUnshuffle": _calling(functional.pixel_unshuffle, "downscale_factor"),
    "PReLU": _prelu,
    "Softmax LogSoftmax Softmin": _softmax,
    "Dropout Dropout# AlphaDropout": lambda x, options, *_: functional.dropout(
        x, inplace=options["inplace"]
    ),
    "ReLU ReLU6 LeakyReLU RReLU ELU SELU CELU SiLU Mish Hardswish Hardsigmoid Hardtanh Threshold": (
        _calling(functional.activation, "inplace")
    ),
    "GELU Sigmoid Tanh LogSigmoid Softplus Softsign Softshrink Hardshrink Tanhshrink": (
        _calling(functional.activation, "")
    ),
    "LocalResponseNorm": _local_response_norm,
}
_LAYERS = {name: function for names, function in _TABLE.items() for name in names.split()}
_NAME = re.compile(r"torch\.nn\.(?:modules\.\w+\.)?(\w+?)(?:([123])d)?")


def run_layer(layer_type: str, attributes: Mapping[str, object], x: Array) -> Array:
    match = _NAME.fullmatch(layer_type)
    if match is None or x.is_numpy:
        raise Unproven
    name, count = match.groups()
    if count:
        return _LAYERS[f"{name}#"](x, _Options(attributes), int(count))
    return _LAYERS[name](x, _Options(attributes))
