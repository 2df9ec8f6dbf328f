"""Regular expressions on known strings, with a time limit, as one from source could run forever."""

import re

from layerdiff.projection import limits
from layerdiff.projection.machine import Machine
from layerdiff.projection.values import MISSING, Arguments, Value

_SECONDS = 0.2
_PATTERN_LENGTH = 1_000
_COUNTED = re.compile(r"\{(\d*),?(\d*)\}")
_FLAGS = re.IGNORECASE | re.MULTILINE | re.DOTALL | re.VERBOSE


def matches(machine: Machine, arguments: Arguments) -> Value:
    """The names of a pattern's groups, and for each match the spans of all groups."""
    match arguments.positional:
        case [str(method), str(pattern), str(text), int(flags)] if _is_modest(pattern, flags):
            import regex  # Few models need it, and start-up is most of a small review.

            machine.step(16 + len(pattern))
            try:
                compiled = regex.compile(pattern, flags | regex.VERSION0)
                if method == "all":
                    found = list(compiled.finditer(text, timeout=_SECONDS))
                else:
                    find = {"match": compiled.match, "fullmatch": compiled.fullmatch}
                    first = find.get(method, compiled.search)(text, timeout=_SECONDS)
                    found = [first] if first else []
            except TimeoutError as error:
                raise limits.LimitReached("the time limit of a regular expression") from error
            except regex.error:
                return MISSING
            if len(found) <= limits.ITEMS:
                machine.step(len(found) * (1 + compiled.groups))
                spans = tuple(tuple(item.regs) for item in found)
                return machine.new_dict(compiled.groupindex.items()), spans
    return MISSING


def _is_modest(pattern: str, flags: int) -> bool:
    """Compiling unrolls counted repeats, and has no time limit."""
    if len(pattern) > _PATTERN_LENGTH or flags & ~_FLAGS:
        return False
    size = 1
    for bounds in _COUNTED.findall(pattern):
        size *= max(int(bound or 1) for bound in bounds) + 1
    return size <= limits.ITEMS
