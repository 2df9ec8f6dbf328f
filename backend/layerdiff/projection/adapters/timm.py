"""timm's registration and checkpointing helpers."""

from layerdiff.projection.adapters.adapter import Adapter, words

ADAPTER = Adapter(
    ("timm",),
    transparent=words("register_model register_notrace_function register_notrace_module"),
    bookkeeping=words("_assert"),
    roles={"checkpoint": "checkpoint", "checkpoint_seq": "checkpoint sequence"},
)
