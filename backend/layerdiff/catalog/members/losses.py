"""Losses, of which some hold buffers or layers."""

import math
from itertools import pairwise

from layerdiff.catalog.members.options import (
    UNKNOWN,
    Members,
    Options,
    Rule,
    Undecided,
    inner,
    is_opaque,
    require,
    shape_of,
)
from layerdiff.catalog.members.records import Inner

# Each raises the divisor to a higher power.
_MAXIMUM_CLUSTERS = 100


def _reduction(options: Options) -> object:
    """Two deprecated flags override the option."""
    flags = [options.values.get(name) for name in ("size_average", "reduce")]
    if any(map(is_opaque, flags)):
        return UNKNOWN
    if all(flag is None for flag in flags):
        return options["reduction"]
    averages, reduces = (flag is None or bool(flag) for flag in flags)
    return "none" if not reduces else "mean" if averages else "sum"


def loss(options: Options) -> Members:
    names = [name for name in ("weight", "pos_weight") if name in options.values]
    return {name: options.buffer(name) for name in names} | {"reduction": _reduction(options)}


def huber(options: Options) -> Members:
    options.number("delta")
    return loss(options)


def multi_margin(options: Options) -> Members:
    found = loss(options)
    options.choice("p", 1, 2)
    return found


def triplet_margin(options: Options) -> Members:
    margin = options.number("margin")
    require(margin is None or margin > 0, "margin must be positive")
    return loss(options)


def triplet_margin_with_distance(options: Options) -> Members:
    distance = options["distance_function"]
    distance = inner("PairwiseDistance") if distance is None else distance
    return triplet_margin(options) | {"distance_function": distance}


def linear_cross_entropy(options: Options) -> Members:
    usable = options["weight"] is None or is_opaque(options["weight"])
    require(usable, "weight must be a tensor or None", "AttributeError")
    smoothing = options.number("label_smoothing")
    usable = smoothing is None or 0 <= smoothing <= 1
    require(usable, "label_smoothing must be from 0 to 1", "RuntimeError")
    extra, outputs = options["out_features"], options["num_classes"]
    if type(extra) is not tuple:
        raise Undecided
    if extra:
        factors = [each for each in (outputs, *extra) if type(each) is int and each >= 0]
        if len(factors) <= len(extra):
            raise Undecided
        outputs = math.prod(shape_of(tuple(factors)) or ())
    passed = options.pick("in_features", "bias") | options.placement()
    return loss(options) | {"linear": inner("Linear", out_features=outputs, **passed)}


def adaptive_log_softmax(options: Options) -> Members:
    given = options["cutoffs"]
    if type(given) is not tuple or len(given) > _MAXIMUM_CLUSTERS:
        raise Undecided
    require(bool(given), "cutoffs cannot be empty")
    bounds = [each for each in (*given, options["n_classes"]) if type(each) is int]
    if len(bounds) <= len(given):
        raise Undecided
    rising = all(low < high for low, high in pairwise((0, *bounds)))
    require(rising, "cutoffs must rise from above 0 to below n_classes")
    width, divisor = options.number("in_features"), options.number("div_value")
    if width is None or divisor is None:
        raise Undecided

    def linear(inputs: object, outputs: object, bias: object = False) -> Inner:
        placement = options.placement()
        return inner("Linear", in_features=inputs, out_features=outputs, bias=bias, **placement)

    clusters = []
    for depth, (low, high) in enumerate(pairwise(bounds), start=1):
        try:
            hidden = int(width // divisor**depth)
        except (ArithmeticError, ValueError):
            raise Undecided from None
        clusters.append(inner("Sequential", (linear(width, hidden), linear(hidden, high - low))))
    head_size = bounds[0] + len(clusters)
    return {
        "head": linear(width, head_size, options["head_bias"]),
        "tail": inner("ModuleList", tuple(clusters)),
        "shortlist_size": bounds[0],
        "n_clusters": len(clusters),
        "head_size": head_size,
    }


RULES: dict[str, Rule] = {
    "_Loss": loss,
    "HuberLoss": huber,
    "MultiMarginLoss": multi_margin,
    "TripletMarginLoss": triplet_margin,
    "TripletMarginWithDistanceLoss": triplet_margin_with_distance,
    "LinearCrossEntropyLoss": linear_cross_entropy,
    "AdaptiveLogSoftmaxWithLoss": adaptive_log_softmax,
}
