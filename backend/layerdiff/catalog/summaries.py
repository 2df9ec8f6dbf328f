"""How arguments are put on a card, the same for a source graph and for a capture."""

import re

LENGTH = 60
QUOTED = "'[^']*'|\"[^\"]*\""
_WORTH_STARTING = 24
"""The least room in which the start of an argument tells more than leaving it out."""
_PLAIN_NAMES = """
    in_features out_features in_channels out_channels num_features normalized_shape num_embeddings
    embedding_dim size shape dims dim0 dim1 pad other input index data value pattern target
    equation operands
"""
SELF_EXPLAINING = frozenset(_PLAIN_NAMES.split())
"""Their values say what they are, so a card needs no name beside them."""
_LONG_FRACTION = re.compile(rf"({QUOTED})|(\.0*[1-9]\d{{3}})\d{{4,}}")


def rounded(text: str) -> str:
    return _LONG_FRACTION.sub(lambda found: found[1] or f"{found[2]}…", text)


def listed(texts: dict[str, str]) -> list[str]:
    """As in a call, no value goes without its name after one that has it."""
    parts, is_named = [], False
    for name, text in texts.items():
        is_plain = name in SELF_EXPLAINING and not is_named and " if " not in text
        if name.startswith("with "):
            parts.append(name)
        elif name.startswith("**"):
            parts.append(f"**{text}")
        elif name == "index" and (":" in text or "..." in text):
            parts.append(f"[{text[1:-1] if text[0] + text[-1] == '()' else text}]")
        elif is_plain or name.isdigit() or name in (text, "data", "index"):
            parts.append(text)
        else:
            parts.append(f"{name}={text}")
            is_named = True
    return parts


def cut(parts: list[str]) -> str:
    """Between two arguments, unless that leaves much of the room unused."""
    text = ", ".join(parts)
    if len(text) <= LENGTH:
        return text
    kept = ""
    for part in parts:
        if len(longer := f"{kept}{part}, ") >= LENGTH:
            break
        kept = longer
    return f"{kept if LENGTH - len(kept) < _WORTH_STARTING else text[: LENGTH - 1]}…"
