"""The limits on attempts to sign in."""

from layerdiff.api.context import Connection, client_address, throttle_of
from layerdiff.api.throttle import Limit

PER_ADDRESS = Limit("attempts to sign in", 60)
PER_ACCOUNT = Limit("attempts on one account", 10, 5 * 60)


def count_attempt(connection: Connection, account: str | None = None) -> None:
    """Before the password is checked, and whether or not the account exists."""
    throttle = throttle_of(connection)
    throttle.count(PER_ADDRESS, client_address(connection))
    if account is not None:
        throttle.count(PER_ACCOUNT, account)


def forget_attempts(connection: Connection, account: str) -> None:
    throttle_of(connection).forget(PER_ACCOUNT, account)
