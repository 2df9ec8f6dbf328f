"""Imports by name, where no optional package is installed."""

from types import SimpleNamespace
from typing import Any

from evaluator import is_attempted, is_installed, module, torch_version, unknown


class PackageNotFoundError(ModuleNotFoundError):
    pass


def find_spec(name: str) -> Any:
    return SimpleNamespace(name=name) if is_installed(name) else None


def import_module(name: str, package: str = "") -> Any:
    relative = name.lstrip(".")
    if dots := len(name) - len(relative):
        name = ".".join([*package.split(".")[: 1 - dots or None], relative]).rstrip(".")
    if is_attempted() and not is_installed(name):
        raise ModuleNotFoundError(name)
    return module(name)


def version(name: str) -> Any:
    if not is_installed(name):
        raise PackageNotFoundError(name)
    return torch_version() if name == "torch" else unknown(f"the version of {name} is not known")
