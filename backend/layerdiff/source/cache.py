"""A disposable store on disk for what is worked out from one blob."""

import os
import sqlite3
import zlib
from contextlib import suppress
from functools import cache

import diskcache
import platformdirs

_SIZE_LIMIT = 256 * 2**20
# A cache that cannot be used costs time and nothing else.
_TROUBLE = (OSError, ValueError, zlib.error, sqlite3.Error, diskcache.Timeout)


def read(key: str) -> str | None:
    with suppress(*_TROUBLE):
        text = _open(cache_folder(), os.getpid()).get(key)
        return text if isinstance(text, str) else None
    return None


def write(key: str, text: str) -> None:
    with suppress(*_TROUBLE):
        _open(cache_folder(), os.getpid()).set(key, text)


def cache_folder() -> str:
    chosen = os.environ.get("LAYERDIFF_CACHE_DIR")
    return chosen or platformdirs.user_cache_dir("layerdiff", appauthor=False)


@cache
def _open(folder: str, process: int) -> diskcache.Cache:
    """One connection for each process. `JSONDisk` keeps pickle out of it."""
    return diskcache.Cache(folder, timeout=1, disk=diskcache.JSONDisk, size_limit=_SIZE_LIMIT)
