"""The bounds of one projection. Source is hostile, so everything that can grow has one."""

STEPS = 2_000_000
"""Expressions and statements evaluated. The largest published models need under a tenth."""
CARDS = 50_000
CALL_DEPTH = 80
ITEMS = 10_000
"""The length of a list or range that is unrolled. Longer ones are walked once."""
TEXT_LENGTH = 100_000
INTEGER_BITS = 4_096
ALTERNATIVES = 12
"""The arms of a choice that are followed one by one. A wider choice is an unknown."""
HOST_RECURSION = 20_000


class LimitReached(Exception):
    """Evaluation must stop. The message names the limit."""
