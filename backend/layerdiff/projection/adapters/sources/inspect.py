"""Signatures, and the kinds of callable."""

import dataclasses
import types
from functools import partial
from typing import Any

from evaluator import parameters, unknown


class Parameter:
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = range(5)
    empty = dataclasses.MISSING

    def __init__(self, name: str, kind: int, default: Any) -> None:
        self.name, self.kind, self.default = name, kind, default


class Signature:
    empty = dataclasses.MISSING

    def __init__(self, rows: Any) -> None:
        self.parameters = {row[0]: Parameter(*row) for row in rows}

    def bind(self, *positional: Any, **keywords: Any) -> Any:
        arguments: dict[str, Any] = {}
        rest = list(positional)
        for name, parameter in self.parameters.items():
            if parameter.kind == Parameter.VAR_POSITIONAL and rest:
                arguments[name], rest = tuple(rest), []
            elif parameter.kind == Parameter.VAR_KEYWORD and keywords:
                arguments[name], keywords = keywords, {}
            elif rest and parameter.kind < Parameter.VAR_POSITIONAL:
                arguments[name] = rest.pop(0)
            elif name in keywords:
                arguments[name] = keywords.pop(name)
        if rest or keywords:
            raise TypeError("the arguments do not fit the signature")
        return types.SimpleNamespace(arguments=arguments)


def signature(function: Any) -> Any:
    if not isinstance(function, partial):
        return Signature(parameters(function))
    if function.args:
        return unknown("the signature of a partial call with positional arguments is not followed")
    rows = parameters(function.func)
    return Signature(
        [(name, kind, function.keywords.get(name, usual)) for name, kind, usual in rows]
    )


def isclass(value: Any) -> bool:
    return isinstance(value, type)


def isfunction(value: Any) -> bool:
    return isinstance(value, types.FunctionType)
