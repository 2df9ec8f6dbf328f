"""A project's repository, ready to be read."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from layerdiff.forges.refusals import MissingRef
from layerdiff.snapshots.repository import Repository

Answer = TypeVar("Answer")

_COMMIT_ID = re.compile(r"\b[0-9a-f]{40}\b")
_MOST_IDS = 2
"""A merge base names two."""


@dataclass(frozen=True)
class Project:
    name: str
    root: Path
    fetch_commit: Callable[[str], Awaitable[None]] | None = None

    async def ask(self, question: Callable[[Repository], Answer]) -> Answer:
        """Read from git in a thread, so that a slow disk does not stall other requests."""
        return await asyncio.to_thread(lambda: question(Repository(self.root)))

    async def ask_about(self, revision: str, question: Callable[[Repository], Answer]) -> Answer:
        """As `ask`, but a commit that the revision names and the mirror lacks is fetched first."""
        commits = _COMMIT_ID.findall(revision)[:_MOST_IDS]
        if commits and self.fetch_commit:
            if not await self.ask(lambda repository: repository.find_commit(revision)):
                with suppress(MissingRef):
                    for commit in commits:
                        await self.fetch_commit(commit)
        return await self.ask(question)
