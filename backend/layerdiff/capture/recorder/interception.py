"""The three ways in which a forward call is overheard: modules, torch functions and operators.

Hooks would miss modules that are not registered and direct calls of `forward`, and would change
the model. So `Module.__call__` is replaced while any thread records, and passes the others through.
"""

import copy
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from enum import IntEnum
from typing import Any, Protocol

import torch
from torch import nn
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from layerdiff.capture.recorder.operators import describe, is_dense, tensors_among

Arguments = tuple[Any, ...]
Keywords = dict[str, Any]


class Entrance(IntEnum):
    """One call of a module passes these in order, and may start at any."""

    ROOT = 0
    CALL = 1
    FORWARD = 2


class Listener(Protocol):
    def module(
        self, module: nn.Module, entrance: Entrance, run: Any, args: Arguments, kwargs: Keywords
    ) -> Any: ...

    def function(self, function: Any, args: Arguments, kwargs: Keywords) -> Any: ...

    def operator(self, operator: Any, args: Arguments, kwargs: Keywords) -> Any: ...


class _Thread(threading.local):
    listener: Listener | None = None


_thread = _Thread()
_one_at_a_time = threading.Lock()


@contextmanager
def alone() -> Iterator[None]:
    """Recordings take turns, as they replace one method and may share a model."""
    if _thread.listener is not None:
        raise RuntimeError("a capture cannot start inside the call that another one records")
    with _one_at_a_time:
        yield


@contextmanager
def overheard(listener: Listener, modules: Iterable[nn.Module]) -> Iterator[None]:
    """It leaves a `forward` in each module's attributes, which the caller restores."""
    plain_call = nn.Module.__call__

    def call(module: nn.Module, /, *args: Any, **kwargs: Any) -> Any:
        if _thread.listener is None:
            return plain_call(module, *args, **kwargs)
        return listener.module(module, Entrance.CALL, plain_call.__get__(module), args, kwargs)

    for module in modules:
        if not isinstance(module, torch.jit.ScriptModule):
            vars(module)["forward"] = _Forward(module, module.forward)
    with _uncompiled(), _Operators(listener), _Functions(listener):
        nn.Module.__call__, _thread.listener = call, listener
        try:
            yield
        finally:
            nn.Module.__call__, _thread.listener = plain_call, None


@contextmanager
def _uncompiled() -> Iterator[None]:
    """Runs compiled code as written. Loading the compiler takes seconds, so it waits for a use."""
    plain_compile = torch.compile
    with ExitStack() as stances:

        def compile(*args: Any, **kwargs: Any) -> Any:
            torch.compile = plain_compile
            stances.enter_context(torch.compiler.set_stance("force_eager"))
            return plain_compile(*args, **kwargs)

        if "torch._dynamo" in sys.modules:
            stances.enter_context(torch.compiler.set_stance("force_eager"))
        else:
            torch.compile = compile
        try:
            yield
        finally:
            torch.compile = plain_compile


class _Forward:
    """Passes for the method, also to code that inspects or copies it."""

    def __init__(self, module: nn.Module, method: Callable[..., Any]) -> None:
        self._module = module
        self.__wrapped__ = method

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if _thread.listener is None:
            return self.__wrapped__(*args, **kwargs)
        return _thread.listener.module(
            self._module, Entrance.FORWARD, self.__wrapped__, args, kwargs
        )

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return copy.deepcopy(self.__wrapped__, memo)


class _Functions(TorchFunctionMode):  # type: ignore[misc]
    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self._listener = listener

    def __torch_function__(
        self, function: Any, _types: object, args: Arguments = (), kwargs: Keywords | None = None
    ) -> Any:
        return self._listener.function(function, args, kwargs or {})


def without_functions(run: Any, args: Arguments, kwargs: Keywords) -> Any:
    """For a call whose functions are of no interest. Its operators are still overheard."""
    depth = torch._C._len_torch_function_stack()
    if not (depth and isinstance(torch._C._get_function_stack_at(depth - 1), _Functions)):
        return run(*args, **kwargs)
    mode = torch._C._pop_torch_function_stack()
    try:
        return run(*args, **kwargs)
    finally:
        torch._C._push_on_torch_function_stack(mode)


class _Operators(TorchDispatchMode):  # type: ignore[misc]
    supports_higher_order_operators = True

    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self._listener = listener

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        """Shielding this mode from the compiler would import the compiler, which takes seconds."""
        return False

    def __torch_dispatch__(
        self, operator: Any, _types: object, args: Arguments = (), kwargs: Keywords | None = None
    ) -> Any:
        if describe(operator).is_composite and all(map(is_dense, tensors_among(args))):
            # Inference mode hands these over whole. Their parts are what has FLOPs and writes.
            with self:
                return operator.decompose(*args, **kwargs or {})
        return self._listener.operator(operator, args, kwargs or {})
