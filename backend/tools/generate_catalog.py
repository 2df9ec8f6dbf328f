"""Write the torch catalog from the installed torch.

cd backend && python -m tools.generate_catalog [FILE]
"""

import importlib
import inspect
import json
import pkgutil
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import msgspec
import torch

from layerdiff.catalog import Returns, Signature
from layerdiff.catalog.lookup import CATALOG_FILE, StoredLayer, StoredOperator
from layerdiff.catalog.signatures import format_signature, parse_signature
from tools import corrections
from tools.instances import describe_instance
from tools.overloads import tidy
from tools.torch_signatures import Overload, inspected, overloads_of

FUNCTION_NAMESPACES = ("torch", "torch.nn.functional", "torch.linalg", "torch.fft", "torch.special")
STAR_NAMESPACES = ("torch", "torch.nn", "torch.nn.functional")
OTHER_NAMESPACES = (
    *(f"torch.{name}" for name in ("nn", "nn.init", "nn.utils", "jit", "compiler", "amp")),
    *(f"torch.nn.utils.{name}" for name in ("parametrizations", "parametrize", "rnn")),
    "torch.backends",
    *(f"torch.backends.{name}" for name in ("cuda", "cudnn", "mha", "mkldnn", "mps")),
)
LAYER_PACKAGES = ("torch.nn", "torch.ao.nn")
# Packages that hold a few layers among much else.
STUB_MODULES = ("torch.ao.quantization", "torch.quantization")
STUBS = ("QuantStub", "DeQuantStub")


def qualified(thing: type) -> str:
    return f"{thing.__module__}.{thing.__qualname__}"


def namespaces() -> dict[str, dict[str, bool | None]]:
    found: dict[str, dict[str, bool | None]] = {
        "torch.Tensor": dict.fromkeys(dir(torch.Tensor), False)
    }
    for name in (*FUNCTION_NAMESPACES, *OTHER_NAMESPACES):
        module = importlib.import_module(name)
        attributes = {*dir(module), *dir(type(module))}
        for served in ("_lazy_modules", "_deprecated_attrs"):
            attributes.update(vars(module).get(served, ()))
        if isinstance(module, torch.backends.PropModule):
            attributes.update(dir(module.m))
        public = getattr(module, "__all__", [each for each in attributes if each[0] != "_"])
        bound = set(public) if name in STAR_NAMESPACES else set()
        children = pkgutil.iter_modules(getattr(module, "__path__", []))
        found[name] = {child.name: None for child in children}
        found[name] |= {attribute: attribute in bound for attribute in attributes}
    return found


def utility_aliases() -> dict[str, str]:
    """`torch.nn.utils.weight_norm` is a function that hides the module which defines it."""
    return {
        f"{value.__module__}.{name}": f"torch.nn.utils.{name}"
        for name, value in vars(torch.nn.utils).items()
        if inspect.isfunction(value) and getattr(sys.modules[value.__module__], name, None) is value
    }


def public_modules(name: str) -> Iterator[ModuleType]:
    module = importlib.import_module(name)
    yield module
    for child in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."):
        if "._" not in child.name and child.name not in ("torch.nn.utils", "torch.nn.attention"):
            yield from public_modules(child.name)


def classes_by_name() -> dict[str, type]:
    """Every way to spell a module class, a parameter or a buffer."""
    stubs = {
        f"{module}.{name}": getattr(importlib.import_module(module), name)
        for package in STUB_MODULES
        for module in (package, f"{package}.stubs")
        for name in STUBS
    }
    return stubs | {
        f"{module.__name__}.{name}": value
        for package in LAYER_PACKAGES
        for module in public_modules(package)
        for name, value in vars(module).items()
        if isinstance(value, type)
        and issubclass(value, torch.nn.Module | torch.Tensor)
        and value.__module__.startswith(LAYER_PACKAGES)
    }


def describe_layer(layer: type[torch.nn.Module]) -> StoredLayer:
    name = qualified(layer)
    signature = inspected(layer.__init__).signature[1:]
    if name in corrections.CONSTRUCTORS:
        signature = parse_signature(corrections.CONSTRUCTORS[name])
    forward = inspected(layer.forward)
    returns = corrections.LAYER_RETURNS.get(layer.__name__, forward.returns or Returns.TENSOR)
    if any(parameter.name == "return_indices" for parameter in signature):
        returns = Returns.EITHER
    if layer.forward is torch.nn.Module.forward:
        returns = Returns.EITHER
    return StoredLayer(
        signature=format_signature(signature),
        forward=format_signature(forward.signature[1:]),
        returns=returns,
        bases=tuple(
            qualified(base) for base in layer.__mro__[1:] if issubclass(base, torch.nn.Module)
        ),
    )


def callables() -> dict[str, object]:
    found: dict[str, object] = {}
    for namespace in (*FUNCTION_NAMESPACES, "torch.Tensor"):
        owner = pkgutil.resolve_name(namespace)
        for name in dir(owner):
            value = getattr(owner, name)
            if name[0] != "_" and inspect.isroutine(value):
                found[f"{namespace}.{name}"] = value
    found |= {name: pkgutil.resolve_name(name) for name in corrections.OTHER_CALLABLES}
    return {name: value for name, value in found.items() if name not in corrections.NOT_OPERATORS}


def describe_operator(name: str, function: object) -> StoredOperator:
    overloads = [] if name in corrections.OTHER_CALLABLES else overloads_of(name, function)
    signatures: list[Signature] = [
        *map(parse_signature, corrections.FIRST_OVERLOADS.get(name, ())),
        *tidy(name, [overload.signature for overload in overloads]),
    ]
    returns = corrections.RETURNS.get(name) or corrections.OTHER_CALLABLES.get(name)
    return StoredOperator(
        returns or common_result(name, overloads), tuple(map(format_signature, signatures))
    )


def common_result(name: str, overloads: list[Overload]) -> Returns:
    results = {overload.returns for overload in overloads if overload.returns}
    if len(results) == 1:
        return results.pop()
    if results == {Returns.TENSOR, Returns.TENSORS} or Returns.EITHER in results:
        return Returns.EITHER
    if not results and name.startswith("torch.nn.functional."):
        return Returns.TENSOR
    raise LookupError(f"Say in corrections.RETURNS what {name} returns; torch says {results}.")


def function_aliases(functions: dict[str, object]) -> dict[str, str]:
    aliases = {}
    for namespace in ("torch", "torch.Tensor"):
        for synonym, name in corrections.SYNONYMS.items():
            for suffix in ("", "_"):
                alias, target = f"{namespace}.{synonym}{suffix}", f"{namespace}.{name}{suffix}"
                if alias in functions and target in functions:
                    aliases[alias] = target
    for name, value in vars(torch.functional).items():
        if value is not None and functions.get(f"torch.{name}") is value:
            aliases[f"torch.functional.{name}"] = f"torch.{name}"
    return aliases | utility_aliases() | corrections.ALIASES


def build() -> dict[str, object]:
    # First, because importing a subpackage adds an attribute to its parent.
    attributes = namespaces()
    classes, functions = classes_by_name(), callables()
    aliases = function_aliases(functions) | {
        name: qualified(value) for name, value in classes.items() if name != qualified(value)
    }
    layer_classes = {
        qualified(base): base
        for value in set(classes.values())
        for base in value.__mro__
        if issubclass(base, torch.nn.Module)
    }
    layers = {name: describe_layer(layer) for name, layer in layer_classes.items()}
    instances = {
        name: describe_instance(layer, parse_signature(layers[name].signature))
        for name, layer in layer_classes.items()
    }
    operators = {
        name: describe_operator(name, function)
        for name, function in functions.items()
        if name not in aliases
    }
    for name, signature in corrections.SYNTAX.items():
        operators[name] = StoredOperator(Returns.TENSOR, (signature,))
    return {
        "version": torch.__version__.partition("+")[0],
        "aliases": aliases,
        "layers": layers,
        "instances": {name: each for name, each in instances.items() if each},
        "operators": operators,
        "namespaces": attributes,
    }


def render(value: object) -> str:
    """JSON with one sorted entry a line, so that a torch upgrade reads as a diff."""
    if not isinstance(value, dict):
        return msgspec.json.encode(value).decode()
    lines = (f"{json.dumps(key)}:{render(value[key])}" for key in sorted(value))
    return "{\n" + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    # The walk imports torch's deprecated packages on purpose: old models still name them.
    warnings.simplefilter("ignore")
    destination = Path(sys.argv[1]) if sys.argv[1:] else CATALOG_FILE
    destination.write_text(render(build()) + "\n", encoding="utf-8", newline="\n")
