"""The bases, decorators and outputs of transformers and diffusers."""

from layerdiff.projection.adapters.adapter import Adapter, words

ADAPTER = Adapter(
    ("transformers", "diffusers"),
    transparent=words("""
        auto_docstring add_start_docstrings add_start_docstrings_to_model_forward
        add_code_sample_docstrings add_end_docstrings replace_return_docstrings can_return_tuple
        check_model_inputs capture_outputs merge_with_config_defaults deprecate_kwarg
        dynamic_rope_update use_kernel_forward_from_hub use_kernel_func_from_hub
        filter_out_non_signature_kwargs compile_compatible_method_lru_cache
        register_to_config apply_forward_hook maybe_allow_in_graph
    """),
    bookkeeping=words("torch_compilable_check deprecate"),
    roles={"PreTrainedModel": "base", "ModelMixin": "base", "ModelOutput": "base"},
)
