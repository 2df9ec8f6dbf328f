"""The limits on attempts to sign in."""

from limits import RateLimitItemPerMinute

from layerdiff.api.admission import address_of, throttle_of
from layerdiff.api.context import Connection

PER_ADDRESS = RateLimitItemPerMinute(60)
PER_ACCOUNT = RateLimitItemPerMinute(10, 5)

_OF_ACCOUNT = "attempts on one account"


def count_attempt(connection: Connection, account: str | None = None) -> None:
    """Before the password is checked, and whether or not the account exists."""
    throttle = throttle_of(connection)
    throttle.count(PER_ADDRESS, "attempts to sign in", address_of(connection))
    if account is not None:
        throttle.count(PER_ACCOUNT, _OF_ACCOUNT, account)


def forget_attempts(connection: Connection, account: str) -> None:
    throttle_of(connection).forget(PER_ACCOUNT, _OF_ACCOUNT, account)
