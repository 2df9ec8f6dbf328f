"""What stands between an evaluation and the promise that torch builds the same."""

import msgspec

from layerdiff.graph.records import Note

_KEPT_DOUBTS = 20


class Claims(msgspec.Struct):
    doubts: dict[Note, None] = msgspec.field(default_factory=dict)
    """Places where the evaluation may have parted from a real run, the earliest first."""
    assumptions: dict[str, None] = msgspec.field(default_factory=dict)
    failure: Note | None = None
    """Where construction raised. It proves something only if nothing was doubted before."""
    tables: set[str] = msgspec.field(default_factory=set)
    """The names of the global lists and dictionaries that were read."""
    has_numpy_numbers: bool = False
    """Whether numpy was called. Its numbers are Python's here, but have more attributes."""
    may_be_unregistered: bool = False
    """Whether it read a registry, which code that was not found could still have filled."""

    def doubt(self, note: Note) -> None:
        if len(self.doubts) < _KEPT_DOUBTS:
            self.doubts[note] = None

    def assume_passed(self, place: str) -> None:
        self.assume(f"The check at {place}, which cannot be decided from source, passes.")

    def assume(self, assumption: str) -> None:
        self.assumptions[assumption] = None
