"""Reads the `Authorization` header."""

import hmac

from litestar.datastructures import Headers


def scheme_and_secret(headers: Headers) -> tuple[str, str]:
    """The scheme is in lower case. Both are empty if there is no such header."""
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    return scheme.lower(), secret.strip()


def holds_token(headers: Headers, token: str) -> bool:
    scheme, secret = scheme_and_secret(headers)
    return hmac.compare_digest(secret.encode(), token.encode()) and scheme == "bearer"
