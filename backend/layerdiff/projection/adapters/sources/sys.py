"""Finding a module, or one of its globals, by name."""

from typing import Any

from evaluator import is_installed, module


class _Modules:
    def __getitem__(self, name: str) -> Any:
        return module(name)

    def __contains__(self, name: str) -> Any:
        return is_installed(name)


modules = _Modules()


class Variables:
    """What `globals()` and a module's `__dict__` give."""

    def __init__(self, namespace: Any) -> None:
        self.namespace = namespace

    def __getitem__(self, name: str) -> Any:
        return getattr(self.namespace, name)

    def __contains__(self, name: str) -> bool:
        return hasattr(self.namespace, name)

    def get(self, name: str, default: Any = None) -> Any:
        return getattr(self.namespace, name, default)
