"""What a file's bytes show without parsing them. Each answer may err only towards yes."""

import re
import string

_IMPORTED = re.compile(rb"import(?:\s|\\)*+(?:\((?:[^)#]|#[^\r\n]*+)*+|(?:\\\r?\n|\\\r|[^\r\n])*+)")
"""What follows the word `import`, up to the end of its statement."""
_WORD_BYTES = f"{string.ascii_letters}{string.digits}_".encode()
_SPACED = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))


def words_in(content: bytes) -> set[bytes]:
    """The runs of ASCII letters, digits and underscores. A pattern takes five times as long."""
    return set(content.translate(_SPACED).split())


def may_take(content: bytes, name: str) -> bool:
    """Whether a file may get hold of another file's global, and not just have one of that name."""
    word = name.encode()
    if word not in content:
        return False
    if not name.isascii():
        return True
    if re.search(rb"\.[\s\\]*+%b\b" % word, content):
        return True
    spelled = re.compile(rb"\b%b\b" % word)
    lists = [found[0] for found in _IMPORTED.finditer(content)]
    is_starred = any(re.match(rb"import[\s\\]*\*", item) for item in lists)
    return any(map(spelled.search, [content] if is_starred else lists))
