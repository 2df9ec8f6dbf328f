"""Unsaved buffers, checked and turned into the bytes of files."""

import importlib.util
import re
from collections.abc import Sequence
from contextlib import suppress

from layerdiff.portal.refusals import BadOverlay
from layerdiff.snapshots.limits import MEGABYTE
from layerdiff.snapshots.listing import SUFFIXES
from layerdiff.snapshots.refusals import LimitExceeded

Overlays = Sequence[tuple[str, str]]
"""Paths and their texts."""

MAX_OVERLAYS = 1000
MAX_OVERLAY_BYTES = 4 * MEGABYTE
MAX_PATH_LENGTH = 1024

# PEP 263: on the first line, or on the second after a blank or a comment.
_CODING = re.compile(r"(?:[ \t\f]*(?:[#\r].*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)", re.ASCII)
_FORBIDDEN = re.compile(r"[\x00-\x1f\\\ud800-\udfff]")


def encode_overlays(overlays: Overlays) -> dict[str, bytes]:
    if len(overlays) > MAX_OVERLAYS:
        raise LimitExceeded(f"the overlays pass the limit of {MAX_OVERLAYS:,} files")
    if sum(len(text.encode(errors="replace")) for _, text in overlays) > MAX_OVERLAY_BYTES:
        most = MAX_OVERLAY_BYTES // MEGABYTE
        raise LimitExceeded(f"the overlays pass the limit of {most} MB of text")
    contents = {}
    for path, text in overlays:
        _check_path(path)
        if path in contents:
            raise BadOverlay(f"{path!r} has two overlays")
        try:
            contents[path] = _encode(text.removeprefix("\ufeff"))
        except UnicodeEncodeError as error:
            raise BadOverlay(f"the overlay of {path!r} is not valid Unicode") from error
    return contents


def _check_path(path: str) -> None:
    if len(path) > MAX_PATH_LENGTH:
        raise BadOverlay(f"an overlay's path passes the limit of {MAX_PATH_LENGTH:,} characters")
    if _FORBIDDEN.search(path) or not {"", ".", "..", ".git"}.isdisjoint(path.split("/")):
        raise BadOverlay(f"{path!r} is not a path from the top of the project, like nets/model.py")
    if not path.endswith(SUFFIXES):
        raise BadOverlay(f"{path!r} does not end in one of {', '.join(SUFFIXES)}")


def _encode(text: str) -> bytes:
    """Bytes that Python decodes to this text, which a coding line would otherwise garble."""
    coding = _CODING.match(text)
    if coding is None:
        return text.encode()
    with suppress(LookupError, SyntaxError, UnicodeError):
        content = text.encode(coding[1])
        if importlib.util.decode_source(content) == re.sub(r"\r\n?", "\n", text):
            return content
    # The declared encoding cannot hold the text. Only a comment changes, so no span moves.
    return f"{text[: coding.start(1)]}utf-8{text[coding.end(1) :]}".encode()
