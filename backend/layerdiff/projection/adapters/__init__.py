"""What is known of other libraries' machinery, never of a particular model.

An adapter applies whether its library is a dependency or the repository itself. In the second
case the summarised code is not evaluated, so an edit to it is reported as unresolved.
"""

import ast
import re
import sys
from functools import lru_cache

from layerdiff.catalog import Layer, Operator
from layerdiff.projection.adapters import einops, lightning, pytorch, standard, timm, transformers
from layerdiff.projection.adapters.adapter import Adapter
from layerdiff.projection.adapters.summaries import is_summary
from layerdiff.projection.values import Symbol, Value
from layerdiff.source.codebase import External
from layerdiff.source.files import Definition, SourceFile

ACTIVATION = transformers.ACTIVATION
ATTENTION_KERNEL = External("transformers.attention_kernel")
ALWAYS_INSTALLED = frozenset({"torch", "numpy", *sys.stdlib_module_names})
USUALLY_INSTALLED = frozenset({"einops", "packaging", "typing_extensions"})
"""Small packages that code which asks for them cannot do without."""
BINDINGS = standard.BINDINGS
CONTEXTS = pytorch.CONTEXTS
DYNAMIC_LOOKUPS = standard.DYNAMIC_LOOKUPS
RANDOM = standard.RANDOM
RUN_CODE = standard.RUN_CODE

_NOTHING = Adapter(())
_ADAPTERS = {
    package: library.ADAPTER
    for library in (einops, lightning, pytorch, standard, timm, transformers)
    for package in library.ADAPTER.packages
}


@lru_cache(maxsize=4096)
def _find(name: str) -> tuple[Adapter, str]:
    """Libraries export one thing under several paths, so only the package and last name count."""
    return _ADAPTERS.get(name.partition(".")[0], _NOTHING), name.rpartition(".")[2]


def stand_in(definition: Definition, is_configured: bool) -> External | None:
    """The outside name that takes the place of a library's own definition."""
    file = definition.file
    return _stand_in(f"{file.module_name}.{definition.name}", is_summary(file), is_configured)


@lru_cache(maxsize=4096)
def _stand_in(name: str, is_summarised: bool, is_configured: bool) -> External | None:
    adapter, last = _find(name)
    if not is_configured:
        is_outside = adapter.summarises(last) or name.startswith(adapter.unseen)
    elif is_summarised or last in adapter.evaluated:
        is_outside = False
    else:
        is_outside = adapter.summarises(last) or last in adapter.replaced or bool(asked_for(name))
    return External(name) if is_outside else None


def asked_for(name: str) -> str | None:
    """The package whose presence a library's function reports."""
    adapter, last = _find(name)
    found = re.fullmatch(adapter.installed, last) if adapter.installed else None
    return found[1] if found else None


def is_harmless(name: str) -> bool:
    if name.startswith("builtins.") and name.endswith(("Error", "Exception", "Warning")):
        return True
    return name.startswith(standard.HARMLESS) and not name.endswith("shuffle")


def is_plain(name: str) -> bool:
    """Whether an outside name is certainly no module or parameter itself."""
    package = name.partition(".")[0]
    return package in ALWAYS_INSTALLED or package in _ADAPTERS or package == "evaluator"


def may_have_weights(layer: Layer, options: dict[str, Value]) -> bool:
    """Of the layers that adapters add, only some activations have any."""
    name = options.get("name")
    return layer is ACTIVATION and (not isinstance(name, str) or name in ("prelu", "xielu"))


def is_transparent(decorator: str) -> bool:
    adapter, last = _find(decorator)
    return last in adapter.transparent


def is_bookkeeping(callee: Value) -> bool:
    if isinstance(callee, Symbol):
        return callee.receiver is not None and callee.receiver[1] in standard.LOGGING_METHODS
    if not isinstance(callee, External):
        return False
    adapter, last = _find(callee.name)
    return last in adapter.bookkeeping


def operator(name: str) -> Operator | None:
    adapter, last = _find(name)
    return adapter.operators.get(last)


def method(file: SourceFile, name: str) -> Operator | None:
    """A method of an object that `forward` is given, where the file uses a library that has it."""
    imports = (node for node in file.tree.body if isinstance(node, ast.ImportFrom))
    modules = [file.module_name, *(node.module or "" for node in imports if not node.level)]
    return next(filter(None, (_find(module)[0].methods.get(name) for module in modules)), None)


def layer(name: str) -> Layer | None:
    adapter, last = _find(name)
    return adapter.layers.get(last)


def role(name: str) -> str | None:
    adapter, last = _find(name)
    return adapter.roles.get(last)
