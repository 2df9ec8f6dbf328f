"""What every pool of processes needs."""

import math
import os
import threading
from pathlib import Path

_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores(quota: Path = _QUOTA) -> int:
    """In a container, fewer than the machine has."""
    affinity = getattr(os, "sched_getaffinity", None)  # Only Linux has it.
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    try:
        allowed, period = map(int, quota.read_text().split())
    except (OSError, ValueError):  # With no quota, the file says `max`.
        return cores
    return min(cores, math.ceil(allowed / period))


def end_with_parent() -> None:
    """For a pool's process. A parent that is killed cannot stop it, so it watches for that."""
    import multiprocessing  # Most commands start no pool.

    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
