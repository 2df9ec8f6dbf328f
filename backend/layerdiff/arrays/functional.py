"""The shapes that the functions behind torch's layers give. Their contents are never known."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from layerdiff.arrays.array import Array, derive, make, require
from layerdiff.arrays.contents import Shape
from layerdiff.arrays.data_types import KINDS, Kind
from layerdiff.arrays.rules import FUNCTION, FUNCTIONAL, integer, integers, number, rule


def _output(x: Array, shape: Shape, *weights: object) -> Array:
    require(KINDS.get(x.dtype, Kind.FLOAT) is Kind.FLOAT and x.size and min(shape, default=1) > 0)
    dtypes = {each.dtype for each in (x, *weights) if isinstance(each, Array)}
    require(len(dtypes - {None}) <= 1)
    return derive(x, shape, None)


def _each(value: object, count: int) -> Shape:
    """An option that is given once, or for each spatial dimension."""
    values = integers(value)
    require(len(values) in (1, count))
    return values * (count // len(values))


def _spatial(x: Array, count: int) -> Shape:
    require(x.rank - count in (1, 2))
    return x.shape[-count:]


class _Window(NamedTuple):
    """How a kernel slides along one spatial dimension."""

    length: int
    kernel: int
    stride: int
    padding: int
    dilation: int

    @property
    def extent(self) -> int:
        return self.dilation * (self.kernel - 1) + 1

    @property
    def room(self) -> int:
        """How far the kernel can move within the padded input."""
        return self.length + 2 * self.padding - self.extent


def _windows(x: Array, count: int, *options: object) -> list[_Window]:
    """`options` are the kernel, stride, padding and dilation."""
    rows = zip(_spatial(x, count), *(_each(each, count) for each in options), strict=True)
    windows = [_Window(*row) for row in rows]
    for window in windows:
        require(min(window.kernel, window.stride, window.dilation) > 0 and window.padding >= 0)
    return windows


def convolution(
    count: int,
    x: Array,
    weight: Array,
    bias: object = None,
    stride: object = 1,
    padding: object = 0,
    dilation: object = 1,
    groups: object = 1,
) -> Array:
    outputs, inputs, *kernel = weight.shape
    require(len(kernel) == count and x.shape[-count - 1] == inputs * integer(groups))
    require(outputs % integer(groups) == 0)
    same = padding == "same"
    windows = _windows(
        x, count, kernel, stride, 0 if same or padding == "valid" else padding, dilation
    )
    require(not same or set(integers(stride)) == {1})
    lengths = [each.length if same else each.room // each.stride + 1 for each in windows]
    return _output(x, (*x.shape[: -count - 1], outputs, *lengths), weight, bias)


def transposed_convolution(
    count: int,
    x: Array,
    weight: Array,
    bias: object = None,
    stride: object = 1,
    padding: object = 0,
    output_padding: object = 0,
    groups: object = 1,
    dilation: object = 1,
) -> Array:
    inputs, outputs, *kernel = weight.shape
    require(len(kernel) == count and x.shape[-count - 1] == inputs)
    require(inputs % integer(groups) == 0)
    windows = _windows(x, count, kernel, stride, padding, dilation)
    lengths = []
    for window, extra in zip(windows, _each(output_padding, count), strict=True):
        require(0 <= extra < max(window.stride, window.dilation))
        last_start = (window.length - 1) * window.stride
        lengths.append(last_start + window.extent - 2 * window.padding + extra)
    return _output(x, (*x.shape[: -count - 1], outputs * integer(groups), *lengths), weight, bias)


def max_pool(
    count: int,
    x: Array,
    kernel_size: object,
    stride: object = None,
    padding: object = 0,
    dilation: object = 1,
    ceil_mode: object = False,
    return_indices: object = False,
) -> Array:
    require(not return_indices)
    lengths = []
    for window in _windows(x, count, kernel_size, stride or kernel_size, padding, dilation):
        require(2 * window.padding <= window.kernel)
        steps = (window.room + (window.stride - 1 if ceil_mode else 0)) // window.stride
        # The last window must start before the padding on the far side.
        is_beyond = ceil_mode and steps * window.stride >= window.length + window.padding
        lengths.append(steps if is_beyond else steps + 1)
    return _output(x, (*x.shape[:-count], *lengths))


def average_pool(
    count: int,
    x: Array,
    kernel_size: object,
    stride: object = None,
    padding: object = 0,
    ceil_mode: object = False,
    count_include_pad: object = True,
    divisor_override: object = None,
) -> Array:
    if count == 3:
        require(all(window.room >= 0 for window in _windows(x, 3, kernel_size, 1, 0, 1)))
    return max_pool(count, x, kernel_size, stride, padding, 1, ceil_mode)


def adaptive_pool(count: int, x: Array, output_size: Any, return_indices: object = False) -> Array:
    require(not return_indices)
    sizes = output_size if isinstance(output_size, list | tuple) else [output_size] * count
    pairs = zip(_spatial(x, count), sizes, strict=True)
    return _output(x, (*x.shape[:-count], *(n if to is None else integer(to) for n, to in pairs)))


_SPATIAL: dict[str, Callable[..., Array]] = {
    "conv{}d": convolution,
    "conv_transpose{}d": transposed_convolution,
    "max_pool{}d": max_pool,
    "avg_pool{}d": average_pool,
    "adaptive_avg_pool{}d": adaptive_pool,
    "adaptive_max_pool{}d": adaptive_pool,
}
for _count in (1, 2, 3):
    for _name, _function in _SPATIAL.items():
        rule(FUNCTIONAL, _name.format(_count))(partial(_function, _count))
    rule(FUNCTION, f"conv{_count}d")(partial(convolution, _count))


@rule(FUNCTIONAL, "linear")
def linear(x: Array, weight: Array, bias: object = None) -> Array:
    outputs, inputs = weight.shape
    require(x.shape[-1] == inputs)
    return _output(x, (*x.shape[:-1], outputs), weight, bias)


@rule(FUNCTIONAL, "embedding")
def embedding(x: Array, weight: Array, padding_idx: object = None) -> Array:
    _, width = weight.shape
    require(x.dtype in ("int32", "int64", None))
    return make((*x.shape, width), weight.dtype, False)


_INTERPOLATED_RANKS = {
    **dict.fromkeys(("nearest", "nearest-exact", "area"), (3, 4, 5)),
    "linear": (3,),
    "bilinear": (4,),
    "bicubic": (4,),
    "trilinear": (5,),
}


@rule(FUNCTIONAL, "interpolate")
def interpolate(
    x: Array,
    size: object = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: object = None,
    recompute_scale_factor: object = None,
    antialias: object = False,
) -> Array:
    require(x.rank in _INTERPOLATED_RANKS[mode] and (size is None) != (scale_factor is None))
    require(align_corners is None or len(_INTERPOLATED_RANKS[mode]) == 1)
    given = scale_factor if size is None else size
    each = given if isinstance(given, list | tuple) else [given] * (x.rank - 2)
    lengths = (
        math.floor(length * float(number(to))) if size is None else integer(to)
        for length, to in zip(x.shape[2:], each, strict=True)
    )
    return _output(x, (*x.shape[:2], *lengths))


@rule(FUNCTION + FUNCTIONAL, "pixel_shuffle")
def pixel_shuffle(x: Array, upscale_factor: object) -> Array:
    *batch, channels, height, width = x.shape
    n = integer(upscale_factor)
    require(channels % n**2 == 0)
    return _output(x, (*batch, channels // n**2, height * n, width * n))


@rule(FUNCTION + FUNCTIONAL, "pixel_unshuffle")
def pixel_unshuffle(x: Array, downscale_factor: object) -> Array:
    *batch, channels, height, width = x.shape
    n = integer(downscale_factor)
    require(height % n == width % n == 0)
    return _output(x, (*batch, channels * n**2, height // n, width // n))


@rule(FUNCTIONAL, "layer_norm rms_norm")
def layer_norm(x: Array, normalized_shape: object, *_: object, **__: object) -> Array:
    lengths = integers(normalized_shape)
    require(lengths and x.shape[-len(lengths) :] == lengths)
    return _output(x, x.shape)


@rule(FUNCTIONAL, "group_norm")
def group_norm(x: Array, num_groups: object, *_: object, **__: object) -> Array:
    require(x.shape[1] % integer(num_groups) == 0 and x.size > integer(num_groups) > 0)
    return _output(x, x.shape)


@rule(FUNCTIONAL, "batch_norm")
def batch_norm(
    x: Array,
    running_mean: object,
    running_var: object,
    weight: object = None,
    bias: object = None,
    training: object = False,
    momentum: object = 0.1,
    eps: object = 1e-5,
) -> Array:
    require(training is False or x.size > x.shape[1])
    for each in (running_mean, running_var, weight, bias):
        require(not isinstance(each, Array) or each.shape == (x.shape[1],))
    for each in (running_mean, running_var):
        if isinstance(each, Array) and training is not False:
            each.forget()
    return _output(x, x.shape)


def activation(x: Array, inplace: object = False) -> Array:
    result = _output(x, x.shape)
    if inplace is False:
        return result
    x.forget()
    return x if inplace is True else result.may_share(x)


def _activation(options: int, x: Array, *rest: object, inplace: object = False, **_: Any) -> Array:
    """An activation that takes a number of options before `inplace`."""
    return activation(x, rest[options] if len(rest) > options else inplace)


for _options, _names in enumerate(
    (
        "relu relu6 selu silu mish hardswish hardsigmoid gelu sigmoid tanh logsigmoid softsign",
        "elu celu leaky_relu",
        "hardtanh threshold softplus",
    )
):
    rule(FUNCTIONAL, _names)(partial(_activation, _options))


@rule(FUNCTIONAL, "dropout dropout1d dropout2d dropout3d alpha_dropout")
def dropout(x: Array, p: object = 0.5, training: object = True, inplace: object = False) -> Array:
    result = activation(x, inplace)
    # When it drops nothing, it gives its input back.
    return result if result is x else result.may_share(x)
