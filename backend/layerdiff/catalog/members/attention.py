"""Attention, and the transformer layers that are made of it."""

from layerdiff.catalog.members.options import (
    UNKNOWN,
    Members,
    Options,
    Rule,
    Undecided,
    inner,
    is_opaque,
    require,
)
from layerdiff.catalog.members.records import Clone, Inner

_LAYER_OPTIONS = (
    *("d_model", "nhead", "dim_feedforward", "dropout", "activation", "layer_norm_eps"),
    *("batch_first", "norm_first", "bias"),
)


def _is_packed(options: Options) -> bool:
    """Whether queries, keys and values have one width, and so share one weight."""
    width = options["embed_dim"]
    others = [each for each in (options["kdim"], options["vdim"]) if each is not None]
    others = [each for each in others if each is not width]
    if others and any(is_opaque(each) or type(each) is tuple for each in (width, *others)):
        raise Undecided
    return all(each == width for each in others)


def multihead_attention(options: Options) -> Members:
    width = options.number("embed_dim")
    require(width is None or width > 0, "embed_dim must be positive")
    heads = options.number("num_heads")
    require(heads is None or heads > 0, "num_heads must be positive")
    head_width: object = UNKNOWN
    if width is not None and heads is not None:
        message = f"num_heads ({heads}) must divide embed_dim ({width})"
        require(width // heads * heads == width, message, "AssertionError")
        head_width = width // heads
    size, tripled = options["embed_dim"], UNKNOWN if width is None else 3 * width
    keys, values = (size if options[name] is None else options[name] for name in ("kdim", "vdim"))
    separate = {"q_proj_weight": size, "k_proj_weight": keys, "v_proj_weight": values}
    packed = _is_packed(options)
    found: Members
    if packed:
        found = {"in_proj_weight": options.weight(tripled, size), **dict.fromkeys(separate)}
    else:
        found = {name: options.weight(size, inputs) for name, inputs in separate.items()}
        found["in_proj_weight"] = None
    return found | {
        "in_proj_bias": options.weight_if("bias", tripled),
        "out_proj": inner(
            "modules.linear.NonDynamicallyQuantizableLinear",
            in_features=size,
            out_features=size,
            bias=options["bias"],
            **options.placement(),
        ),
        "bias_k": options.weight_if("add_bias_kv", 1, 1, size),
        "bias_v": options.weight_if("add_bias_kv", 1, 1, size),
        "kdim": keys,
        "vdim": values,
        "head_dim": head_width,
        "_qkv_same_embed_dim": packed,
    }


def _norm(options: Options) -> Inner:
    return inner(
        "LayerNorm",
        normalized_shape=options["d_model"],
        eps=options["layer_norm_eps"],
        bias=options["bias"],
        **options.placement(),
    )


def transformer_layer(options: Options) -> Members:
    width, hidden = options["d_model"], options["dim_feedforward"]
    shared = options.pick("bias") | options.placement()
    attention = inner(
        "MultiheadAttention",
        embed_dim=width,
        num_heads=options["nhead"],
        **options.pick("dropout", "batch_first"),
        **shared,
    )
    attentions = ("self_attn", "multihead_attn") if "Decoder" in options.layer else ("self_attn",)
    stages = range(1, len(attentions) + 2)
    dropout, activation = inner("Dropout", p=options["dropout"]), options["activation"]
    if type(activation) is str:
        usable = activation in ("relu", "gelu")
        require(usable, "activation must be 'relu', 'gelu' or a callable", "RuntimeError")
        activation = UNKNOWN
    return {
        **dict.fromkeys(attentions, attention),
        "linear1": inner("Linear", in_features=width, out_features=hidden, **shared),
        "dropout": dropout,
        "linear2": inner("Linear", in_features=hidden, out_features=width, **shared),
        **{f"norm{stage}": _norm(options) for stage in stages},
        **{f"dropout{stage}": dropout for stage in stages},
        "activation": activation,
    }


def transformer_stack(options: Options) -> Members:
    original = options["decoder_layer" if "Decoder" in options.layer else "encoder_layer"]
    if not is_opaque(original):
        raise Undecided
    clones = (Clone(original),) * options.count("num_layers")
    return {"layers": inner("ModuleList", clones), "norm": options["norm"]}


def transformer(options: Options) -> Members:
    passed = {
        name: value for name, value in options.pick(*_LAYER_OPTIONS).items() if value is not UNKNOWN
    }
    found: Members = {}
    for side in ("encoder", "decoder"):
        found[side] = options[f"custom_{side}"]
        if found[side] is None:
            name = f"Transformer{side.title()}"
            found[side] = inner(
                name,
                **{f"{side}_layer": inner(f"{name}Layer", **passed, **options.placement())},
                num_layers=options[f"num_{side}_layers"],
                norm=_norm(options),
            )
    return found


RULES: dict[str, Rule] = {
    "MultiheadAttention": multihead_attention,
    "TransformerEncoderLayer": transformer_layer,
    "TransformerDecoderLayer": transformer_layer,
    "TransformerEncoder": transformer_stack,
    "TransformerDecoder": transformer_stack,
    "Transformer": transformer,
}
