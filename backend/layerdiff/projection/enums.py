"""Enumerations in a configured target. A member's value is evaluated when it is asked for."""

import ast

from layerdiff.projection.classes import has_base
from layerdiff.projection.machine import Machine
from layerdiff.projection.names import class_member
from layerdiff.projection.values import MISSING, SCALARS, Class, Enumerated, Instance, Symbol, Value
from layerdiff.source.codebase import External

_VALUE_BASES = ("builtins.str", "builtins.int", "builtins.float", "IntEnum", "enum.StrEnum")


def is_enumeration(machine: Machine, value: Value) -> bool:
    return machine.is_configured and isinstance(value, Class) and has_base(value, "Enum")


def member_names(cls: Class) -> list[str]:
    return [
        name
        for name, (*_, statement) in cls.members.items()
        if isinstance(statement, ast.Assign) and not name.startswith("_")
    ]


def member(machine: Machine, cls: Class, name: str) -> Value:
    """The member with this name, or `MISSING`."""
    if name not in cls.enumerated:
        if name not in member_names(cls):
            return MISSING
        value = _value(machine, cls, name)
        # A second name for a value is another name for the first member.
        for other in member_names(cls) if isinstance(value, SCALARS) else ():
            if other == name:
                break
            if _value(machine, cls, other) == value:
                return member(machine, cls, other)
        for known in cls.enumerated.values():
            if known.slots["value"] is value:
                return known
        made = cls.enumerated[name] = Enumerated(0, cls, cls.type)
        made.slots.update({"name": name, "value": value, "_name_": name, "_value_": value})
        made.contents = value if has_base(cls, *_VALUE_BASES) else MISSING
    return cls.enumerated[name]


def members(machine: Machine, cls: Class) -> list[Value]:
    return list(dict.fromkeys(member(machine, cls, name) for name in member_names(cls)))


def by_value(machine: Machine, cls: Class, wanted: Value) -> Value:
    """What calling the class gives, or `MISSING` if that is not known."""
    if isinstance(wanted, Instance) and wanted.cls is cls:
        return wanted
    values = {name: _value(machine, cls, name) for name in member_names(cls)}
    if not all(isinstance(item, SCALARS) for item in (wanted, *values.values())):
        return MISSING
    for name, value in values.items():
        if value == wanted:
            return member(machine, cls, name)
    if "_missing_" not in cls.member_names:
        machine.refuse("ValueError", f"{wanted!r} is no value of {cls.name}")
    return MISSING


def _value(machine: Machine, cls: Class, name: str) -> Value:
    value = class_member(machine, cls, name)
    if not (
        isinstance(value, Symbol) and value.called and value.called[0] == External("enum.auto")
    ):
        return value
    if has_base(cls, "enum.StrEnum"):
        return name.lower()
    earlier = member_names(cls)[: member_names(cls).index(name)]
    last = _value(machine, cls, earlier[-1]) if earlier else 0
    is_counted = isinstance(last, int) and "_generate_next_value_" not in cls.member_names
    return last + 1 if isinstance(last, int) and is_counted else value
