"""A project's repository, ready to be read."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from layerdiff.snapshots.repository import Repository

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Project:
    name: str
    root: Path

    async def ask(self, question: Callable[[Repository], Answer]) -> Answer:
        """Read from git in a thread, so that a slow disk does not stall other requests."""
        return await asyncio.to_thread(lambda: question(Repository(self.root)))
