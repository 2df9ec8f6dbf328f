"""Puts a model on its device. On `meta` and `fake` its tensors lose their memory."""

from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import torch
from torch import nn
from torch._subclasses import FakeTensorMode
from torch.nn.modules.module import register_module_parameter_registration_hook
from torch.nn.parameter import is_lazy
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_map_only

from layerdiff.capture.recorder.interception import Arguments, Keywords
from layerdiff.capture.recorder.structures import tensors_in

WEIGHTLESS = ("meta", "fake")
_SET_DATA = vars(torch._C.TensorBase)["data"].__set__


@contextmanager
def weights_on_meta() -> Iterator[None]:
    """Only parameters lose their memory, since constructors compute with other tensors."""

    def move(_module: nn.Module, _name: str, parameter: nn.Parameter) -> None:
        if type(parameter) is nn.Parameter and not parameter.is_meta:
            # In place, as the constructor may have kept it to tie it elsewhere.
            _exchange(parameter, nn.Parameter(parameter.to("meta"), parameter.requires_grad))

    with register_module_parameter_registration_hook(move), _MixedDevices():
        yield


class _MixedDevices(TorchFunctionMode):  # type: ignore[misc]
    """Lets a constructor combine its parameters with real tensors. The result has no values."""

    def __torch_function__(
        self, function: Any, types: object, args: Arguments = (), kwargs: Keywords | None = None
    ) -> Any:
        kwargs = kwargs or {}
        try:
            return function(*args, **kwargs)
        except RuntimeError:
            if len({tensor.is_meta for _, tensor in tensors_in((args, kwargs), "")}) < 2:
                raise
            if function == _SET_DATA and not args[0].is_meta:
                _exchange(args[0], _empty_like(args[0], "meta"))
            elif any(not tensor.is_meta for tensor in _written(function, args, kwargs)):
                raise  # It would keep its old values, and the constructor may read them.
        args, kwargs = tree_map_only(torch.Tensor, lambda each: each.to("meta"), (args, kwargs))
        return function(*args, **kwargs)


def _written(function: Any, args: Arguments, kwargs: Keywords) -> list[torch.Tensor]:
    name = getattr(function, "__name__", "")
    is_in_place = name == "__setitem__" or (name.endswith("_") and not name.endswith("__"))
    targets = args[:1] if is_in_place else kwargs.get("out")
    return [tensor for _, tensor in tensors_in(targets, "")]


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
    modules, loose = _held_by(model)
    entries = [
        (table, name, value)
        for module in modules
        for table in (module._parameters, module._buffers, vars(module))
        for name, value in table.items()
        if isinstance(value, torch.Tensor)
    ]
    for table, name, value in entries:
        if is_lazy(value) and device == "meta":
            table[name] = type(value)(value.requires_grad, device=device, dtype=value.dtype)
    entries = [entry for entry in entries if not is_lazy(entry[2])]
    # A real tensor in a list stays real, as it would stay behind when the model moves to a GPU.
    tensors = [value for _, _, value in entries] + [each for each in loose if each.is_meta]
    moved = {}
    for identity, tensor in {id(each): each for each in tensors if not is_lazy(each)}.items():
        with mode:
            empty = _empty_like(tensor)
        moved[identity] = _exchange(tensor, empty)
    for table, name, value in entries:
        table[name] = moved[id(value)]  # TorchScript's tables, in C++, do not see an exchange.
    return mode


def _held_by(model: nn.Module) -> tuple[list[nn.Module], list[torch.Tensor]]:
    """Also those that are not registered, as in a plain list."""
    found: dict[int, object] = {}
    pending: list[object] = [model]
    while pending:
        value = pending.pop()
        if id(value) not in found:
            found[id(value)] = value
            if isinstance(value, nn.Module):
                pending += (*vars(value).values(), *(each for _, each in value._modules.items()))
            elif isinstance(value, dict):
                pending += value.values()
            elif isinstance(value, list | tuple | set | deque):
                pending += value
    return (
        [each for each in found.values() if isinstance(each, nn.Module)],
        [each for each in found.values() if isinstance(each, torch.Tensor)],
    )


def _empty_like(tensor: torch.Tensor, device: str | None = None) -> torch.Tensor:
    empty = torch.empty(tensor.shape, dtype=tensor.dtype, device=device)
    return nn.Parameter(empty, tensor.requires_grad) if isinstance(tensor, nn.Parameter) else empty


def _exchange(tensor: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
    """Turns `tensor` into `other`, so that every reference to it follows, wherever it is held.

    `torch.utils.swap_tensors` refuses a tensor that has a view or a weak reference, as the weights
    of a recurrent layer have. If even this is refused, the result is `other`.
    """
    kind = type(tensor)
    try:
        tensor.__class__ = type(other)
        torch._C._swap_tensor_impl(tensor, other)
    except (TypeError, RuntimeError):
        tensor.__class__ = kind
        return other
    attributes = vars(tensor)
    tensor.__dict__ = attributes | vars(other)
    other.__class__, other.__dict__ = kind, attributes
    return tensor
