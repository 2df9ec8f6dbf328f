"""What a file's bytes show without parsing them. Each answer may err only towards yes."""

import re
import string
import sys
from collections.abc import Collection

_IMPORTED = re.compile(
    rb"""import\b (?:[ \t\f]|\\\r\n|\\[\r\n])*+
    (?: \( (?:\#[^\r\n]*+ | (?!\bimport\b)[^)])*+ | (?:\\\r\n|\\[\r\n] | (?!\bimport\b)[^\r\n])*+ )
    """,
    re.VERBOSE,
)
"""What follows the word `import`. It stops at the next, or one in prose could hide a statement."""
_FROM_OUTSIDE = re.compile(rb"from (\w++)[\w.]*+ import (?=\w)")
_STARRED = re.compile(rb"^from [\w.]++ import \*", re.MULTILINE)
_ATTRIBUTE = re.compile(rb"\.[\s\\]*+(\w+)")
_LOOKUP = re.compile(rb"(?:getattr|vars)\(\s*([\w.]+)")
_TABLE_BACKWARDS = re.compile(rb"__tcid__\.([\w.]+)")
"""`module.__dict__`. A pattern is only quick if it starts with fixed text."""
_ALIASED = re.compile(rb"\b(\w++)\s++as\s+(\w+)")
_FEW_NAMES = 12
_WORD_BYTES = f"{string.ascii_letters}{string.digits}_".encode()
_SPACED = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_SPACED_BUT_DOTS = _SPACED[: ord(".")] + b"." + _SPACED[ord(".") + 1 :]


def words_in(content: bytes) -> set[bytes]:
    """The runs of ASCII letters, digits and underscores. A pattern takes five times as long."""
    return set(content.translate(_SPACED).split())


def usable_words(content: bytes) -> set[bytes]:
    """Without the modules of star imports. A library may star a `modeling` in each package."""
    return words_in(_STARRED.sub(b"", content) if b"import *" in content else content)


def dotted_words_in(content: bytes) -> set[bytes]:
    """As `words_in`, but `nn.Linear` stays whole."""
    return set(content.translate(_SPACED_BUT_DOTS).split())


def may_take(content: bytes, names: Collection[str]) -> bool:
    """Whether a file may get hold of another file's global, and not just have one of that name."""
    if not content.isascii() and not all(map(str.isascii, names)):
        return True  # The bytes of such a name depend on the file's encoding.
    words = {name.encode() for name in names}
    if len(words) <= _FEW_NAMES and not any(word in content for word in words):
        return False
    lists = import_lists(_FROM_OUTSIDE.sub(_unless_outside, content))
    listed = words_in(content if lists is None else b" ".join(lists))
    return not (words.isdisjoint(listed) and words.isdisjoint(_ATTRIBUTE.findall(content)))


def looked_into(content: bytes) -> set[bytes]:
    """The imported modules whose members a file may pick by a computed name, by their last word."""
    chains = {*_LOOKUP.findall(content)}
    if b".__dict__" in content:
        chains.update(found[::-1] for found in _TABLE_BACKWARDS.findall(content[::-1]))
    listed = b" ".join(_IMPORTED.findall(content)) if chains else b""
    imported, meant = words_in(listed), {alias: name for name, alias in _ALIASED.findall(listed)}
    parts = (chain.split(b".") for chain in chains)
    return {meant.get(each[-1], each[-1]) for each in parts if each[0] in imported}


def _unless_outside(found: re.Match[bytes]) -> bytes:
    """What is imported from torch or the standard library is never the repository's."""
    package = found[1].decode()
    return b"" if package == "torch" or package in sys.stdlib_module_names else found[0]


def import_lists(content: bytes) -> list[bytes] | None:
    """What follows each `import`. None if one is a star, which may bring any name."""
    lists = _IMPORTED.findall(content)
    return None if any(re.match(rb"import[\s\\]*\*", item) for item in lists) else lists


def module_word(path: str) -> str:
    """The name by which a file is handed around whole."""
    return path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
