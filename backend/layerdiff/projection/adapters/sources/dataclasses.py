"""The functions of `dataclasses` that are built on its fields."""

import copy
from dataclasses import fields, is_dataclass
from typing import Any


def replace(instance: Any, /, **changes: Any) -> Any:
    kept = {field.name: getattr(instance, field.name) for field in fields(instance) if field.init}
    return type(instance)(**(kept | changes))


def asdict(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: asdict(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {key: asdict(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)([asdict(item) for item in value])
    return copy.deepcopy(value)
