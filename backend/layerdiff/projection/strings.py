"""Formatting and string methods, on the host only for plain values and within the size limit."""

import re
import string
from collections.abc import Callable
from typing import Any

from layerdiff.projection import limits
from layerdiff.projection.symbols import combine, describe
from layerdiff.projection.values import MISSING, SCALARS, Arguments, List, Value, amended, items_of

_WIDE = re.compile(r"\d{4}")
_PERCENT = re.compile(r"(?:[^%]|%%|%\d?\d?(?:\.\d)?[sdifr])*+")
_METHODS: dict[str, Callable[..., Any]] = {
    method.__name__: method
    for method in (
        *(str.lower, str.upper, str.title, str.capitalize, str.strip, str.lstrip, str.rstrip),
        *(str.startswith, str.endswith, str.removeprefix, str.removesuffix, str.isdigit),
        *(str.isalpha, str.split, str.rsplit, str.partition, str.rpartition, str.find, str.count),
        *(str.replace, str.index, str.rfind, str.isalnum, str.isnumeric, str.isdecimal),
        *(str.isupper, str.islower, str.isspace, str.isidentifier, str.splitlines, str.casefold),
    )
}


def format_value(value: Value, conversion: str | None, specification: Value) -> Value:
    if isinstance(value, SCALARS) and isinstance(specification, str):
        try:
            if not _WIDE.search(specification):
                return format(string.Formatter().convert_field(value, conversion), specification)
        except (TypeError, ValueError):
            pass
    if conversion is None and specification == "":
        return describe(value)
    return combine("format({!s}, {!s}, {!s})", value, conversion, specification, atomic=True)


def concatenate(pieces: list[Value]) -> Value:
    texts = [piece for piece in pieces if isinstance(piece, str)]
    if len(texts) == len(pieces) and sum(map(len, texts)) <= limits.TEXT_LENGTH:
        return "".join(texts)
    shown = (piece if isinstance(piece, str) else f"{{{describe(piece).text}}}" for piece in pieces)
    symbol = combine("f{}", tuple(pieces), atomic=True, not_none=True)
    return amended(
        symbol, is_data=True, text="f" + describe("".join(text[:200] for text in shown)).text
    )


def percent(template: str, operand: Value) -> Value:
    values = operand if isinstance(operand, tuple) else (operand,)
    if all(isinstance(item, SCALARS) for item in values) and _PERCENT.fullmatch(template):
        if sum(len(item) for item in values if isinstance(item, str)) <= limits.TEXT_LENGTH:
            try:
                return concatenate([template % values])
            except (TypeError, ValueError, OverflowError):
                pass
    return combine("{} % {}", template, operand, not_none=True)


def call_method(text: str, name: str, arguments: Arguments) -> Value:
    """The result of a string's method, or `MISSING` where it is not known."""
    if name == "format":
        return _format(text, arguments)
    match name, arguments.positional:
        case "join", [tuple() | List() as listed]:
            items = items_of(listed)
            return concatenate([piece for item in items for piece in (text, item)][1:])
        case "split" | "rsplit", [] | [_] if list(arguments.keywords) == ["maxsplit"]:
            given = [*(arguments.positional or [None]), arguments.keywords["maxsplit"]]
            return call_method(text, name, Arguments(given))
        case "zfill", [int(width)] if width <= limits.TEXT_LENGTH:
            return text.zfill(max(width, 0))
        case "replace", [_, str(new), *_] if len(text) * len(new) > limits.TEXT_LENGTH:
            return MISSING
    plain = all(
        isinstance(part, SCALARS)
        for item in arguments.positional
        for part in (item if isinstance(item, tuple) else (item,))
    )
    if name not in _METHODS or arguments.keywords or not plain:
        return MISSING
    try:
        return _METHODS[name](text, *arguments.positional)
    except (TypeError, ValueError, OverflowError):
        return MISSING


def _format(template: str, arguments: Arguments) -> Value:
    """`str.format` without its attribute and index lookups, which would reach into the host."""
    fields: dict[object, Value] = {
        str(index): item for index, item in enumerate(arguments.positional)
    }
    fields.update(arguments.keywords.items())
    pieces: list[Value] = []
    position = 0
    try:
        for literal, field, specification, conversion in string.Formatter().parse(template):
            pieces += [literal] if literal else []
            if field is not None:
                pieces.append(
                    format_value(fields[field or str(position)], conversion, specification)
                )
                position += not field
    except (KeyError, ValueError):
        return MISSING
    return concatenate(pieces)
