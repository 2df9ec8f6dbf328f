"""What the recorder needs to know of an operator or a torch function, worked out once for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import torch
from torch._subclasses import FakeTensor

from layerdiff.capture.recorder.flops import formula_of
from layerdiff.capture.recorder.structures import PLAIN

DETACH = "aten.detach.default"
"""Autograd calls it for its own ends."""

_COMPOSITE = torch._C.DispatchKey.CompositeImplicitAutograd
_UNDECLARED_WRITES = ("running_mean", "running_var")
"""Batch norm updates these, though its schema does not say so."""
_READ_OUTS = ("aten._local_scalar_dense", "aten.equal", "aten.allclose")
_FROM_DATA = ("aten.lift_fresh", "aten.lift_fresh_copy")


@dataclass(frozen=True, slots=True)
class Operator:
    name: str
    parameters: tuple[str, ...] = ()
    written: tuple[tuple[int, str], ...] = ()
    """The position and name of each argument that it writes to."""
    statistics: tuple[tuple[int, str], ...] = ()
    """The same for those that it may write to unannounced."""
    changes_values: bool = True
    """False if its write only changes a shape, as that of `unsqueeze_` does."""
    is_step: bool = True
    """False if it only asks for a size or a device, or marks a profile."""
    reads_operands: bool = True
    is_composite: bool = False
    flops: Callable[..., int] | None = None

    def updated_statistics(
        self, args: Sequence[object], kwargs: dict[str, object]
    ) -> list[torch.Tensor]:
        if not self.statistics or ("training", False) in zip(self.parameters, args, strict=False):
            return []
        return arguments_at(self.statistics, args, kwargs)


@cache
def describe(operator: Any) -> Operator:
    if not isinstance(operator, torch._ops.OpOverload):
        return Operator(f"{operator.namespace}.{operator.name()}", flops=formula_of(operator))
    schema, packet = operator._schema, operator.overloadpacket
    arguments = list(enumerate(schema.arguments))
    written = tuple((index, each.name) for index, each in arguments if each.is_write)
    gives_tensors = any("Tensor" in str(each.type) for each in schema.returns)
    is_builtin = operator.namespace in ("aten", "prim", "profiler")
    is_step = gives_tensors or bool(written) or str(packet) in _READ_OUTS or not is_builtin
    flops = formula_of(packet)
    return Operator(
        name=str(operator),
        parameters=tuple(each.name for each in schema.arguments),
        written=written,
        statistics=tuple(
            (index, each.name) for index, each in arguments if each.name in _UNDECLARED_WRITES
        ),
        changes_values=torch.Tag.inplace_view not in operator.tags,
        is_step=is_step,
        reads_operands=str(packet) not in _FROM_DATA,
        is_composite=is_step and not flops and _is_composite(operator),
        flops=flops,
    )


def _is_composite(operator: Any) -> bool:
    """Whether torch runs it as other operators on every device."""
    return (
        torch._C._dispatch_has_kernel(operator.name())
        and operator.has_kernel_for_dispatch_key(_COMPOSITE)
        and not operator.has_kernel_for_dispatch_key(torch._C.DispatchKey.CPU)
    )


def is_dense(tensor: torch.Tensor) -> bool:
    """Any other kind may have its own kernel for an operator, where dense ones run its parts."""
    is_plain = type(tensor) in (torch.Tensor, torch.nn.Parameter, FakeTensor)
    is_special = tensor.is_nested or tensor.is_quantized
    return is_plain and tensor.layout is torch.strided and not is_special


def tensors_among(values: Sequence[object]) -> list[torch.Tensor]:
    found = []
    for value in values:
        if type(value) in PLAIN:
            continue
        if isinstance(value, torch.Tensor):
            found.append(value)
        elif isinstance(value, tuple | list):
            found += tensors_among(value)
    return found


def arguments_at(
    places: tuple[tuple[int, str], ...], args: Sequence[object], kwargs: dict[str, object]
) -> list[torch.Tensor]:
    given = [args[index] if index < len(args) else kwargs.get(name) for index, name in places]
    return tensors_among(given)


@lru_cache(4096)
def function_name(function: Any) -> str:
    """Such as `torch.nn.functional.linear`, `torch.Tensor.view` or `aten.add.Tensor`."""
    if isinstance(function, torch._ops.OpOverload | torch._ops.OpOverloadPacket):
        return str(function)
    if isinstance(function, torch._ops.HigherOrderOperator):
        return describe(function).name
    name = function.__name__
    if name in ("__get__", "__set__"):
        return f"torch.Tensor.{getattr(function.__self__, '__name__', name)}"
    if getattr(torch.Tensor, name, None) is function:
        return f"torch.Tensor.{name}"
    module = getattr(function, "__module__", None) or "torch"
    if module == "torch._C._nn":
        return f"torch.nn.functional.{name}"
    if module.startswith("torch._C._"):
        package = module.removeprefix("torch._C._")
        return f"torch.{package}.{name.removeprefix(package + '_')}"
    return f"{module}.{name}"


@lru_cache(4096)
def composite_name(function: str) -> str:
    """The ATen operator behind a function that ran several, or else the function itself."""
    namespace, _, name = function.removeprefix("torch.").rpartition(".")
    if namespace in ("linalg", "fft", "special"):
        name = f"{namespace}_{name}"
    packet = getattr(torch.ops.aten, name, None) if function.startswith("torch.") else None
    if not isinstance(packet, torch._ops.OpOverloadPacket):
        return function
    overloads = (getattr(packet, each) for each in packet.overloads())
    fitting = [
        each
        for each in overloads
        if torch._C._dispatch_has_kernel(each.name())
        and not any(argument.is_out for argument in each._schema.arguments)
    ]
    return function if not fitting else str(packet if fitting[1:] else fitting[0])
