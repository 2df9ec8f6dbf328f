"""Torch's version, the fact that a model runs eagerly, and helpers that models borrow."""

import copy
from collections.abc import Iterable
from typing import Any

import torch
from evaluator import assume, torch_version, unknown
from packaging.version import Version


class _VersionText(Version, str):  # type: ignore[misc]
    """A string that compares as a release number."""

    def __init__(self, text: str) -> None:
        Version.__init__(self, text)


__version__ = _VersionText(torch_version())


def is_scripting() -> Any:
    return False


is_tracing = is_compiling = is_exporting = is_dynamo_compiling = is_in_onnx_export = is_scripting


def is_initialized() -> Any:
    assume("Neither a process group nor a GPU has been initialized.")
    return False


def _ntuple(count: int, name: str = "") -> Any:
    return lambda value: tuple(value) if isinstance(value, Iterable) else (value,) * count


_single = _ntuple(1)
_pair = _ntuple(2)
_triple = _ntuple(3)
_quadruple = _ntuple(4)


def _get_clones(module: Any, count: int) -> Any:
    return torch.nn.ModuleList([copy.deepcopy(module) for _ in range(count)])


class Placed(torch.nn.Module):
    """What the model bases of several libraries add alike. They import it as `torch.summary`."""

    @property
    def dtype(self) -> Any:
        return torch.get_default_dtype()

    @property
    def device(self) -> Any:
        return torch.get_default_device()


class ModuleVariables:
    """A module's `__dict__`. What is written there goes past torch's registration."""

    def __init__(self, module: Any) -> None:
        self.module = module

    def __setitem__(self, name: str, value: Any) -> None:
        object.__setattr__(self.module, name, value)

    def __iter__(self) -> Any:
        return unknown("what a module's __dict__ holds is not followed")

    def __getitem__(self, name: str) -> Any:
        return unknown("what a module's __dict__ holds is not followed")

    def update(self, given: Any = (), /, **more: Any) -> None:
        for name, value in dict(given, **more).items():
            self[name] = value
