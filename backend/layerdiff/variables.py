"""Reads settings from flags and environment variables."""

import os
from collections.abc import Mapping

import msgspec
from msgspec import inspect

from layerdiff.errors import Refusal


def read_variables(
    settings: type[msgspec.Struct], prefix: str, flags: Mapping[str, object]
) -> dict[str, object]:
    """The fields that are set. A flag wins over its variable, and is None if it was not given."""
    values: dict[str, object] = {}
    for field in msgspec.structs.fields(settings):
        variable = prefix + field.name.upper()
        if (flag := flags.get(field.name)) is not None:
            values[field.name] = flag
        elif text := os.environ.get(variable):
            try:
                values[field.name] = msgspec.convert(
                    text, field.type, strict=False, dec_hook=lambda kind, value: kind(value)
                )
            except msgspec.ValidationError:
                # The value is not repeated, as it may be a secret.
                wanted = _describe(inspect.type_info(field.type))
                raise Refusal(f"{variable} is not valid: it must be {wanted}") from None
    return values


def _describe(kind: inspect.Type) -> str:
    match kind:
        case inspect.UnionType(types=kinds):
            given = (each for each in kinds if not isinstance(each, inspect.NoneType))
            return " or ".join(map(_describe, given))
        case inspect.BoolType():
            return "true or false"
        case inspect.LiteralType(values=(*others, last)) if others:
            return f"{', '.join(map(str, others))} or {last}"
        case inspect.IntType(gt=above, ge=least, le=most):
            least = least if above is None else above + 1
            # No commas between thousands, which the variable would not take.
            if least is None:
                return "a whole number" + ("" if most is None else f" up to {most}")
            return f"a whole number from {least} " + ("up" if most is None else f"to {most}")
        case inspect.StrType(min_length=int(least)):
            return f"at least {least} characters long"
    return "text"
