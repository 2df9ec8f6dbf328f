"""The bases, decorators and outputs of transformers and diffusers."""

from layerdiff.catalog import Returns
from layerdiff.graph.families import Family
from layerdiff.projection.adapters.adapter import Adapter, by_last_name, layer, operator, words

ACTIVATION = layer("transformers.activations.Activation", "name: scalar", Family.ACTIVATION)
"""Whichever activation a configuration names."""

_ATTENTION = "module: any, query: any, key: any, value: any, attention_mask: any, **options: any"
_ANY = "*operands: any, **options: any"
_CACHE_UPDATE = f"cache: any, key_states: any, value_states: any, {_ANY}"
_MASKS = {
    "causal": "Causal mask",
    "bidirectional": "Bidirectional mask",
    "sliding_window_causal": "Sliding-window causal mask",
    "bidirectional_sliding_window": "Sliding-window mask",
    "chunked_causal": "Chunked causal mask",
}

ADAPTER = Adapter(
    ("transformers", "diffusers", "huggingface_hub"),
    transparent=words("""
        auto_docstring add_start_docstrings add_start_docstrings_to_model_forward
        add_code_sample_docstrings add_end_docstrings replace_return_docstrings can_return_tuple
        check_model_inputs capture_outputs merge_with_config_defaults deprecate_kwarg
        dynamic_rope_update use_kernel_forward_from_hub use_kernel_func_from_hub
        filter_out_non_signature_kwargs compile_compatible_method_lru_cache
        use_kernelized_func use_kernel_func_from_hub_with_fallback use_experts_implementation
        requires strict register_to_config apply_forward_hook maybe_allow_in_graph
    """),
    bookkeeping=words("torch_compilable_check deprecate get_logger"),
    replaced=words("PreTrainedModel ModelMixin ConfigMixin register_to_config"),
    evaluated=words("ACT2FN get_activation"),
    installed=r"is_(\w+)_available",
    operators=by_last_name(
        operator(
            "transformers.attention_kernel",
            "Attention kernel",
            _ATTENTION,
            Family.ATTENTION,
            Returns.TENSORS,
        ),
        *(
            operator(
                f"transformers.cache_utils.{kind}Cache", "New cache", _ANY, Family.UNCLASSIFIED
            )
            for kind in ("Dynamic", "Static", "EncoderDecoder")
        ),
        *(
            operator(
                f"transformers.masking_utils.create_{kind}_mask",
                title,
                "**options: any",
                Family.ATTENTION,
            )
            for kind, title in _MASKS.items()
        ),
    ),
    methods=by_last_name(
        operator(
            "transformers.Cache.update",
            "Cache update",
            _CACHE_UPDATE,
            Family.ATTENTION,
            Returns.TENSORS,
        ),
        *(
            operator(f"transformers.Cache.{name}", name, _ANY, Family.UNCLASSIFIED, Returns.SCALAR)
            for name in ("get_seq_length", "get_mask_sizes", "get_max_cache_shape")
        ),
    ),
    unseen=("transformers.models.auto.",),
    roles={
        "PreTrainedModel": "base",
        "ModelMixin": "base",
        "ModelOutput": "base",
        "GenerationMixin": "base",
        "auto_class_update": "first argument",
        "copy_func": "first argument",
        "ACT2FN": "activation",
        "get_activation": "activation",
        "ALL_ATTENTION_FUNCTIONS": "attention table",
        "get_interface": "attention choice",
    },
)
