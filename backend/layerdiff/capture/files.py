"""Reads capture files, which may come from anyone."""

import codecs
import hashlib
import os
import re
from typing import Final

import msgspec

from layerdiff.capture.bounds import bounded, explain
from layerdiff.capture.structure import check_structure
from layerdiff.errors import BadCapture
from layerdiff.graph.captures import MAX_CAPTURE_BYTES, Capture
from layerdiff.graph.records import FORMAT, Record

CAPTURE_FORMAT: Final = 1

_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",  # It starts as UTF-16's does, so it comes first.
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",  # What `>` writes in Windows PowerShell.
    codecs.BOM_UTF16_BE: "UTF-16",
}
_STRANGERS = {
    rb"\x1f\x8b": "is compressed with gzip; unpack it first",
    rb"PK\x03\x04": "is a zip archive, such as a checkpoint, and not a capture",
    rb"version https://git-lfs": "is a Git LFS pointer; `git lfs pull` fetches the capture",
    rb"--[^\r\n]+\r\nContent-Disposition": "is a form; send it bare, with curl --data-binary",
    rb"\{\x00|\x00\{": "is UTF-16 with no byte-order mark; save it as UTF-8",
}
_REMEDY = "`layerdiff capture --output FILE` writes one"
_ESCAPES = re.compile(
    rb"\\(?:ud[89ab]..\\ud[c-f]..|(?P<lone>ud[89a-f][0-9a-f]{2})(?=[^\\]|\\[^u]|\\u....)|.)",
    re.IGNORECASE,
)


class CaptureTooLarge(BadCapture):
    def __str__(self) -> str:
        return f"the capture is larger than the limit of {MAX_CAPTURE_BYTES // 2**20} MB"


class _Label(Record, frozen=True):
    """The keys that tell Layerdiff's documents apart. A newer capture may differ in all others."""

    capture_format: int | None = None
    format: int = FORMAT
    nodes: msgspec.Raw = msgspec.Raw()
    models: msgspec.Raw = msgspec.Raw()
    base: msgspec.Raw = msgspec.Raw()


def load_capture(path: str | os.PathLike[str]) -> Capture:
    """The capture in a saved file. Raises `BadCapture`."""
    try:
        with open(path, "rb") as file:
            return read_capture(file.read(MAX_CAPTURE_BYTES + 1))
    except OSError as error:
        raise BadCapture(f"cannot read {path}: {error.strerror}") from error
    except BadCapture as error:
        raise BadCapture(f"{path}: {error}") from error


def read_capture(content: bytes) -> Capture:
    """Raises `BadCapture` unless it can be stored and drawn. Unknown keys are dropped."""
    if len(content) > MAX_CAPTURE_BYTES:
        raise CaptureTooLarge
    text = _as_utf8(content)
    try:
        _check_label(msgspec.json.decode(text, type=_Label))
        msgspec.json.decode(text, type=bounded(Capture))
    except msgspec.ValidationError as error:
        raise BadCapture(f"the capture is invalid {explain(error)}") from error
    except msgspec.DecodeError as error:
        raise BadCapture(_syntax_fault(text, str(error))) from error
    except RecursionError:
        raise BadCapture("the file's JSON is nested too deeply to be a capture") from None
    capture = msgspec.json.decode(text, type=Capture)
    check_structure(capture)
    return capture


def digest_of(capture: Capture) -> str:
    """Of its values alone. Defaults are left out, so a field added later changes nothing."""
    meaning = msgspec.json.decode(msgspec.json.encode(capture), type=bounded(Capture))
    return hashlib.sha256(msgspec.json.encode(meaning, order="sorted")).hexdigest()


def _as_utf8(content: bytes) -> bytes:
    for signature, fault in _STRANGERS.items():
        if re.match(signature, content[:200]):
            raise BadCapture(f"the file {fault}")
    encoding = next((name for mark, name in _MARKS.items() if content.startswith(mark)), "UTF-8")
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        if error.reason in ("unexpected end of data", "truncated data"):
            raise BadCapture("the file is cut short, in the middle of a character") from error
        raise BadCapture(f"the file is not {encoding} text, at byte {error.start:,}") from error
    start = text.lstrip()[:20]
    if not start:
        raise BadCapture("the file is empty")
    if not start.startswith("{"):
        raise BadCapture(f"the file is not a JSON object, as it starts with {start!r}; {_REMEDY}")
    return text.encode()


def _check_label(label: _Label) -> None:
    if label.capture_format is None:
        if label.models:
            kind = "a review" if label.base else "a list of models"
            raise BadCapture(f"the file is {kind}, not a capture; {_REMEDY}")
        kind = "a source graph, not a capture" if label.nodes else "not a capture"
        raise BadCapture(f"the file is {kind}, as it has no `captureFormat`; {_REMEDY}")
    for key, found, known in (
        ("captureFormat", label.capture_format, CAPTURE_FORMAT),
        ("format", label.format, FORMAT),
    ):
        if known < found < 2**31:
            raise BadCapture(
                f"the capture has `{key}` {found}, and this Layerdiff reads up to {known}; "
                "upgrade Layerdiff"
            )


def _syntax_fault(text: bytes, message: str) -> str:
    if lone := next((each for each in _ESCAPES.finditer(text) if each["lone"]), None):
        place = _place(text, lone.start())
        return f"the file holds a lone surrogate, which is not Unicode, at {place}"
    if found := re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", message):
        return f"the file is not valid JSON: {found[1]} at {_place(text, int(found[2]))}"
    return "the file is cut short: its JSON ends before it is complete"


def _place(text: bytes, offset: int) -> str:
    before = text[:offset].decode(errors="ignore")
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    return f"line {line}, column {column}"
