"""What torch's own annotations leave out or get wrong."""

from layerdiff.catalog import Returns


def _each(returns: Returns, namespace: str, names: str) -> dict[str, Returns]:
    return {f"{namespace}.{name}": returns for name in names.split()}


# Separate objects that torch documents as aliases, with the same parameters.
SYNONYMS = {
    "absolute": "abs",
    "arccos": "acos",
    "arccosh": "acosh",
    "arcsin": "asin",
    "arcsinh": "asinh",
    "arctan": "atan",
    "arctan2": "atan2",
    "arctanh": "atanh",
    "clip": "clamp",
    "concat": "cat",
    "concatenate": "cat",
    "divide": "div",
    "fix": "trunc",
    "greater": "gt",
    "greater_equal": "ge",
    "less": "lt",
    "less_equal": "le",
    "moveaxis": "movedim",
    "multiply": "mul",
    "negative": "neg",
    "not_equal": "ne",
    "row_stack": "vstack",
    "subtract": "sub",
    "swapdims": "transpose",
    "true_divide": "div",
}

ALIASES = {
    "torch.amp.autocast": "torch.autocast",
    "torch.autograd.enable_grad": "torch.enable_grad",
    "torch.autograd.no_grad": "torch.no_grad",
    "torch.autograd.set_grad_enabled": "torch.set_grad_enabled",
}

# Their result may be anything, a function or a module included, so the catalog makes no claim.
NOT_OPERATORS = {
    *(f"torch.{name}" for name in ("classproperty", "compile", "cond", "load", "vmap")),
    *(f"torch.{name}" for name in ("sym_ite", "wait", "while_loop")),
    "torch.nn.functional.boolean_dispatch",
    "torch.nn.functional.handle_torch_function",
}

# Classes, and functions from other namespaces, that models call. Their signatures are not kept.
OTHER_CALLABLES = {
    **_each(
        Returns.SCALAR,
        "torch",
        """
        Generator Size device finfo iinfo
        autocast enable_grad inference_mode no_grad set_grad_enabled cuda.amp.autocast
        backends.cuda.sdp_kernel nn.attention.sdpa_kernel profiler.record_function
        _assert _check compiler.is_compiling compiler.is_dynamo_compiling compiler.is_exporting
        jit.is_scripting jit.is_tracing onnx.is_in_onnx_export
        cuda.is_available cuda.empty_cache cuda.synchronize
        """,
    ),
    **_each(
        Returns.TENSOR,
        "torch",
        """
        Tensor BFloat16Tensor BoolTensor ByteTensor CharTensor DoubleTensor FloatTensor HalfTensor
        IntTensor LongTensor ShortTensor
        """,
    ),
}

# Operators that are written as syntax or as a property.
SYNTAX = {
    "torch.Tensor.__getitem__": "input: tensor, index: any",
    "torch.Tensor.__setitem__": "input: tensor, index: any, value: any",
    **{f"torch.Tensor.{name}": "input: tensor" for name in ("T", "mT", "H", "mH", "real", "imag")},
}

FIRST_OVERLOADS = {
    # A lone positional argument may be a device, a dtype or a tensor, and source rarely proves
    # which. A neutral name is better than a wrong one.
    "torch.Tensor.to": (
        "input: tensor, target: any, *, non_blocking: scalar = False, copy: scalar = False, "
        "memory_format: scalar = None",
    ),
}

_RECURRENT = (
    "input_size: scalar, hidden_size: scalar, num_layers: scalar = 1, {}bias: scalar = True, "
    "batch_first: scalar = False, dropout: scalar = 0.0, bidirectional: scalar = False, "
    "{}device: scalar = None, dtype: scalar = None"
)

# These constructors take `*args, **kwargs` and hand them to their base class.
CONSTRUCTORS = {
    "torch.nn.modules.rnn.RNN": _RECURRENT.format("nonlinearity: scalar = 'tanh', ", "*, "),
    "torch.nn.modules.rnn.GRU": _RECURRENT.format("", "*, "),
    "torch.nn.modules.rnn.LSTM": _RECURRENT.format("", "proj_size: scalar = 0, "),
}

LAYER_RETURNS = {
    **dict.fromkeys(("RNN", "GRU", "LSTM", "LSTMCell"), Returns.TENSORS),
    **dict.fromkeys(("MultiheadAttention", "AdaptiveLogSoftmaxWithLoss"), Returns.TENSORS),
    **dict.fromkeys(("Sequential", "DataParallel", "DistributedDataParallel"), Returns.EITHER),
}

RETURNS = {
    **_each(
        Returns.SCALAR,
        "torch",
        """
        broadcast_shapes eig lstsq matrix_rank solve symeig get_device_module to_dlpack
        get_autocast_ipu_dtype get_autocast_xla_dtype is_autocast_ipu_enabled
        is_autocast_xla_enabled set_autocast_ipu_dtype set_autocast_ipu_enabled
        set_autocast_xla_dtype set_autocast_xla_enabled is_tensor is_storage set_printoptions
        profiler_allow_cudagraph_cupti_lazy_reinit_cuda12
        sym_float sym_fresh_size sym_int sym_max sym_min sym_not sym_sqrt sym_sum
        nn.functional.has_torch_function nn.functional.has_torch_function_unary
        nn.functional.has_torch_function_variadic
        """,
    ),
    **_each(
        Returns.TENSOR,
        "torch",
        "block_diag cdist chain_matmul einsum norm tensordot",
    ),
    **_each(Returns.TENSORS, "torch", "broadcast_tensors lu meshgrid"),
    **_each(Returns.EITHER, "torch", "atleast_1d atleast_2d atleast_3d"),
    **_each(
        Returns.SCALAR,
        "torch.Tensor",
        """
        backward const_data_ptr dim_order eig is_shared lstsq register_hook solve storage
        register_post_accumulate_grad_hook reinforce storage_type symeig
        """,
    ),
    **_each(
        Returns.TENSOR,
        "torch.Tensor",
        """
        cdouble cfloat index ipu istft module_load mtia norm resize resize_as share_memory_ stft
        to_sparse_coo type unflatten
        """,
    ),
    **_each(Returns.TENSORS, "torch.Tensor", "lu split"),
    **_each(Returns.EITHER, "torch.Tensor", "unique unique_consecutive"),
}
