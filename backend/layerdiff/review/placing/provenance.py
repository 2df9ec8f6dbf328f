"""Which side of a review a capture was made from."""

import re
from collections.abc import Mapping
from functools import cache, partial

from layerdiff.graph.placements import ReviewSide
from layerdiff.snapshots.memory import blob_id
from layerdiff.snapshots.snapshot import Snapshot

_LINE_END = re.compile(rb"\r?\n")


class Provenance:
    def __init__(self, base: Snapshot, head: Snapshot) -> None:
        self._sides = base, head
        self._with_crlf = [cache(partial(_blob_with_crlf, side)) for side in self._sides]

    def of(self, sources: Mapping[str, str]) -> tuple[ReviewSide | None, str]:
        """The only side that has every file of a capture, and a sentence on which or why none."""
        old, new = (
            [path for path, blob in sources.items() if side.files.get(path) != blob]
            for side in self._sides
        )
        if old and new:
            # `core.autocrlf` gives a checkout other line ends, and the same lines and columns.
            old, new = (
                [path for path in paths if with_crlf(path) != sources[path]]
                for with_crlf, paths in zip(self._with_crlf, (old, new), strict=True)
            )
        if bool(old) != bool(new):
            side, word = (ReviewSide.AFTER, "new") if old else (ReviewSide.BEFORE, "old")
            return side, f"The capture was made from the {word} side's files."
        if not old:
            return None, "The capture loaded none of the files that differ between the two sides."
        if unknown := [path for path, blob in sources.items() if not blob]:
            return None, f"The capture cannot tell which version of {unknown[0]} ran."
        if foreign := sorted({*old} & {*new}):
            return None, f"The capture was made from a {foreign[0]} that neither side has."
        return None, f"The capture was made from the new {old[0]} and the old {new[0]}."


def _blob_with_crlf(side: Snapshot, path: str) -> str | None:
    if path not in side.files:
        return None
    return blob_id(_LINE_END.sub(b"\r\n", side.read(path)))
