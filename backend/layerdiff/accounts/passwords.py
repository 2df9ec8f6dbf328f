"""Hashing and checking passwords, with Argon2id."""

import asyncio
import unicodedata
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from layerdiff.errors import BadArgument

MIN_PASSWORD_LENGTH = 12
MAX_PASSWORD_LENGTH = 256

_HASHER = PasswordHasher()
# A hash takes 64 MiB, and a flood of them must not take the threads that reach the store.
_THREADS = ThreadPoolExecutor(2, "passwords")


async def hash_password(password: str) -> str:
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        bounds = f"{MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH}"
        raise BadArgument(f"a password has {bounds} characters")
    return await asyncio.wrap_future(_THREADS.submit(_HASHER.hash, _encode(password)))


async def matches(stored: str | None, password: str) -> bool:
    if len(password) > MAX_PASSWORD_LENGTH:
        return False
    return await asyncio.wrap_future(_THREADS.submit(_verify, stored, _encode(password)))


def _verify(stored: str | None, password: bytes) -> bool:
    if stored is None:
        # The same work, so that the time taken does not tell who has an account.
        _HASHER.hash(password)
        return False
    try:
        return _HASHER.verify(stored, password)
    except VerifyMismatchError:
        return False


def _encode(password: str) -> bytes:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
