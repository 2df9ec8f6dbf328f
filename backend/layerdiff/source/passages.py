"""A file's top-level statements as its text shows them, which is much cheaper than parsing it.

Whatever is not plainly a function, an assignment, an import or a call is left undecided.
"""

import re
from collections.abc import Iterator

import msgspec

from layerdiff.source.scanning import dotted_words_in, import_lists, words_in
from layerdiff.source.syntax import MUTATORS

_STRING = rb"""
      \"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\" | '''(?:[^'\\]++|\\.|'(?!''))*+'''
    | "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]++|\\.)*+'?
"""
"""One that is never closed counts too, or each quote in it would start another search."""
_PROSE = re.compile(
    rb"(?=[\#'\"]) (?: \#[^\n]*+ | (?:(?<=[fFtT])|(?<=[fFtT][rR])) (%b) | %b )"
    % (_STRING, _STRING),
    re.VERBOSE | re.DOTALL,
)
"""Comments and strings. The group is a string that may hold code."""
_LINE_START = re.compile(rb"\n(?=[^\s)\]}])")
_DECORATOR = re.compile(rb"@\s*([\w.]*)")
_FUNCTION = re.compile(rb"def (\w+)\(")
_ASSIGNED = re.compile(rb"(\w+) *(?::[^=\n]*)?(?<![=!<>])=(?!=)(?![^(\[{\n]*=)")
_CALL = re.compile(rb"(\w+)\(")
_IMPORT = re.compile(rb"(?:from|import)\s")
_SCRIPT = re.compile(rb"if __name__ *== *:")
_ALIAS = re.compile(rb"\bas[\s\\]+(\w+)")
_READ = re.compile(rb"(?:= ?|\belse )\w+\[\w+\](?=,\n|\)| if )")
"""An item that is only read, as in `config=CONFIGS[name],`. No target can stand there."""
_WRITE = rb"\b%b\s*(?:\[|\.\s*+(?!\w+\s*\()|\.\s*(?:" + "|".join(MUTATORS).encode() + rb")\b)"


class Passage(msgspec.Struct, eq=False):
    words: set[bytes]
    """Outside comments and plain strings."""
    taken: set[bytes]
    """Those of them that may be names of other files."""
    binds: set[bytes] | None
    """The globals that it binds or may write to. None if undecided, as for a class."""
    registrars: set[bytes]
    """The decorators by which it may enter a registry of another file."""
    is_open: bool
    """Whether it may use names that are not among its words."""


def passages_of(content: bytes) -> list[Passage]:
    """Just one, and undecided, if the text cannot be trusted to show them."""
    code = _code(content)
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
            binds |= {name for name in own & variables if _may_write(name, text)}
        # `MODELS.register(...)` enters a registry, wherever it stands.
        if b"register" in text and re.search(rb"\.\s*register", text):
            binds = None
        named = {found[1] for item in decorators if (found := _DECORATOR.match(item))}
        if not functions.isdisjoint(named):
            binds = None  # The file's own decorator may enter it in one of the file's globals.
        registrars = {name for name in named if b"register" in name}
        words = own.union(*map(words_in, decorators))
        foreign = words if taken is None else words & taken
        passages.append(Passage(words, foreign, binds, registrars, is_open=b"globals" in words))
    return passages


def _may_write(name: bytes, text: bytes) -> bool:
    return bool(re.search(_WRITE % name, _READ.sub(b" ", text)))


def _taken(code: bytes) -> set[bytes] | None:
    """The names that a file imports, or reads from what it imports. None if they may be any."""
    if (lists := import_lists(code)) is None:
        return None
    listed = b" ".join(lists)
    imported = words_in(listed)
    dotted = dotted_words_in(code.replace(b").", b") result."))
    chains = [chain.partition(b".") for chain in dotted if b"." in chain]
    # A chain that starts with a dot goes on from the line above.
    read = [rest for root, _, rest in chains if root in imported or not root]
    if any(root in imported and not rest for root, _, rest in chains):
        return None  # One ends with a dot, and where it goes on is not known.
    return words_in(b" ".join([_ALIAS.sub(b"", listed), *read]))


def _is_unicode(content: bytes) -> bool:
    """In other encodings, half of a character can look like a backslash."""
    return content.decode(errors="ignore").encode() == content


def _code(content: bytes) -> bytes:
    parts = _PROSE.split(b"\n".join(content.splitlines()))
    parts[1::2] = [_interpolated(string) if string else b"" for string in parts[1::2]]
    return b"".join(parts)


def _interpolated(string: bytes) -> bytes:
    if string.count(b"{") != string.count(b"}"):
        return b"\xff"  # Quotes may nest in its braces. No ASCII, so the file is not trusted.
    return re.sub(rb"[^\w.\x80-\xff]", b" ", string)


def _statements(code: bytes) -> Iterator[tuple[list[bytes], bytes]]:
    """Each with its decorators."""
    decorators: list[bytes] = []
    parts: list[bytes] = []
    depth = 0
    for part in _LINE_START.split(code):
        parts.append(part)
        depth += len(part.translate(None, b")]}")) - len(part.translate(None, b"([{"))
        if depth > 0 or part.rstrip().endswith(b"\\"):
            continue
        text, parts = b"\n".join(parts), []
        if text.startswith(b"@"):
            decorators.append(text)
        else:
            yield decorators, text
            decorators = []
    if parts or decorators:
        yield [], b"\n".join([b"?", *decorators, *parts])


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
