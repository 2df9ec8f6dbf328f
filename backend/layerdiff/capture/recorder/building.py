"""Imports a target's file, and builds the model and its inputs in that file's namespace."""

import ast
import difflib
import importlib
import importlib.util
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import torch

from layerdiff.capture.recorder.interception import Arguments, Keywords

_NEAR = 0.65
"""Just enough for two swapped letters in a name of three."""


class Misnamed(Exception):
    """The target or the inputs name something that does not exist."""

    def __init__(self, problem: str, name: str, known: Iterable[str]) -> None:
        by_lower_case = {each.lower(): each for each in known if not each.startswith("__")}
        closest = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=_NEAR)
        hint = f"; did you mean {by_lower_case[closest[0]]}?" if closest else ""
        super().__init__(problem + hint)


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
    namespace = {"torch": torch, **vars(module), **names}
    try:
        return eval(compile(source, label, "eval"), namespace)
    except (NameError, AttributeError) as error:
        name = error.name
        if name is None or not _is_raised_in(label, error):
            raise
        if isinstance(error, NameError):
            file = Path(module.__file__ or module.__name__).name
            raise Misnamed(f"{file} has nothing named {name}", name, namespace) from None
        if isinstance(owner := error.obj, ModuleType | type):
            raise Misnamed(f"{owner.__name__} has nothing named {name}", name, dir(owner)) from None
        raise


def _is_raised_in(label: str, error: Exception) -> bool:
    """Rather than in the code that it calls, where a missing name is the model's own fault."""
    codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    return [code for code in codes if code.co_name != "__getattr__"][-1].co_filename == label


def evaluate_inputs(text: str, module: ModuleType) -> tuple[Arguments, Keywords]:
    def collect(*args: object, **kwargs: object) -> tuple[Arguments, Keywords]:
        return args, kwargs

    source = f"__forward__({text}\n)"
    _check_dtypes(source)
    found: tuple[Arguments, Keywords] = evaluate(source, module, "<inputs>", __forward__=collect)
    return found


def _check_dtypes(source: str) -> None:
    """Torch's own error would be about code that whoever wrote `1x8:lng` never saw."""
    dtypes = [name for name, value in vars(torch).items() if isinstance(value, torch.dtype)]
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.keyword("dtype", ast.Attribute(ast.Name("torch"), name)) if name not in dtypes:
                raise Misnamed(f"{name} is not a dtype, such as long or float32", name, dtypes)
