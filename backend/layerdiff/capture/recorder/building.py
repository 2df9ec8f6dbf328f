"""Imports a target's file, and builds the model and its inputs in that file's namespace."""

import importlib
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from types import ModuleType
from typing import Any

import torch
from torch import nn
from torch._subclasses import FakeTensorMode
from torch.nn.modules.module import register_module_parameter_registration_hook
from torch.nn.parameter import is_lazy

from layerdiff.capture.recorder.interception import Arguments, Keywords
from layerdiff.capture.recorder.registry import walk

WEIGHTLESS = ("meta", "fake")


def import_file(root: Path, folder: Path, file: Path) -> ModuleType:
    """Under the name that its own imports expect, in flat, `src/` and multi-project layouts."""
    top = file.parent
    while (top / "__init__.py").exists() and top != root.parent:
        top = top.parent
    above = [each for each in top.parents if each.is_relative_to(root)]
    sys.path[:0] = map(str, dict.fromkeys([top, folder, *above, root / "src"]))
    if top == file.parent and above:
        top = root  # Relative imports need a package, which a plain folder can be.
    parts = file.relative_to(top).with_suffix("").parts
    if _is_importable(top, parts):
        return importlib.import_module(".".join(parts).removesuffix(".__init__"))
    # Its name is taken, as that of `code.py` or `datasets/net.py` may be.
    specification = importlib.util.spec_from_file_location(f"_{file.stem}".replace(".", "_"), file)
    assert specification and specification.loader, "the file's suffix is .py"
    module = sys.modules[specification.name] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def _is_importable(top: Path, parts: tuple[str, ...]) -> bool:
    """Whether importing the first part gives the project's own file or folder."""
    if parts[0] in sys.modules or "." in "".join(parts):
        return False
    if (found := importlib.util.find_spec(parts[0])) is None:
        return False
    locations = found.submodule_search_locations or [found.origin or ""]
    return any(Path(each) in (top / parts[0], top / f"{parts[0]}.py") for each in locations)


def evaluate(source: str, module: ModuleType, label: str, **names: object) -> Any:
    return eval(compile(source, label, "eval"), {"torch": torch, **vars(module), **names})


def evaluate_inputs(text: str, module: ModuleType) -> tuple[Arguments, Keywords]:
    def collect(*args: object, **kwargs: object) -> tuple[Arguments, Keywords]:
        return args, kwargs

    found: tuple[Arguments, Keywords] = evaluate(
        f"__forward__({text}\n)", module, "<inputs>", __forward__=collect
    )
    return found


@contextmanager
def weights_on_meta() -> Iterator[None]:
    """Only parameters lose their memory, since constructors compute with other tensors."""

    def move(_module: nn.Module, _name: str, parameter: nn.Parameter) -> None:
        if type(parameter) is nn.Parameter and not parameter.is_meta:
            # In place, as the constructor may have kept it to tie it elsewhere.
            empty = nn.Parameter(parameter.to("meta"), parameter.requires_grad)
            vars(empty).update(vars(parameter))
            torch.utils.swap_tensors(parameter, empty)

    with register_module_parameter_registration_hook(move):
        yield


def place_on(model: nn.Module, device: str) -> AbstractContextManager[object]:
    """Moves the model, and gives the context in which its inputs are made and it is called."""
    if device == "cpu":
        return nullcontext()
    mode: AbstractContextManager[object] = (
        FakeTensorMode(allow_non_fake_inputs=True) if device == "fake" else torch.device(device)
    )
    if device not in WEIGHTLESS:
        model.to(device)
        return mode
    moved: dict[int, tuple[torch.Tensor, torch.Tensor]] = {}
    with mode:
        for _, module in walk(model):
            for table in (module._parameters, module._buffers, vars(module)):
                for name, value in table.items():
                    if isinstance(value, torch.Tensor) and not is_lazy(value):
                        if id(value) not in moved:
                            moved[id(value)] = value, _empty_like(value)
                        table[name] = moved[id(value)][1]
    return mode


def _empty_like(tensor: torch.Tensor) -> torch.Tensor:
    empty = torch.empty(tensor.shape, dtype=tensor.dtype)
    return nn.Parameter(empty, tensor.requires_grad) if isinstance(tensor, nn.Parameter) else empty
