"""The one form in which an e-mail address or a name is stored."""

import re
import unicodedata

from layerdiff.errors import BadArgument

MAX_NAME_LENGTH = 100
_MAX_EMAIL_LENGTH = 254
# ASCII alone: elsewhere two addresses can look the same, or become one in lower case.
_EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[A-Za-z\d-]+(\.[A-Za-z\d-]+)*", re.ASCII)


def read_email(text: str) -> str | None:
    text = text.strip()
    return text.lower() if len(text) <= _MAX_EMAIL_LENGTH and _EMAIL.fullmatch(text) else None


def check_email(text: str) -> str:
    if email := read_email(text):
        return email
    raise BadArgument("an e-mail address looks like name@example.com, in ASCII characters")


def read_name(text: str) -> str | None:
    name = " ".join(text.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        return None
    return None if any(unicodedata.category(each) in ("Cc", "Cs") for each in name) else name


def check_name(text: str) -> str:
    if name := read_name(text):
        return name
    raise BadArgument(f"a name has 1 to {MAX_NAME_LENGTH} characters, and no control characters")
