"""Tables of small models, and the real modules that they stand for.

A case has the bodies `init` and `forward` of a class `Net`, perhaps with code `above` it and other
`parameters` than `x`. Its `calls` are argument lists, by default one tensor of 2×4.
"""

import sys
import textwrap
import types
from collections import defaultdict
from pathlib import Path

import torch

from tests.support.sources import HEADER, snapshot_of
from tests.support.tables import cases_in

CASES = cases_in(Path(__file__).with_name("programs"))
EXPORTED = [case for case in CASES if "refused" not in case.values[0]]
REFUSED = [case for case in CASES if "refused" in case.values[0]]
TARGET = "model.py:Net()"


def source_of(case):
    def body(text):
        return textwrap.indent(text.strip("\n"), " " * 8)

    return (
        f"{HEADER}{case.get('above', '')}\n"
        "class Net(nn.Module):\n"
        f"    def __init__(self{case.get('options', '')}):\n"
        f"        super().__init__()\n{body(case.get('init', ''))}\n"
        f"    def forward(self, {case.get('parameters', 'x')}):\n{body(case['forward'])}\n"
    )


def snapshot_for(case):
    return snapshot_of({"model.py": source_of(case)})


def calls_of(case):
    return case.get("calls", ["torch.randn(2, 4)"])


def run_source(source):
    """The last class of a module. Dataclasses look their module up, so it has to be listed."""
    module = sys.modules["small_model"] = types.ModuleType("small_model")
    try:
        exec(source, vars(module))
    finally:
        del sys.modules["small_model"]
    return [value for value in vars(module).values() if isinstance(value, type)][-1]


def call(model, arguments):
    torch.manual_seed(0)
    return eval(f"model({arguments})", {"model": model, "torch": torch})


def tensors_in(value):
    if isinstance(value, torch.Tensor):
        return [value]
    if hasattr(value, "__dataclass_fields__"):
        value = vars(value)
    items = value.values() if isinstance(value, dict) else value
    is_container = isinstance(value, dict | tuple | list)
    return [tensor for item in items for tensor in tensors_in(item)] if is_container else []


def shapes_by_path(model, arguments):
    """What each call of each module gives, as hooks see it."""
    seen = defaultdict(list)
    for path, module in model.named_modules():
        module.register_forward_hook(
            lambda _, __, result, path=path: seen[path].append(
                [(list(tensor.shape), str(tensor.dtype)) for tensor in tensors_in(result)]
            )
        )
    call(model.eval(), arguments)
    return seen
