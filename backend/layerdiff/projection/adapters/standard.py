"""Python's standard library."""

from layerdiff.projection.adapters.adapter import Adapter, words

ADAPTER = Adapter(
    ("abc", "builtins", "enum", "functools", "logging", "typing", "typing_extensions", "warnings"),
    transparent=words(
        "abstractmethod cache lru_cache wraps overload override final no_type_check deprecated "
        "dataclass_transform unique"
    ),
    bookkeeping=words("print warn debug info warning error"),
)
BINDINGS = {
    "builtins.staticmethod": "static",
    "builtins.classmethod": "class",
    "builtins.property": "property",
    "functools.cached_property": "property",
}
DYNAMIC_LOOKUPS = words("""
    importlib.import_module builtins.__import__ builtins.eval builtins.exec builtins.globals
""")
LOGGING_METHODS = words("debug info warn warning warning_once info_once error log_dict")
RUN_CODE = words("builtins.eval builtins.exec")
HARMLESS = (
    *("torch.nn.init.", "torch.Tensor", "torch.Size", "torch.device", "torch.finfo", "torch.iinfo"),
    *("torch.FloatTensor", "torch.LongTensor", "torch.IntTensor", "torch.BoolTensor"),
    *("torch.DoubleTensor", "torch.ByteTensor", "torch.Generator", "torch.distributions."),
    *("torch.no_grad", "torch.enable_grad", "torch.inference_mode", "torch.autocast"),
    *("torch.autograd.grad_mode.", "torch.amp.", "torch.cuda.", "torch.backends.", "torch._C."),
    *("torch.random.", "torch.jit.Attribute", "torch.distributed.is_", "torch.distributed.get_"),
    *("numpy.", "scipy.", "math.", "random.", "time.", "logging.", "warnings.", "typing."),
    *("os.path.", "pathlib.", "json.dumps", "textwrap.", "threading.", "enum.auto"),
    *("builtins.repr", "builtins.id", "builtins.hash", "builtins.format", "builtins.open"),
    *("contextlib.nullcontext", "contextlib.contextmanager", "contextlib.suppress"),
    *("torch.optim.Adam", "torch.optim.SGD", "torch.optim.RMSprop", "traceback.format_"),
)
"""Starts of names that change none of their arguments but tensors, and give no weights."""
RANDOM = ("random.", "numpy.random.", "time.")
"""Calls that give another value each time."""
