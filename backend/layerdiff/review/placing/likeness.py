"""Whether a captured module can be the one that a declaration in the source makes."""

import ast
import re
from functools import lru_cache

from layerdiff.graph.nodes import Kind, Node

_NOT_LITERAL = object()
_WRAPPED = re.compile("^(Lazy|Parametrized)")
"""Torch itself changes the class of these, on the first call or on `parametrize`."""


@lru_cache(4096)
def _pattern(path: str) -> re.Pattern[str]:
    steps = ("[^.]+" if step == "*" else re.escape(step) for step in path.split("."))
    return re.compile(r"\.".join(steps))


def fits_path(pattern: str, path: str) -> bool:
    """`*` stands for any one step."""
    return pattern == path or ("*" in pattern and _pattern(pattern).fullmatch(path) is not None)


def paths_of(captured: Node) -> list[str]:
    aliases = captured.execution.aliases if captured.execution else []
    return [] if captured.path is None else [captured.path, *aliases]


def has_class(declared: Node, type: str) -> bool:
    """True also where the source does not know the class."""
    if declared.kind not in (Kind.LAYER, Kind.MODULE):
        return True
    old, new = (_WRAPPED.sub("", name.rpartition(".")[2]) for name in (declared.type, type))
    return old == new


def has_arguments(declared: Node, captured: Node) -> bool:
    """Whether no constant in the source contradicts what the captured layer holds."""
    shared = declared.arguments.keys() & captured.arguments.keys()
    values = ((_value(declared.arguments[n]), _value(captured.arguments[n])) for n in shared)
    return all(pair[0] == pair[1] or _NOT_LITERAL in pair for pair in values)


def _value(text: str) -> object:
    """Torch keeps `3` as `(3, 3)`, fills in what was given as None, and resolves an index of -1."""
    try:
        value = ast.literal_eval(text)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return _NOT_LITERAL
    if isinstance(value, tuple | list):
        return value[0] if value and value.count(value[0]) == len(value) else tuple(value)
    return _NOT_LITERAL if value is None or text.startswith("-") else value
