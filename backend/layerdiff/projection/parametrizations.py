"""Torch's functions that replace a weight with the tensors that it is computed from."""

import math

from layerdiff import catalog
from layerdiff.arrays import Array
from layerdiff.catalog.signatures import parse_signature
from layerdiff.projection import tensors
from layerdiff.projection.binding import bind
from layerdiff.projection.classes import MODULE
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import defines
from layerdiff.projection.registering import PARAMETER
from layerdiff.projection.symbols import attribute_of
from layerdiff.projection.torch_layers import inner_module
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    Arguments,
    Module,
    Parameter,
    Registration,
    Value,
    amended,
)

Shape = tuple[int, ...]
_SPECTRAL = (
    "module: any, name: any = 'weight', n_power_iterations: any = 1, eps: any = 0, dim: any = None"
)
_SIGNATURES = {
    "weight_norm": "module: any, name: any = 'weight', dim: any = 0",
    "spectral_norm": _SPECTRAL,
    "orthogonal": (
        "module: any, name: any = 'weight', orthogonal_map: any = None, *, "
        "use_trivialization: any = True"
    ),
    "register_parametrization": (
        "module: any, tensor_name: any, parametrization: any, *, unsafe: any = False"
    ),
}


def apply(machine: Machine, function: str, arguments: Arguments) -> None:
    """Does to a configured model's weights what `function` does, or doubts them."""
    method = function.rpartition(".")[2]
    options = bind((parse_signature(_SIGNATURES[method]),), arguments).values
    module, name = options.get("module"), options.get("name", options.get("tensor_name", "weight"))
    if isinstance(module, Module) and isinstance(name, str) and not machine.is_undecided:
        weight = tensors.weight_of(machine.attribute(module, name))
        if weight and weight.array and not weight.is_buffer:
            change = _Change(machine, module, name, weight, weight.array.shape)
            if change.make(method, ".parametriz" in function, options):
                return
    machine.doubt(f"what {method} makes of these weights is not followed")


class _Change:
    def __init__(
        self, machine: Machine, module: Module, name: str, weight: Parameter, shape: Shape
    ) -> None:
        self.machine = machine
        self.module = module
        self.name = name
        self.weight = weight
        self.shape = shape

    def make(self, method: str, is_nested: bool, options: dict[str, Value]) -> bool:
        """The older functions add members beside the weight; the newer ones nest them."""
        match method:
            case "weight_norm" if (norm := self._norm_shape(options.get("dim", 0))) is not None:
                names = ("original0", "original1") if is_nested else ("_g", "_v")
                kept = dict(zip(names, map(self._new, (norm, self.shape)), strict=True))
                self._replace(kept, self._inner(MODULE, {}) if is_nested else None)
            case "spectral_norm" if vectors := self._vectors(options.get("dim")):
                if is_nested:
                    buffers = vectors if len(self.shape) > 1 else {}
                    self._replace({"original": self.weight}, self._inner(MODULE, buffers))
                else:
                    self._replace({"_orig": self.weight, **vectors}, None)
            case "orthogonal" if len(self.shape) > 1:
                if options.get("use_trivialization", True) is not True:
                    return False
                side = max(self.shape[-2:])
                base = self._new((*self.shape[:-2], side, side), is_buffer=True)
                self._replace({"original": self.weight}, self._inner(MODULE, {"base": base}))
            case "register_parametrization":
                step = options.get("parametrization")
                # An inverse decides what is stored, which may be several tensors of any shape.
                if not isinstance(step, Module) or defines(self.machine, step, "right_inverse"):
                    return False
                step.is_held = True
                self._replace({"original": self.weight}, step)
            case _:
                return False
        return True

    def _norm_shape(self, dim: Value) -> Shape | None:
        if dim is None or dim == -1:
            return ()
        if not (isinstance(dim, int) and -len(self.shape) <= dim < len(self.shape)):
            return None
        kept = dim % len(self.shape)
        return tuple(size if axis == kept else 1 for axis, size in enumerate(self.shape))

    def _vectors(self, dim: Value) -> dict[str, Parameter] | None:
        if dim is None:
            dim = int(self.module.layer is not None and "ConvTranspose" in self.module.layer.type)
        if not (isinstance(dim, int) and 0 <= dim < len(self.shape) and all(self.shape)):
            return None
        sizes = {"_u": self.shape[dim], "_v": math.prod(self.shape) // self.shape[dim]}
        return {name: self._new((size,), is_buffer=True) for name, size in sizes.items()}

    def _new(self, shape: Shape, is_buffer: bool = False) -> Parameter:
        return Parameter(PARAMETER, {}, self.machine.site(), is_buffer, array=Array(shape))

    def _inner(self, type_name: str, members: dict[str, Parameter]) -> Module:
        layer = catalog.layer(type_name)
        assert layer
        inner = inner_module(self.machine, self.module, layer)
        self._add(inner, members)
        return inner

    def _add(self, module: Module, members: dict[str, Parameter]) -> None:
        for name, member in members.items():
            module.inherited.slots[name] = member
            if member.is_buffer:
                module.roles.slots[name] = Registration.BUFFER

    def _replace(self, kept: dict[str, Parameter], step: Module | None) -> None:
        module, name = self.module, self.name
        module.slots.pop(name, MISSING)
        computed = amended(attribute_of(module, name), array=Array(self.shape), is_data=True)
        module.inherited.slots[name] = amended(computed, not_none=True)
        if step is None:
            self._add(module, {name + suffix: member for suffix, member in kept.items()})
            return
        steps = self._inner("torch.nn.ModuleList", kept)
        steps.slots[ITEMS] = (step,)
        if "parametrizations" not in module.inherited.slots:
            module.inherited.slots["parametrizations"] = self._inner("torch.nn.ModuleDict", {})
        table = module.inherited.slots["parametrizations"]
        assert isinstance(table, Module)
        table.inherited.slots[name] = steps
