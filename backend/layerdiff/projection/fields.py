"""Classes whose annotations declare their constructor: dataclasses and named tuples."""

import ast
from functools import lru_cache

import msgspec

from layerdiff.projection.assignment import set_attribute, store_attribute
from layerdiff.projection.classes import find_member, has_base, own_method
from layerdiff.projection.control import Unexpandable
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import look_up
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Class,
    Dict,
    Instance,
    List,
    Value,
    is_definite,
)

FIELD = "dataclasses.field"


class Field(msgspec.Struct, frozen=True):
    name: str
    is_keyword_only: bool
    is_passed_on: bool
    """An `InitVar`, which only `__post_init__` gets."""


def fields_of(cls: Class) -> list[Field]:
    is_record = has_base(cls, "NamedTuple", "ModelOutput")
    found = {
        field.name: field
        for base in reversed(cls.order)
        if isinstance(base, Class) and (base.is_dataclass or is_record)
        for field in _declared(base.node, base.is_keyword_only)
    }
    return list(found.values())


@lru_cache(maxsize=1024)
def _declared(node: ast.ClassDef, is_keyword_only: bool) -> list[Field]:
    fields = []
    for statement in node.body:
        if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name):
            kind = ast.unparse(statement.annotation).partition("[")[0].strip("'")
            if kind.endswith("KW_ONLY"):
                is_keyword_only = True
            elif not kind.endswith("ClassVar"):
                fields.append(Field(statement.target.id, is_keyword_only, kind.endswith("InitVar")))
    return fields


def options_of(machine: Machine, cls: Class, name: str) -> dict[object, Value]:
    """What `field(...)` was given for a name, or what its plain default amounts to."""
    default = find_member(machine, _declarer(cls, name), name)
    if isinstance(default, Instance) and default.type == FIELD:
        return dict(default.slots.items())
    return {} if default is MISSING else {"default": default}


def _declarer(cls: Class, name: str) -> Class:
    """A subclass that assigns a field without an annotation leaves its default as it was."""
    records = (base for base in cls.order if isinstance(base, Class) and base.is_dataclass)
    return next((base for base in records if name in _names(base.node)), cls)


@lru_cache(maxsize=1024)
def _names(node: ast.ClassDef) -> set[str]:
    return {field.name for field in _declared(node, False)}


def initialize(machine: Machine, instance: Instance, cls: Class, arguments: Arguments) -> None:
    """The constructor that is generated for `cls`."""
    fields = fields_of(cls)
    if machine.is_building and not instance.is_record:
        _check_order(machine, cls, fields)
    given = machine.new_dict(_by_name(machine, cls, fields, arguments).items())
    passed_on: list[Value] = []
    for field in fields:
        default = MISSING if field.name in given.slots else _default(machine, cls, field.name)
        value = look_up(machine, given, field.name, default)
        if value is MISSING:
            if options_of(machine, cls, field.name).get("init") is not False:
                machine.refuse("TypeError", f"{cls.name} needs {field.name}")
        elif field.is_passed_on:
            passed_on.append(value)
        elif not (value is None and has_base(cls, "ModelOutput")):
            if cls.is_frozen:
                store_attribute(machine, instance, field.name, value)
            elif machine.is_configured:
                set_attribute(machine, instance, field.name, value)
            else:
                instance.slots[field.name] = value
    if not instance.is_record and (finish := own_method(machine, instance, "__post_init__")):
        machine.call(finish, Arguments(passed_on))


def _check_order(machine: Machine, cls: Class, fields: list[Field]) -> None:
    has_default = False
    for field in fields:
        options = options_of(machine, cls, field.name)
        if _is_positional(field, options):
            if has_default and options.keys().isdisjoint({"default", "default_factory"}):
                machine.doubt(f"{cls.name} cannot be defined: {field.name} follows a default")
            has_default |= not options.keys().isdisjoint({"default", "default_factory"})


def _by_name(
    machine: Machine, cls: Class, fields: list[Field], arguments: Arguments
) -> dict[object, Value]:
    names = [field.name for field in fields]
    if unknown := [key for key in arguments.keywords if isinstance(key, str) and key not in names]:
        machine.refuse("TypeError", f"{cls.name} has no field {unknown[0]}")
    by_place = [
        field.name
        for field in (fields if arguments.positional else ())
        if _is_positional(
            field, options_of(machine, cls, field.name) if machine.is_building else {}
        )
    ]
    if not is_definite(arguments.positional) or len(arguments.positional) > len(by_place):
        raise Unexpandable("its arguments do not fit its fields")
    if twice := [key for key in by_place[: len(arguments.positional)] if key in arguments.keywords]:
        machine.refuse("TypeError", f"{cls.name} is given {twice[0]} twice")
    return dict([*zip(by_place, arguments.positional, strict=False), *arguments.keywords.items()])


def _is_positional(field: Field, options: dict[object, Value]) -> bool:
    return options.get("init") is not False and not options.get("kw_only", field.is_keyword_only)


def _default(machine: Machine, cls: Class, name: str) -> Value:
    options = options_of(machine, cls, name)
    if "default_factory" in options:
        return machine.call(options["default_factory"], Arguments())
    match options.get("default"):
        case List(is_set=False) | Dict() if cls.is_dataclass and cls.node.decorator_list:
            machine.doubt(f"a dataclass refuses a default that can change, as that of {name}")
    return options.get("default", MISSING)
