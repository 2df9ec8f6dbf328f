"""API tokens, for scripts."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from layerdiff.accounts.credentials import caller_with, find_credential, issue, revoke
from layerdiff.accounts.spelling import check_name
from layerdiff.errors import BadArgument
from layerdiff.portal.callers import Caller
from layerdiff.portal.refusals import Conflict, NotFound
from layerdiff.store.columns import now
from layerdiff.store.database import Store, StoreUnavailable
from layerdiff.store.tables.accounts import CredentialKind, CredentialRow, UserRow

MAX_TOKENS = 100
MAX_DAYS = 3650
_USE_PRECISION = timedelta(minutes=10)

_RECORDER = ThreadPoolExecutor(1, "token-use")
_recording: set[str] = set()


def create_token(
    session: Session, user_id: str, name: str, days: int | None, is_read_only: bool
) -> tuple[CredentialRow, str]:
    if days is not None and not 1 <= days <= MAX_DAYS:
        raise BadArgument(f"a token lasts 1 to {MAX_DAYS:,} days, or has no expiry")
    if len(list_tokens(session, user_id)) >= MAX_TOKENS:
        raise Conflict(f"an account has at most {MAX_TOKENS} tokens; revoke one first")
    secret = issue(
        session,
        session.get_one(UserRow, user_id),
        CredentialKind.TOKEN,
        name=check_name(name),
        is_read_only=is_read_only,
        expires_at=None if days is None else now() + timedelta(days=days),
    )
    token = find_credential(session, secret)
    assert token is not None
    return token, secret


def list_tokens(session: Session, user_id: str | None) -> list[CredentialRow]:
    theirs = select(CredentialRow).filter_by(user_id=user_id, kind=CredentialKind.TOKEN)
    return list(session.scalars(theirs.order_by(CredentialRow.created_at, CredentialRow.id)))


def revoke_token(session: Session, user_id: str | None, token_id: str) -> None:
    if not revoke(session, user_id=user_id, kind=CredentialKind.TOKEN, id=token_id):
        raise NotFound("you have no such token; it may have been revoked")


async def identify_script(store: Store, secret: str) -> Caller:
    """The use is noted in the background: a read must not wait for the right to write."""

    def read(session: Session) -> tuple[CredentialRow | None, Caller]:
        token = find_credential(session, secret)
        return token, caller_with(session, CredentialKind.TOKEN, token)

    token, caller = await store.run(read)
    if token and caller.is_member and token.id not in _recording:
        if token.used_at is None or token.used_at < now() - _USE_PRECISION:
            _recording.add(token.id)
            _RECORDER.submit(_record_use, store, token.id)
    return caller


def _record_use(store: Store, token_id: str) -> None:
    try:
        # The next use tries again.
        with suppress(StoreUnavailable), store.begin() as session:
            session.execute(update(CredentialRow).filter_by(id=token_id).values(used_at=now()))
    finally:
        _recording.discard(token_id)
