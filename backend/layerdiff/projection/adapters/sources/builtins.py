"""The built-ins that are simplest to say in Python."""

from importlib import import_module
from typing import Any


def filter(function: Any, iterable: Any) -> Any:
    return (item for item in iterable if (item if function is None else function(item)))


def fromkeys(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}  # noqa: C420


def __import__(name: str, globals: Any = None, locals: Any = None, fromlist: Any = ()) -> Any:
    found = import_module(name)
    return found if fromlist else import_module(name.split(".")[0])


def pow(base: Any, exponent: Any) -> Any:
    return base**exponent


class dir:
    """Answers only whether a name is listed."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner

    def __contains__(self, name: str) -> bool:
        return hasattr(self.owner, name)


class Property:
    """`property` where it is called or subclassed. As a decorator, the evaluator knows it."""

    def __init__(self, fget: Any = None, fset: Any = None) -> None:
        self.fget, self.fset = fget, fset

    def __get__(self, instance: Any, owner: Any) -> Any:
        return self if instance is None else self.fget(instance)

    def __set__(self, instance: Any, value: Any) -> None:
        self.fset(instance, value)
