"""The only outside names that a program may hold: those that compute, and do nothing else."""

from layerdiff import catalog
from layerdiff.catalog import Returns
from layerdiff.export.program import ORDERED


def _words(text: str, prefix: str = "") -> frozenset[str]:
    return frozenset(prefix + word for word in text.split())


FACTS = _words("shape dtype device ndim layout requires_grad is_cuda is_nested")
"""Attributes of a tensor that do not depend on its contents."""
FACT_METHODS = _words("""
    size dim ndimension numel nelement element_size stride is_floating_point is_complex
    is_contiguous
""")
VIEWS = _words("T mT H mH real imag data")
FIELDS = _words("type index min max eps tiny smallest_normal bits is_floating_point")
"""Attributes of devices, dtypes and their limits."""
DTYPES = _words("""
    float float16 float32 float64 bfloat16 half double int int8 int16 int32 int64 long short
    uint8 bool complex64 complex128 cfloat cdouble
""")
CONTEXTS = _words(
    "no_grad enable_grad inference_mode set_grad_enabled autocast cuda.amp.autocast", "torch."
)
PARAMETER = "torch.nn.parameter.Parameter"

_VALUES = frozenset(f"torch.{name}" for name in DTYPES) | _words(
    "pi e inf nan newaxis contiguous_format channels_last channels_last_3d preserve_format strided",
    "torch.",
)
_QUESTIONS = _words(
    """
    Size device finfo iinfo numel is_tensor is_floating_point is_complex equal allclose
    broadcast_shapes promote_types result_type get_default_dtype is_grad_enabled
    is_autocast_enabled get_autocast_dtype sym_int sym_float sym_max sym_min
    """,
    "torch.",
)
EAGER = _words(
    """
    jit.is_scripting jit.is_tracing onnx.is_in_onnx_export compiler.is_compiling
    compiler.is_dynamo_compiling compiler.is_exporting
    """,
    "torch.",
)
"""Questions whose answer is no when a model is simply called."""
_PYTHON = _words(
    "abs all any bool dict divmod float int isinstance len list max min round slice str sum tuple",
    "builtins.",
) | _words(
    "ceil cos exp fabs floor gcd isclose isqrt log log10 log2 pow prod sin sqrt tan tanh", "math."
)
_READING_METHODS = FACT_METHODS | _words("item tolist equal allclose")
_OUTREACHING = _words("""
    from_file frombuffer from_dlpack from_numpy get_rng_state apply_ map_ map2_ set_
    share_memory_ pin_memory module_load as_subclass
""")
"""They give tensors, but reach files, foreign memory, global state or callbacks."""
_RANDOM = ("rand", "bernoulli", "multinomial", "normal", "uniform", "poisson", "binomial")
_RANDOM_TOO = ("dropout", "gumbel", "rrelu", "cauchy", "exponential", "geometric", "log_normal")


def is_layer(name: str) -> bool:
    return name.startswith("torch.nn.modules.") and catalog.layer(name) is not None


def is_method(name: str) -> bool:
    return name in _READING_METHODS or _gives_tensors(f"torch.Tensor.{name}")


def is_global(name: str) -> bool:
    listed = (_VALUES, _QUESTIONS, EAGER, _PYTHON, CONTEXTS, (PARAMETER, ORDERED))
    return any(name in names for names in listed) or is_layer(name) or _gives_tensors(name)


def is_random(name: str) -> bool:
    """For the last name of a function or method."""
    is_drawn = name.startswith(_RANDOM) and name != "normalize"
    return is_drawn or any(word in name for word in _RANDOM_TOO)


def _gives_tensors(name: str) -> bool:
    operator, last = catalog.operator(name), name.rpartition(".")[2]
    is_private = last.startswith("_")
    return bool(operator and operator.returns is not Returns.SCALAR) and not (
        is_private or last in _OUTREACHING
    )
