"""A file's top-level statements as its text shows them, in a tenth of the time that parsing takes.

Whatever is not plainly a function, an assignment, an import or a call is left undecided.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from layerdiff.source.scanning import import_lists, words_in
from layerdiff.source.syntax import MUTATORS

_PROSE = re.compile(
    rb"""\#[^\r\n]*+
    | \"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\" | '''(?:[^'\\]++|\\.|'(?!''))*+'''
    | "(?:[^"\\\r\n]++|\\\r\n|\\.)*+" | '(?:[^'\\\r\n]++|\\\r\n|\\.)*+' """,
    re.VERBOSE | re.DOTALL,
)
_INTERPOLATING = re.compile(rb"(?<!\w)r?[ft]r?\Z", re.IGNORECASE)
_LINE_START = re.compile(rb"(?<=[\r\n])(?=[^\s)\]}])")
_DECORATOR = re.compile(rb"@\s*([\w.]*)")
_FUNCTION = re.compile(rb"def (\w+)\(")
_ASSIGNED = re.compile(rb"(\w+) *(?::[^=\r\n]*)?(?<![=!<>])=(?!=)(?![^(\[{\r\n]*=)")
_CALL = re.compile(rb"(\w+)\(")
_IMPORT = re.compile(rb"(?:from|import)\s")
_SCRIPT = re.compile(rb"if __name__ *== *:")
_DOTTED = re.compile(rb"(?<![\w.])(\w++)((?:\s*+\.\s*+\w++)++)")
_ALIAS = re.compile(rb"\bas[\s\\]+(\w+)")
_WRITE = rb"\b%b\s*(?:\[|\.\s*+(?!\w+\s*\()|\.\s*(?:" + "|".join(MUTATORS).encode() + rb")\b)"


@dataclass(eq=False)
class Passage:
    words: set[bytes]
    """Outside comments and plain strings."""
    taken: set[bytes]
    """Those of them that may be names of other files."""
    binds: set[bytes] | None
    """The globals that it binds or may write to. None if undecided, as for a class."""
    decorators: set[bytes]
    is_open: bool
    """Whether it may use names that are not among its words."""


def passages_of(content: bytes) -> list[Passage]:
    """Just one, and undecided, if the text cannot be trusted to show them."""
    code = _PROSE.sub(_without_prose, content)
    if not code.isascii() or not (content.isascii() or _is_unicode(content)):
        return [Passage(words := words_in(content), words, None, set(), is_open=True)]
    statements = list(_statements(code))
    variables = {found[1] for _, text in statements if (found := _ASSIGNED.match(text))}
    functions = {found[1] for _, text in statements if (found := _FUNCTION.match(text))}
    passages, taken = [], _taken(code)
    for decorators, text in statements:
        own = words_in(text)
        binds = None if b"global" in own else _bound_by(text, functions)
        if binds is not None:
            binds |= {name for name in own & variables if re.search(_WRITE % name, text)}
        # `MODELS.register(...)` enters a registry, wherever it stands.
        if b"register" in text and re.search(rb"\.\s*register", text):
            binds = None
        named = {found[1] for item in decorators if (found := _DECORATOR.match(item))}
        words = own.union(*map(words_in, decorators))
        foreign = words if taken is None else words & taken
        passages.append(Passage(words, foreign, binds, named, is_open=b"globals" in words))
    return passages


def _taken(code: bytes) -> set[bytes] | None:
    """The names that a file imports, or reads from what it imports. None if they may be any."""
    if (lists := import_lists(code)) is None:
        return None
    listed = b" ".join(lists)
    imported = words_in(listed)
    read = (rest for root, rest in set(_DOTTED.findall(code)) if root in imported)
    return words_in(b" ".join([_ALIAS.sub(b"", listed), *read]))


def _is_unicode(content: bytes) -> bool:
    """In other encodings, half of a character can look like a backslash."""
    return content.decode(errors="ignore").encode() == content


def _without_prose(found: re.Match[bytes]) -> bytes:
    start = found.start()
    if found[0].startswith(b"#") or not _INTERPOLATING.search(found.string, start - 2, start):
        return b""
    if found[0].count(b"{") != found[0].count(b"}"):
        return b"\xff"  # Quotes may nest in its braces. No ASCII, so the file is not trusted.
    return b" %b " % re.sub(rb"[^\w.\x80-\xff]", b" ", found[0])


def _statements(code: bytes) -> Iterator[tuple[list[bytes], bytes]]:
    """Each with its decorators."""
    decorators: list[bytes] = []
    parts: list[bytes] = []
    depth = 0
    for part in _LINE_START.split(code):
        parts.append(part)
        depth += sum(map(part.count, b"([{")) - sum(map(part.count, b")]}"))
        if depth > 0 or part.rstrip().endswith(b"\\"):
            continue
        text, parts = b"".join(parts), []
        if text.startswith(b"@"):
            decorators.append(text)
        else:
            yield decorators, text
            decorators = []
    if parts or decorators:
        yield [], b"".join([b"?", *decorators, *parts])


def _bound_by(text: bytes, functions: set[bytes]) -> set[bytes] | None:
    if found := _FUNCTION.match(text):
        return {found[1]}
    if _SCRIPT.match(text):
        return set()
    if b";" in text or b":=" in text:
        return None
    if _IMPORT.match(text):
        return set(_ALIAS.findall(text))
    if found := _ASSIGNED.match(text):
        return {found[1]}
    # A call of the file's own function may fill one of its globals.
    return set() if (found := _CALL.match(text)) and found[1] not in functions else None
