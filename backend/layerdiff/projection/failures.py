"""Decides whether an error that ended construction proves that the model does not construct."""

import textwrap

from layerdiff.graph.records import Note
from layerdiff.projection.control import Raised
from layerdiff.projection.machine import Machine

_WRONG_USE = frozenset({"TypeError", "NameError", "ZeroDivisionError", "IndexError"})
_REASON_LENGTH = 160
_ABSENCE = ("ImportError", "ModuleNotFoundError")


def failure_of(machine: Machine, raised: Raised) -> Note | None:
    if not machine.is_building or machine.claims.doubts:
        return None
    if any(kind.endswith(_ABSENCE) for kind in raised.kinds):
        return None  # That the package is absent was only assumed.
    is_wrong_use = raised.error in _WRONG_USE and "None" not in raised.reason
    if not is_wrong_use and _may_be_unregistered(machine):
        return None
    return note_for(raised, "this raises")


def note_for(raised: Raised, opening: str) -> Note:
    span = raised.site.span
    reason = textwrap.shorten(raised.reason, _REASON_LENGTH, placeholder="…")
    error = f"{raised.error}: {reason}" if reason else raised.error
    return Note(span.file, span.line, f"{opening} {error}")


def _may_be_unregistered(machine: Machine) -> bool:
    """Whether a file that was not read may add what a lookup missed."""
    codebase, names = machine.codebase, [name.encode() for name in machine.claims.tables]
    unread = (codebase.content(path) for path in codebase.paths if not codebase.is_loaded(path))
    return machine.claims.may_be_unregistered or any(
        name in content and b"\n%b =" % name not in content
        for content in (unread if names else ())
        for name in names
    )
