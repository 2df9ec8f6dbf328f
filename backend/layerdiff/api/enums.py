"""GraphQL enums derived from the product's own."""

import enum
from functools import cache
from typing import Any

import strawberry

from layerdiff.api.descriptions import describe


@cache
def mirror_enum(enumeration: type[enum.Enum]) -> Any:
    # Strawberry writes on the enum that it is given, so it gets a copy with equal values.
    members = {
        member.name: strawberry.enum_value(
            member.value, description=describe(enumeration, member.name)
        )
        for member in enumeration
    }
    copy: Any = enum.Enum(enumeration.__name__, members)  # type: ignore[misc]
    return strawberry.enum(copy, description=describe(enumeration))
