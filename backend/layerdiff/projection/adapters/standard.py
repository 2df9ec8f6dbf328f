"""Python's standard library."""

from layerdiff.projection.adapters.adapter import Adapter, words

ADAPTER = Adapter(
    ("abc", "builtins", "functools", "logging", "typing", "typing_extensions", "warnings"),
    transparent=words(
        "abstractmethod cache lru_cache wraps overload override final no_type_check deprecated"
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
RANDOM = ("random.", "numpy.random.", "time.")
"""Calls that give another value each time."""
