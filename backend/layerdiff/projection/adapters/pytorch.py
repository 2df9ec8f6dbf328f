"""The machinery of torch and torchvision that the catalog of layers and operators leaves out."""

from layerdiff.projection.adapters.adapter import Adapter, words

ADAPTER = Adapter(
    ("torch", "torchvision"),
    transparent=words("""
        ignore export unused script script_method _script_if_tracing script_if_tracing interface
        _overload _overload_method _copy_to_script_wrapper compile disable allow_in_graph wrap
        custom_fwd custom_bwd register_model handle_legacy_interface
    """),
    bookkeeping=words("_assert _check _log_api_usage_once manual_seed"),
    roles={
        "checkpoint": "checkpoint",
        "checkpoint_sequential": "checkpoint sequence",
        "annotate": "second argument",
        "script": "first argument",
        "compile": "first argument",
        "weight_norm": "wrapper",
        "spectral_norm": "wrapper",
        "orthogonal": "wrapper",
        "register_parametrization": "wrapper",
    },
)
CONTEXTS = (
    "torch.no_grad",
    "torch.enable_grad",
    "torch.inference_mode",
    "torch.autocast",
    "torch.autograd.grad_mode.",
    "torch.amp.autocast",
    "torch.cuda.amp.autocast",
)
"""Context managers that are also used as decorators."""
