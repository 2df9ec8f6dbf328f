"""The bounds of one projection. Source is hostile, so everything that can grow has one."""

STEPS = 2_000_000
"""Expressions and statements evaluated."""
SECONDS = 10
"""Of processor time, for the constructor and again for `forward`."""
CARDS = 20_000
KEYS = 200_000
"""The modules and `state_dict` keys of a configured model, together."""
CALL_DEPTH = 80
ITEMS = 10_000
"""The length of a list or range that is unrolled. Longer ones are walked once."""
TEXT_LENGTH = 100_000
INTEGER_BITS = 4_096
ALTERNATIVES = 12
"""The arms of a choice that are followed one by one. A wider choice is an unknown."""


class LimitReached(Exception):
    """Evaluation must stop. The message names the limit."""

    place: tuple[str, int] | None = None
    """The file and line of the innermost statement, set while the evaluation unwinds."""
