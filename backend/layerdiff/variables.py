"""Reads settings from flags and environment variables."""

import os
from collections.abc import Mapping

import msgspec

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
            except msgspec.ValidationError as error:
                raise Refusal(f"{variable} is not valid: {error}") from None
    return values
