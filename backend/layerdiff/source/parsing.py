"""From a file's bytes to its text and syntax tree, or a refusal that says what is wrong."""

import ast
import importlib.util
import inspect
import subprocess
import sys
import warnings
from functools import lru_cache
from pathlib import Path

import msgspec

from layerdiff.errors import UnreadableFile
from layerdiff.source.runtime import recursion_limit

_REWRITER = Path(__file__).with_name("newer_syntax.py")
_FRAMES = 500
_TOO_DEEP = "nested too deeply to parse"


class _Rewrite(msgspec.Struct):
    """What `newer_syntax.py` answers: the rewritten text, or an error and its line."""

    text: str | None = None
    error: str = ""
    line: int = 0


def decode_source(path: str, content: bytes) -> str:
    """Decode as Python does: by byte-order mark or coding line, with every newline as `\\n`."""
    if b"\0" in content:
        raise UnreadableFile(path, "a binary file, not Python source")
    try:
        return importlib.util.decode_source(content)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UnreadableFile(path, f"not valid {error.encoding} text", line) from error
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise UnreadableFile(path, "not text in UTF-8 or in a usable declared encoding") from error


def parse_source(path: str, content: bytes) -> tuple[ast.Module, list[str]]:
    """The file's tree and its lines. The tree's columns are UTF-8 byte offsets into those lines.

    In a file with syntax newer than this Python, lines are still exact, but a column that follows
    a rewritten string or `except` list on its line may be off, even past the line's end.
    """
    text = decode_source(path, content)
    try:
        tree = _parse(path, text)
    except SyntaxError as error:
        tree = _parse_newer(path, text, error)
    return tree, text.split("\n")


def _parse(path: str, text: str) -> ast.Module:
    # How deep a tree may be follows the recursion limit, so it is set from where we stand.
    depth, frame = 0, inspect.currentframe()
    while frame:
        depth, frame = depth + 1, frame.f_back
    try:
        # Bad escapes in someone else's file are not this program's warnings to give.
        with warnings.catch_warnings(action="ignore"), recursion_limit(depth + _FRAMES):
            return ast.parse(text)
    except (RecursionError, MemoryError) as error:
        raise UnreadableFile(path, _TOO_DEEP) from error
    except UnicodeEncodeError as error:
        raise UnreadableFile(path, "not valid Unicode text") from error
    except SyntaxError as error:
        if error.msg.startswith(("too many nested", "too many levels")):
            raise UnreadableFile(path, _TOO_DEEP, error.lineno or 1) from error
        raise


def _parse_newer(path: str, text: str, rejection: SyntaxError) -> ast.Module:
    rewrite = _rewrite(text)
    if rewrite.text is not None:
        try:
            return _parse(path, rewrite.text)
        except SyntaxError as error:
            raise _invalid(path, error.msg, error.lineno) from error
    # This Python may have stumbled over newer syntax before reaching the real error, so libcst's
    # line counts. But for an unclosed bracket, only Python names the line that opened it.
    if rewrite.line not in (0, rejection.lineno) and "never closed" not in rejection.msg:
        raise _invalid(path, rewrite.error, rewrite.line) from rejection
    raise _invalid(path, rejection.msg, rejection.lineno) from rejection


@lru_cache(8)  # Each side and index of a review would ask again about a file that does not parse.
def _rewrite(text: str) -> _Rewrite:
    # libcst's parser is native code that can overflow its stack, so it gets a process of its own.
    # -P keeps the script's folder, whose modules could shadow others, off the import path.
    result = subprocess.run(
        [sys.executable, "-P", _REWRITER], input=text.encode(), capture_output=True, check=False
    )
    return _Rewrite() if result.returncode else msgspec.json.decode(result.stdout, type=_Rewrite)


def _invalid(path: str, message: str, line: int | None) -> UnreadableFile:
    return UnreadableFile(path, f"not valid Python: {message}", line or 1)
