"""What a checkpoint of a model holds, and how that differs between two revisions."""

from enum import StrEnum
from typing import Annotated

from layerdiff.graph.records import Note, Record

Count = Annotated[int, "count"]
"""A number that may not fit in 32 bits."""


class ModuleWeights(Record, frozen=True):
    """One registered module."""

    path: str
    type: str
    parameters: Count
    """Its own and its descendants', each shared tensor once."""


class Weights(Record, frozen=True, kw_only=True):
    """What torch builds for one call."""

    complete: bool
    """A promise that torch builds exactly this, given the assumptions."""
    parameters: Count
    """Each shared tensor counts once. If incomplete, only what is known is counted."""
    state: dict[str, list[Count]]
    """Each `state_dict` key with its shape."""
    assumptions: list[str]
    modules: list[ModuleWeights] = []
    """The module tree, a parent before its children."""
    tied: list[list[str]] = []
    """Groups of keys that name one tensor."""
    load_hooks: list[Note] = []
    """Code that may translate the keys of a checkpoint while it is loaded."""
    failure: Note | None = None
    """Where the constructor provably raises."""
    notes: list[Note] = []
    """Why it is incomplete."""


class Verdict(StrEnum):
    """What becomes of an old checkpoint that is loaded strictly."""

    LOADS = "loads"
    DIFFERS = "differs"
    """It loads, but not as saved: weights became tied, or a key belongs to another layer."""
    FAILS = "fails"
    UNKNOWN = "unknown"


class CallOrigin(StrEnum):
    """Where the call that builds a reviewed model comes from."""

    GIVEN = "given"
    """The user typed it."""
    SETTINGS = "settings"
    """`[tool.layerdiff] targets` lists it."""
    DEFAULTS = "defaults"
    CONFIG = "config"
    FACTORY = "factory"


class KeyShapes(Record, frozen=True):
    """A key's shape on each side, None where it is absent."""

    key: str
    before: list[Count] | None
    after: list[Count] | None


class WeightsChange(Record, frozen=True, kw_only=True):
    call: str
    """The call that both sides were built with, without its file."""
    file: str = ""
    """The file in whose namespace the call is read."""
    origin: CallOrigin
    complete: bool
    built: bool = True
    """False if a large review left the call unbuilt. Its counts are then 0 and mean nothing."""
    verdict: Verdict
    explanation: str
    """The reason for the verdict, in one sentence."""
    parameters_before: Count
    parameters_after: Count
    keys_added: list[str] = []
    keys_removed: list[str] = []
    keys_reshaped: list[str] = []
    keys_renamed: list[list[str]] = []
    """Pairs of an old and a new key. They are also among the removed and the added."""
    keys_moved: list[list[str]] = []
    """Such pairs where one of the names exists on both sides, as when two layers swap places."""
    keys_tied: list[str] = []
    """Keys that now share their tensor with a key that they did not share it with."""
    keys_untied: list[str] = []
    keys_reassigned: list[str] = []
    """Keys that kept their name and shape, but now belong to another layer."""
    shapes: list[KeyShapes] = []
    """For each key that was added, removed or reshaped."""
    failure_before: Note | None = None
    """Where the old revision's constructor provably raises."""
    failure_after: Note | None = None
    """Where the new revision's constructor provably raises."""
    assumptions: list[str] = []
    notes: list[Note] = []
    """Why it is incomplete, or the load hooks that leave the verdict open."""
