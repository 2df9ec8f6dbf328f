"""How many cores this process may use, which in a container is fewer than the machine has."""

import math
import os
from pathlib import Path

_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores(quota: Path = _QUOTA) -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # Only Linux has it.
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    try:
        allowed, period = map(int, quota.read_text().split())
    except (OSError, ValueError):  # With no quota, the file says `max`.
        return cores
    return min(cores, math.ceil(allowed / period))


def usual_pool_size() -> int:
    """Two let a diagram load beside a long review. More cost memory, for their parsed source."""
    return max(2, min(4, usable_cores()))
