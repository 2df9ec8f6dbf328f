"""Torch's version, and the fact that a model runs eagerly."""

from typing import Any

import torch
from evaluator import torch_version, unknown
from packaging.version import Version


class _VersionText(Version, str):  # type: ignore[misc]
    """A string that compares as a release number."""

    def __init__(self, text: str) -> None:
        Version.__init__(self, text)


__version__ = _VersionText(torch_version())


def is_scripting() -> Any:
    return False


is_tracing = is_compiling = is_exporting = is_dynamo_compiling = is_in_onnx_export = is_scripting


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
