"""The start of the process that holds torch: one request on stdin, one answer on stdout."""

import sys
from contextlib import redirect_stdout, suppress

import msgspec

from layerdiff.capture.encoding import decode_request
from layerdiff.capture.messages import NO_TORCH

_MEMORY = 4 * 2**30
_PROCESSOR_SECONDS = 120
"""Ends it even if its parent, which keeps the deadline, is killed first."""
_FRAMES = 5_000


def main() -> None:
    with suppress(ImportError, ValueError):  # Windows and macOS do not allow all of it.
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (_PROCESSOR_SECONDS, _PROCESSOR_SECONDS))
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    sys.setrecursionlimit(_FRAMES)
    request = decode_request(sys.stdin.buffer.read())
    with redirect_stdout(sys.stderr):
        try:
            from layerdiff.capture.meta.interpreter import answer
        except (ImportError, OSError):
            sys.exit(NO_TORCH)
        found = answer(request)
    sys.stdout.buffer.write(msgspec.json.encode(found))
