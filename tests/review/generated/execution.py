"""What a generated project does in real torch: the judge of whether an edit means anything."""

import itertools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

import torch

from tests.review.generated.projects import Project

CONFIGURATIONS = [{}, {"depth": 1, "gated": False}, {"depth": 3}]


def behaviour(project: Project) -> list[object]:
    """The weights, outputs and gradients of each configuration, or that it raises."""
    # On tensors this small, threads only wait for each other, and for very long on a busy machine.
    torch.set_num_threads(1)
    observed: list[object] = []
    for options, is_training, boost in itertools.product(CONFIGURATIONS, *[(False, True)] * 2):
        try:
            with _same_draws():
                model = built(project, "model.py", f"Net(**{options})")
            observed.append(_run(model.train(is_training), boost))
        except Exception:
            observed.append(None)
    return observed


@contextmanager
def _same_draws() -> Iterator[None]:
    """Seeds each draw alike, so that the order of declarations does not show in the weights."""

    class Reseeding(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, arguments=(), keywords=None):
            torch.default_generator.manual_seed(0)
            return function(*arguments, **(keywords or {}))

    with Reseeding():
        yield


def built(project: Project, file: str, call: str) -> torch.nn.Module:
    modules = {path[:-3]: source for path, source in project.items() if path.endswith(".py")}
    assert sys.modules.keys().isdisjoint(modules)
    try:
        for name, source in modules.items():
            sys.modules[name] = ModuleType(name)
            exec(source, vars(sys.modules[name]))
        return eval(call, vars(sys.modules[file.removesuffix(".py")]))
    finally:
        for name in modules:
            sys.modules.pop(name, None)


def _run(model: torch.nn.Module, boost: bool) -> object:
    torch.default_generator.manual_seed(0)
    tensors = {}
    for shift in (-1, 1):
        leaf = (torch.randn(2, 4, 4) + shift).requires_grad_()
        given = leaf.clone()
        output = model(given, boost)
        tensors |= {f"output {shift}": output, f"input {shift}": given}
        if output.requires_grad:
            output.sum().backward()
            tensors[f"gradient {shift}"] = leaf.grad
    tensors |= model.state_dict()
    # As text, so that one NaN equals another.
    return {name: str(None if value is None else value.tolist()) for name, value in tensors.items()}
