"""The methods by which an object stands in for a container, a number or a string.

Only a configured target follows them. As written, most objects are symbols to begin with.
"""

from layerdiff.projection.classes import find_member, has_base
from layerdiff.projection.machine import Machine
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Bound,
    Function,
    Instance,
    Value,
)
from layerdiff.source.codebase import External


def defines(machine: Machine, value: Value, name: str) -> bool:
    return (
        isinstance(value, Instance)
        and machine.is_configured
        and value.cls is not None
        and name in value.cls.member_names
    )


def special(machine: Machine, value: Value, name: str, *operands: Value) -> Value:
    """The result of a method such as `__len__`, or `MISSING` if the value's class has none."""
    if not defines(machine, value, name):
        return MISSING
    assert isinstance(value, Instance) and value.cls
    method = find_member(machine, value.cls, name)
    if method is MISSING:
        return MISSING
    if isinstance(method, External) and method.name.count(".") > 1:
        operands = (value, *operands)  # A borrowed method, as in `__getattr__ = dict.get`.
    callee = Bound(method, value) if isinstance(method, Function) else method
    return machine.call(callee, Arguments(list(operands)))


def unwrap(value: Value) -> Value:
    """The dictionary, list, string or number that an instance of a subclass of one is."""
    if isinstance(value, Instance) and value.contents is not MISSING:
        return value.contents
    return value


def as_text(machine: Machine, value: Value) -> Value:
    """What an object's own `__str__` gives, or the string that it is. Other values pass."""
    if (text := special(machine, value, "__str__")) is not MISSING:
        return text
    is_member = isinstance(value, Instance) and value.cls and has_base(value.cls, "enum.Enum")
    return value if is_member else unwrap(value)
