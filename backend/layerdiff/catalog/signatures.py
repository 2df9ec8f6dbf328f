"""Signatures, and the text that stores them: a Python parameter list annotated with `Accepts`.

    input: tensor, dim: scalar = -1, *, generator: scalar = ...

A default of `...` stands for one that has no source text.
"""

import ast
from collections.abc import Iterator
from enum import Enum

import msgspec


class Accepts(Enum):
    TENSOR = "tensor"
    """Only tensors, None, or sequences of tensors."""
    SCALAR = "scalar"
    """Never a tensor."""
    ANY = "any"


class Passing(Enum):
    POSITIONAL = "by position or keyword"
    KEYWORD = "by keyword only"
    VARIADIC = "*args"
    KEYWORDS = "**kwargs"


class Parameter(msgspec.Struct, frozen=True):
    name: str
    kind: Passing
    default: str | None
    """Python source text; None if the parameter is required or its default has no such text."""
    required: bool
    accepts: Accepts


Signature = tuple[Parameter, ...]

_STARS = {Passing.VARIADIC: "*", Passing.KEYWORDS: "**"}


def walk_parameters(
    arguments: ast.arguments,
) -> Iterator[tuple[ast.arg, Passing, ast.expr | None]]:
    """Each parameter of a `def` in order, with how it is passed and its default."""
    positional = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    for argument, default in zip(positional, defaults, strict=True):
        yield argument, Passing.POSITIONAL, default
    if arguments.vararg:
        yield arguments.vararg, Passing.VARIADIC, None
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        yield argument, Passing.KEYWORD, default
    if arguments.kwarg:
        yield arguments.kwarg, Passing.KEYWORDS, None


def parse_signature(text: str) -> Signature:
    (function,) = ast.parse(f"def _({text}): pass").body
    assert isinstance(function, ast.FunctionDef)
    parameters = []
    for argument, kind, default in walk_parameters(function.args):
        assert isinstance(argument.annotation, ast.Name)
        source = ast.unparse(default) if default else None
        parameters.append(
            Parameter(
                name=argument.arg,
                kind=kind,
                default=None if source == "..." else source,
                required=default is None and kind not in _STARS,
                accepts=Accepts(argument.annotation.id),
            )
        )
    return tuple(parameters)


def format_signature(signature: Signature) -> str:
    parts: list[str] = []
    for parameter in signature:
        if parameter.kind is Passing.KEYWORD and not any(part[0] == "*" for part in parts):
            parts.append("*")
        text = f"{_STARS.get(parameter.kind, '')}{parameter.name}: {parameter.accepts.value}"
        if not parameter.required and parameter.kind not in _STARS:
            text += f" = {parameter.default or '...'}"
        parts.append(text)
    return ", ".join(parts)
