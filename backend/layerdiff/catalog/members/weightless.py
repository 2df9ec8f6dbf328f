"""Layers without weights that check or rewrite their options. The others need no rule."""

from layerdiff.catalog.members.options import (
    UNKNOWN,
    Members,
    Options,
    Rule,
    Undecided,
    inner,
    is_opaque,
    require,
    sizes_in,
    spread,
)


def _fallback(value: object, default: object) -> object:
    """`default if value is None else value`. An opaque value may turn out to be None."""
    return UNKNOWN if is_opaque(value) else default if value is None else value


def _numbers(name: str, value: object) -> list[float | None]:
    return [Options(name, {name: each}).number(name) for each in sizes_in(value)]


def dropout(options: Options) -> Members:
    rate = options.number("p")
    require(rate is None or 0 <= rate <= 1, f"a dropout rate must be from 0 to 1, not {rate}")
    return {}


def hard_tanh(options: Options) -> Members:
    limits = {
        f"{end}_val": _fallback(options[f"{end}_value"], options[f"{end}_val"])
        for end in ("min", "max")
    }
    low, high = limits.values()
    if not is_opaque(low) and not is_opaque(high):
        if not (isinstance(low, int | float) and isinstance(high, int | float)):
            raise Undecided
        require(not high <= low, "max_val must be above min_val", "AssertionError")
    return limits


def unflatten(options: Options) -> Members:
    sizes = options["unflattened_size"]
    usable = is_opaque(sizes) or (
        type(sizes) is tuple and all(is_opaque(size) or isinstance(size, int) for size in sizes)
    )
    require(usable, "unflattened_size must be a sequence of ints", "TypeError")
    return {}


def padding(options: Options) -> Members:
    found = {"padding": spread(options["padding"], 2 * options.dimensions)}
    return found | {"value": 0.0} if options.layer.startswith("Zero") else found


def pool(options: Options) -> Members:
    return {"stride": _fallback(options["stride"], options["kernel_size"])}


def pool_with_tuples(options: Options) -> Members:
    geometry = options.pick("kernel_size", "padding") | pool(options)
    return {name: spread(value, options.dimensions) for name, value in geometry.items()}


def fractional_pool(options: Options) -> Members:
    count = options.dimensions
    if count == 3 and type(options["kernel_size"]) in (int, bool, tuple):
        for size in _numbers("kernel_size", options["kernel_size"]):
            require(size is None or size > 0, "kernel_size must be positive")
    found: Members = {
        "_random_samples": options.buffer("_random_samples"),
        "kernel_size": spread(options["kernel_size"], count),
    }
    targets = options.pick("output_size", "output_ratio")
    if not any(map(is_opaque, targets.values())):
        given = sum(value is not None for value in targets.values())
        require(given == 1, "exactly one of output_size and output_ratio must be given")
    found |= {
        name: None if value is None else spread(value, count) for name, value in targets.items()
    }
    ratios = found["output_ratio"]
    if type(ratios) is tuple:
        for ratio in _numbers("output_ratio", ratios[:count]):
            require(ratio is None or 0 < ratio < 1, "output_ratio must be between 0 and 1")
        require(len(ratios) >= count, "output_ratio is too short", "IndexError")
    return found


def upsample(options: Options) -> Members:
    given = options["scale_factor"]
    if any(type(each) is str for each in sizes_in(given)):
        raise Undecided
    factors = [] if given is None else _numbers("scale_factor", given)
    known = tuple(float(factor) for factor in factors if factor is not None)
    scale: object = UNKNOWN
    if len(known) == len(factors):
        scale = known if type(given) is tuple else known[0] if given else None
    return {"scale_factor": scale} | _FIXED_MODES.get(options.layer, {})


_FIXED_MODES: dict[str, Members] = {
    "UpsamplingBilinear2d": {"mode": "bilinear", "align_corners": True},
    "UpsamplingNearest2d": {"mode": "nearest", "align_corners": None},
}


RULES: dict[str, Rule] = {
    "_DropoutNd": dropout,
    "Hardtanh": hard_tanh,
    "ReLU6": lambda _: {"min_val": 0.0, "max_val": 6.0},
    "Unflatten": unflatten,
    "PairwiseDistance": lambda options: {"norm": options["p"]},
    **{
        f"{kind}Pad{count}d": padding
        for kind in ("Circular", "Constant", "Reflection", "Replication")
        for count in (1, 2, 3)
    },
    **dict.fromkeys(("_MaxPoolNd", "AvgPool2d", "AvgPool3d"), pool),
    **dict.fromkeys(("AvgPool1d", "MaxUnpool1d", "MaxUnpool2d", "MaxUnpool3d"), pool_with_tuples),
    **dict.fromkeys(("FractionalMaxPool2d", "FractionalMaxPool3d"), fractional_pool),
    "Upsample": upsample,
    "FloatFunctional": lambda _: {"activation_post_process": inner("Identity")},
}
