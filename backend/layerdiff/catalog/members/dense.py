"""Linear, convolution, normalisation and embedding layers."""

from layerdiff.catalog.members.options import (
    UNKNOWN,
    Members,
    Options,
    Rule,
    Undecided,
    is_opaque,
    require,
    shape_of,
    sizes_in,
    spread,
)
from layerdiff.catalog.members.records import UNKNOWN_DTYPE, Weight


def linear(options: Options) -> Members:
    inputs, outputs = options.values.get("in_features", 0), options["out_features"]
    return {
        "weight": options.weight(outputs, inputs),
        "bias": options.weight_if("bias", outputs),
        "in_features": inputs,
    }


def bilinear(options: Options) -> Members:
    outputs = options["out_features"]
    weight = options.weight(outputs, options["in1_features"], options["in2_features"])
    require(options.number("in1_features") != 0, "in1_features must be positive")
    return {"weight": weight, "bias": options.weight_if("bias", outputs)}


def parametric_relu(options: Options) -> Members:
    weight = options.weight(*sizes_in(options["num_parameters"]))
    options.number("init")
    return {"weight": weight}


def convolution(options: Options) -> Members:
    transposed = "Transpose" in options.layer
    geometry = {"transposed": transposed, "output_padding": 0} | options.values
    for name in ("kernel_size", "stride", "padding", "dilation", "output_padding"):
        if transposed or name != "padding" or type(geometry[name]) is not str:
            geometry[name] = spread(geometry[name], options.dimensions)
    if options.is_lazy:
        geometry["in_channels"] = 0
    names = ("in_channels", "kernel_size", "stride", "padding", "dilation", "output_padding")
    found = any_convolution(Options(options.layer, geometry))
    return found | {name: geometry[name] for name in (*names, "transposed")}


def any_convolution(options: Options) -> Members:
    """The base class, which takes its geometry as tuples."""
    if "Transpose" in options.layer:
        options.choice("padding_mode", "zeros")
    groups = options.number("groups")
    require(groups is None or groups > 0, "groups must be positive")
    per_group: dict[str, object] = {}
    for name in ("in_channels", "out_channels"):
        if type(options[name]) is str:
            raise Undecided
        channels = 0 if options.is_lazy else options.number(name)
        per_group[name] = UNKNOWN
        if channels is not None and groups is not None:
            require(channels % groups == 0, f"groups ({groups}) must divide {name} ({channels})")
            per_group[name] = channels // groups
    if type(options["padding"]) is str:
        _check_named_padding(options)
    options.choice("padding_mode", "zeros", "reflect", "replicate", "circular")
    kernel = options["kernel_size"]
    geometry = options.pick("kernel_size", "padding", "dilation").values()
    if not all(is_opaque(each) or isinstance(each, tuple | str) for each in geometry):
        raise Undecided
    whole, split = "out_channels", "in_channels"
    if options.flag("transposed"):
        whole, split = split, whole
    if options.is_lazy:
        # It makes an empty weight first.
        shape_of((0, per_group[split], *sizes_in(kernel)))
    return {
        "weight": options.weight(options[whole], per_group[split], *sizes_in(kernel)),
        "bias": options.weight_if("bias", options["out_channels"]),
    }


def _check_named_padding(options: Options) -> None:
    options.choice("padding", "same", "valid")
    if options["padding"] == "same":
        strides = [each for each in sizes_in(options["stride"]) if not is_opaque(each)]
        unit = all(type(stride) is not tuple and stride == 1 for stride in strides)
        require(unit, "padding='same' needs a stride of 1")


def _affine(options: Options, flag: str, sizes: tuple[object, ...]) -> Members:
    weight = options.weight_if(flag, *sizes)
    return {"weight": weight, "bias": weight if weight and options.flag("bias") else None}


def running_norm(options: Options) -> Members:
    features = options.values.get("num_features", 0)
    found = _affine(options, "affine", sizes_in(features))
    statistic = counter = None
    if options.flag("track_running_stats"):
        statistic = options.weight(*sizes_in(features), is_buffer=True)
        counter = Weight((), is_buffer=True, dtype="int64")
    return found | {
        "running_mean": statistic,
        "running_var": statistic,
        "num_batches_tracked": counter,
        "num_features": features,
    }


def group_norm(options: Options) -> Members:
    if type(options["num_channels"]) is str:
        raise Undecided
    channels, groups = options.number("num_channels"), options.number("num_groups")
    if channels is not None and groups is not None:
        require(groups != 0, "num_groups cannot be 0", "ZeroDivisionError")
        message = f"num_groups ({groups}) must divide num_channels ({channels})"
        require(channels % groups == 0, message)
    return _affine(options, "affine", (options["num_channels"],))


def _normalized_shape(options: Options) -> object:
    value = options["normalized_shape"]
    usable = value is not None and type(value) is not float
    require(usable, "normalized_shape must be an int or a sequence of them", "TypeError")
    return spread(value, 1)


def layer_norm(options: Options) -> Members:
    shape = _normalized_shape(options)
    return _affine(options, "elementwise_affine", sizes_in(shape)) | {"normalized_shape": shape}


def root_mean_square_norm(options: Options) -> Members:
    shape = _normalized_shape(options)
    weight = options.weight_if("elementwise_affine", *sizes_in(shape))
    return {"weight": weight, "normalized_shape": shape}


def embedding(options: Options) -> Members:
    padding = None if options["padding_idx"] is None else _padding_index(options)
    given = options["_weight"]
    if given is not None:
        require(is_opaque(given), "_weight must be a tensor or None", "AttributeError")
        sizes = (options["num_embeddings"], options["embedding_dim"])
        shape = shape_of(sizes) if all(type(size) is int for size in sizes) else None
        return {"weight": Weight(shape, dtype=UNKNOWN_DTYPE, like=given), "padding_idx": padding}
    weight = options.weight(options["num_embeddings"], options["embedding_dim"])
    if padding is not None and padding is not UNKNOWN:
        # The row is zeroed, by indexing.
        if type(padding) is bool:
            raise Undecided
        usable = type(padding) is int and options.number("num_embeddings") != 0
        require(usable, "padding_idx must name a row", "IndexError")
    return {"weight": weight, "padding_idx": padding}


def _padding_index(options: Options) -> object:
    index = options.number("padding_idx")
    if index == 0:
        return index
    rows = None if index is None else options.number("num_embeddings")
    if index is None or rows is None:
        return index if index and index > 0 else UNKNOWN
    message = f"padding_idx ({index}) is outside the {rows} embeddings"
    require(index < rows if index > 0 else index >= -rows, message, "AssertionError")
    return index if index > 0 else rows + index


RULES: dict[str, Rule] = {
    "Linear": linear,
    "Bilinear": bilinear,
    "PReLU": parametric_relu,
    "_ConvNd": any_convolution,
    **{f"Conv{kind}{count}d": convolution for kind in ("", "Transpose") for count in (1, 2, 3)},
    "_NormBase": running_norm,
    "GroupNorm": group_norm,
    "LayerNorm": layer_norm,
    "RMSNorm": root_mean_square_norm,
    "Embedding": embedding,
    "EmbeddingBag": embedding,
}
