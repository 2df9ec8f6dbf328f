"""What a tree of processes uses. The kernel's own limits are for each process, and spare root."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_HELD = re.compile(rb"^(?:RssAnon|RssShmem|VmPTE|VmSwap):\s*(\d+) kB", re.MULTILINE)


class Usage(NamedTuple):
    threads: int
    memory: int
    """In bytes, without the files that are mapped."""


def can_be_measured() -> bool:
    return Path("/proc/thread-self/children").exists()


def measure(root: int, most_threads: int) -> Usage:
    """Counting ends past `most_threads`, as processes may start faster than they are counted."""
    threads = memory = 0
    pending = [root]
    while pending and threads <= most_threads:
        process = pending.pop()
        # Any thread tells the whole process's memory, unless it has ended.
        sizes = [sum(map(int, _HELD.findall(text))) for text in _of_threads(process, "status")]
        threads += len(sizes)
        memory += 1024 * max(sizes, default=0)
        pending += children_of(process)
    return Usage(threads, memory)


def children_of(process: int) -> list[int]:
    return [int(child) for text in _of_threads(process, "children") for child in text.split()]


def _of_threads(process: int, name: str) -> Iterator[bytes]:
    folder = f"/proc/{process}/task"
    try:
        threads = os.listdir(folder)
    except (FileNotFoundError, ProcessLookupError):
        return
    for thread in threads:
        try:
            yield Path(folder, thread, name).read_bytes()
        except (FileNotFoundError, ProcessLookupError):
            continue  # It has ended since.
