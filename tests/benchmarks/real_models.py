"""Builds a library's models with real torch, which imports the library into a worker process."""

import importlib
import os
import sys
import warnings
from dataclasses import dataclass
from typing import Any

Shapes = dict[str, list[int]]


@dataclass(frozen=True)
class RealModel:
    state: Shapes
    parameters: int


def names_of(file: str, folders: list[str]) -> dict[str, Any]:
    """Imports a library's file."""
    sys.dont_write_bytecode = True
    sys.path[:0] = [folder for folder in folders if folder not in sys.path]
    os.environ["HF_HUB_OFFLINE"] = "1"
    warnings.simplefilter("ignore")
    import torch

    _skip_compiled_operators(torch)
    return vars(importlib.import_module(file.removesuffix(".py").replace("/", ".")))


def build(target: str, folders: list[str]) -> RealModel | str:
    """The model, or the name of the error that its constructor raises."""
    import torch

    file, _, call = target.partition(":")
    names = names_of(file, folders)
    try:
        try:
            with torch.device("meta"):
                model = eval(call, names)
        except RuntimeError:
            model = eval(call, names)  # It reads the values of a tensor, which meta ones lack.
    except ImportError:
        raise
    except Exception as error:
        return type(error).__name__
    state = {key: list(tensor.shape) for key, tensor in model.state_dict().items()}
    return RealModel(state, sum(item.numel() for item in model.parameters()))


def _skip_compiled_operators(torch: Any) -> None:
    """torchvision describes its compiled operators on import, and only its sources are here."""
    register = getattr(torch.library.register_fake, "original", torch.library.register_fake)

    def register_others(operator: Any, *arguments: Any, **options: Any) -> Any:
        is_compiled = str(operator).startswith("torchvision::")
        return (
            (lambda function: function)
            if is_compiled
            else register(operator, *arguments, **options)
        )

    vars(register_others)["original"] = register
    torch.library.register_fake = register_others
