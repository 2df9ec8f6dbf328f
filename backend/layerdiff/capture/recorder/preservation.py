"""Puts a model back as it was. A tensor is copied only when an operator is about to write to it."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from operator import is_not
from typing import Any

import torch
from torch import nn
from torch._subclasses import FakeTensor
from torch._subclasses.fake_tensor import unset_fake_temporarily

from layerdiff.capture.recorder.flow import storage_of
from layerdiff.capture.recorder.structures import PLAIN

_CONTAINERS = (dict, list, set, deque)


@dataclass(slots=True)
class _Kept:
    tensor: torch.Tensor
    kind: type
    data: torch.Tensor
    """Another object over the same memory, in case the tensor is given other memory."""
    gradient: torch.Tensor | None
    requires_gradient: bool
    version: int | None


class Preservation:
    def __init__(self, modules: Iterable[nn.Module]) -> None:
        self._classes: list[tuple[nn.Module, type]] = []
        self._containers: list[tuple[Any, Any]] = []
        self._empty: list[Any] = []
        """Most are tables of hooks, and so common that they are not copied."""
        self._tensors: list[_Kept] = []
        self._unwritten: dict[int, list[torch.Tensor]] = {}
        self._copies: list[tuple[torch.Tensor, torch.Tensor]] = []
        self._seen: set[int] = set()
        with unset_fake_temporarily():  # Or the `data` of a real tensor would be a fake one.
            self._keep(modules)

    @property
    def devices(self) -> set[torch.device]:
        return {kept.tensor.device for kept in self._tensors}

    @property
    def is_fake(self) -> bool:
        return any(isinstance(kept.tensor, FakeTensor) for kept in self._tensors)

    def _keep(self, values: Iterable[object]) -> None:
        pending = list(values)
        while pending:
            value = pending.pop()
            if type(value) in PLAIN:
                continue
            if isinstance(value, _CONTAINERS) and not value:
                self._empty.append(value)
            elif isinstance(value, _HELD) and id(value) not in self._seen:
                self._seen.add(id(value))
                if isinstance(value, torch.Tensor):
                    self._keep_tensor(value)
                elif isinstance(value, nn.Module):
                    self._classes.append((value, type(value)))
                    pending.append(vars(value))
                    if isinstance(value, torch.jit.ScriptModule):  # Its state is held in C++.
                        pending += (*value.parameters(False), *value.buffers(False))
                elif isinstance(value, dict):
                    self._containers.append((value, dict(value)))
                    pending += value.values()
                else:
                    if not isinstance(value, tuple):
                        self._containers.append((value, list(value)))
                    pending += value

    def _keep_tensor(self, tensor: torch.Tensor) -> None:
        gradient = tensor.grad if tensor.is_leaf else None
        version = None if tensor.is_inference() else tensor._version
        data = tensor.data
        self._tensors.append(
            _Kept(tensor, type(tensor), data, gradient, tensor.requires_grad, version)
        )
        for each in (data,) if gradient is None else (data, gradient):
            storage = storage_of(each)
            self._unwritten.setdefault(id(tensor if storage is None else storage), []).append(each)

    def before_write(self, tensor: torch.Tensor) -> None:
        storage = storage_of(tensor)
        for data in self._unwritten.pop(id(tensor if storage is None else storage), ()):
            # An expanded tensor cannot be written to, and needs only one copy of each element.
            if data.layout is torch.strided and 0 in data.stride():
                data = data[tuple(slice(None if step else 1) for step in data.stride())]
            self._copies.append((data, data.clone()))

    def restore(self) -> None:
        for module, kind in self._classes:
            if type(module) is not kind:
                module.__class__ = kind
        for container in self._empty:
            if container:
                container.clear()
        for container, contents in self._containers:
            _refill(container, contents)
        with torch.inference_mode():
            for data, copy in self._copies:
                data.copy_(copy)
        for kept in self._tensors:
            _restore_tensor(kept)


_HELD = (*_CONTAINERS, tuple, torch.Tensor, nn.Module)


def _refill(container: Any, contents: Any) -> None:
    """It is left alone if it is as it was, since a subclass may be read-only."""
    is_table = isinstance(container, dict)
    now, then = (([*each, *each.values()] if is_table else each) for each in (container, contents))
    if len(now) != len(then) or any(map(is_not, now, then)):
        container.clear()
        (container.update if isinstance(container, dict | set) else container.extend)(contents)


def _restore_tensor(kept: _Kept) -> None:
    tensor, data = kept.tensor, kept.data
    if storage_of(tensor) is not storage_of(data) or tensor.size() != data.size():
        tensor.data = data
    if type(tensor) is not kept.kind:
        tensor.__class__ = kept.kind
    if tensor.grad_fn is not None and not kept.requires_gradient:
        tensor.detach_()
    if tensor.is_leaf and tensor.requires_grad != kept.requires_gradient:
        tensor.requires_grad_(kept.requires_gradient)
    if tensor.is_leaf and tensor.grad is not kept.gradient:
        tensor.grad = kept.gradient
    if kept.version is not None and tensor._version != kept.version:
        # Or a backward pass that was pending before the capture would refuse to run.
        torch._C._autograd._unsafe_set_version_counter((tensor,), (kept.version,))
