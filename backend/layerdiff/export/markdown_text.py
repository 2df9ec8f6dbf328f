"""Puts the repository's text into Markdown so that it stays text.

A backslash does not stop GitHub from linking `@name` or `#1`. Only code does.
"""

import re
from collections.abc import Iterable

from layerdiff.export.phrases import clip, inert

LONGEST_CODE = 200
LONGEST_PROSE = 600

_PLAIN_WORD = re.compile(r"[A-Za-z]+(?:['-][A-Za-z]+)*|[0-9]+(?:[,.][0-9]+)*|→|")
# A quotation in backticks or a word, with the punctuation of a sentence apart from it.
_WORD = re.compile(r"(?:`([^`]+)`|(\S+?))([,.;:]?)(?= |$)")


def code(text: str) -> str:
    content = clip(inert(text), LONGEST_CODE) or " "
    ticks = _longer_than_any(content, 1)
    # Markdown drops one space from each end, which keeps a backtick there apart from the ticks.
    pad = " " if content.strip(" ") and (content[0] in "` " or content[-1] in "` ") else ""
    return f"{ticks}{pad}{content}{pad}{ticks}"


def prose(text: str) -> str:
    """A sentence that may quote the repository. Whatever is not a plain word becomes code."""

    def word(match: re.Match[str]) -> str:
        quoted, bare, punctuation = match.groups()
        is_plain = quoted is None and _PLAIN_WORD.fullmatch(bare)
        # At the start of a line, `1.` would begin a list.
        if match.start() == 0 and match[0][0].isdigit() and punctuation == ".":
            is_plain = False
        return (bare if is_plain else code(quoted or bare)) + str(punctuation)

    return _WORD.sub(word, clip(" ".join(inert(text).split()), LONGEST_PROSE))


def fenced(language: str, lines: Iterable[str], indent: str = "") -> str:
    rows = list(map(inert, lines))
    fence = _longer_than_any("\n".join(rows), 3)
    return "\n".join(indent + row for row in (fence + language, *rows, fence))


def _longer_than_any(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
