"""Reads revisions, and keeps what it read, so that later questions can be about the same files."""

import re
from pathlib import Path

from cachetools import LRUCache

from layerdiff.operations import metrics
from layerdiff.portal.overlays import Overlays, encode_overlays
from layerdiff.portal.projects import Project
from layerdiff.portal.refusals import StaleSnapshot
from layerdiff.snapshots.inventory import Inventory
from layerdiff.snapshots.repository import CHANGEABLE

_BYTES_PER_ENTRY = 256
_EXACT = re.compile(r"(.+)@([0-9a-f]{64})")


class Readings:
    def __init__(self, kept_bytes: int) -> None:
        self._kept: LRUCache[tuple[Path, str, str | None], Inventory] = LRUCache(
            kept_bytes, getsizeof=_size
        )

    async def read(self, project: Project, revision: str, overlays: Overlays = ()) -> Inventory:
        """The revision's files. `LABEL@DIGEST` names them from now on, while there is room."""
        contents = encode_overlays(overlays)
        inventory = await self.peek(project, revision)
        if contents:
            inventory = inventory.overlaid(contents)
        self._keep(project, inventory, inventory.digest)
        return inventory

    async def peek(self, project: Project, revision: str) -> Inventory:
        """As `read`, but keeps no state of the disk: polling must not push out what is on show."""
        exact = _EXACT.fullmatch(revision)
        name, digest = (exact[1], exact[2]) if exact else (revision, None)
        label = await project.ask_about(name, lambda repository: repository.pin(name))
        kept = self._kept.get((project.root, label, digest))
        metrics.CACHE_LOOKUPS.labels("snapshots", "hit" if kept else "miss").inc()
        if kept:
            return kept
        inventory = await project.ask(lambda repository: repository.inventory(label))
        if digest not in (None, inventory.digest):
            raise StaleSnapshot(f"{name} has changed, and its earlier files are no longer kept")
        if label not in CHANGEABLE:
            self._keep(project, inventory, None)
        return inventory

    def _keep(self, project: Project, inventory: Inventory, digest: str | None) -> None:
        if _size(inventory) <= self._kept.maxsize:
            self._kept[project.root, inventory.label, digest] = inventory
            metrics.CACHE_BYTES.labels("snapshots").set(self._kept.currsize)


def _size(inventory: Inventory) -> int:
    entries = 1 + len(inventory.files) + len(inventory.notes)
    return entries * _BYTES_PER_ENTRY + sum(map(len, inventory.contents.values()))
