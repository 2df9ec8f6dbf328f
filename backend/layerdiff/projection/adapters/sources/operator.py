"""`operator`."""

from typing import Any


def add(a: Any, b: Any) -> Any:
    return a + b


def sub(a: Any, b: Any) -> Any:
    return a - b


def mul(a: Any, b: Any) -> Any:
    return a * b


def truediv(a: Any, b: Any) -> Any:
    return a / b


def floordiv(a: Any, b: Any) -> Any:
    return a // b


def eq(a: Any, b: Any) -> Any:
    return a == b


def ne(a: Any, b: Any) -> Any:
    return a != b


def lt(a: Any, b: Any) -> Any:
    return a < b


def le(a: Any, b: Any) -> Any:
    return a <= b


def gt(a: Any, b: Any) -> Any:
    return a > b


def ge(a: Any, b: Any) -> Any:
    return a >= b


def index(a: Any) -> Any:
    if a is None or isinstance(a, (float, str, tuple, list)):
        raise TypeError("it is not a whole number")
    return int(a)


def itemgetter(*keys: Any) -> Any:
    return lambda owner: tuple(owner[key] for key in keys) if len(keys) > 1 else owner[keys[0]]


def attrgetter(path: str) -> Any:
    def get(owner: Any) -> Any:
        for name in path.split("."):
            owner = getattr(owner, name)
        return owner

    return get
