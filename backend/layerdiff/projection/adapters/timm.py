"""timm's registration, checkpointing and fast norms."""

from layerdiff.graph.families import Family
from layerdiff.projection.adapters.adapter import Adapter, by_last_name, operator, words

_FAST_NORMS = {
    "layer_norm": "Fast layer norm",
    "group_norm": "Fast group norm",
    "rms_norm": "Fast RMS norm",
    "rms_norm2d": "Fast RMS norm",
    "simple_norm": "Fast simple norm",
}
"""Each picks among kernels and precisions for one computation."""

ADAPTER = Adapter(
    ("timm",),
    transparent=words("register_model register_notrace_function register_notrace_module"),
    bookkeeping=words("_assert"),
    operators=by_last_name(
        *(
            operator(
                f"timm.layers.fast_norm.fast_{name}",
                title,
                "x: any, *operands: any, **options: any",
                Family.NORMALIZATION,
            )
            for name, title in _FAST_NORMS.items()
        )
    ),
    replaced=words("""
        generate_default_cfgs get_pretrained_cfg load_pretrained model_entrypoint create_model
        trunc_normal_
    """),
    roles={"checkpoint": "checkpoint", "checkpoint_seq": "checkpoint sequence"},
)
