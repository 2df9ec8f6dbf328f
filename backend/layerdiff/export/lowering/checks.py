"""The model's own assertions and `raise` statements, which are the effects that become steps."""

import builtins

from layerdiff.export.lowering import identities
from layerdiff.export.lowering.events import Effect, callee_of
from layerdiff.export.lowering.terms import Terms
from layerdiff.export.program import Action, Step, constant
from layerdiff.projection.values import Symbol, Value
from layerdiff.source.codebase import External

_ERRORS = frozenset(name for name in vars(builtins) if name.endswith("Error"))


def is_check(event: Effect) -> bool:
    return event.label in ("assert", "raise") or _asserted(event) is not None


def _asserted(event: Effect) -> Value:
    callee = callee_of(event)
    if isinstance(callee, External) and callee.name.endswith("._assert"):
        assert isinstance(event.values[0], Symbol)
        return next(iter(identities.operands(event.values[0])), None)
    return None


def check_for(terms: Terms, event: Effect) -> Step | None:
    """The step for an assertion or a `raise`. One that cannot be reproduced is left out."""
    if event.label != "raise":
        truth = event.values[0] if event.label == "assert" else _asserted(event)
        test = terms.term(truth)
        return None if truth is True or test.obstacle else Step(Action.ASSERT, test)
    error = event.values[0]
    name, message = (identities.outside_name(error) or "").rpartition(".")[2], ""
    if isinstance(error, Symbol) and error.called:
        name = identities.callee_name(error)
        message = next((item for item in error.called[1].positional if isinstance(item, str)), "")
    return Step(Action.RAISE, constant(message), sign=name if name in _ERRORS else "RuntimeError")
