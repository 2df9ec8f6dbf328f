"""The token in a share link, and who it makes its bearer."""

from itsdangerous import BadSignature
from sqlalchemy.orm import Session

from layerdiff.portal.callers import Caller
from layerdiff.store.keys import Keys
from layerdiff.store.tables.shares import ShareRow

_PURPOSE = "share links"


def token_of(keys: Keys, share: ShareRow) -> str:
    """Signed, so that a copy of the database opens no link."""
    return keys.signer(_PURPOSE).sign(share.id).decode()


def identify_guest(session: Session, keys: Keys, token: str) -> Caller:
    try:
        share = session.get(ShareRow, keys.signer(_PURPOSE).unsign(token).decode())
    except BadSignature:
        share = None
    if share is None:
        return Caller(refusal="this link is not valid; check that all of it was copied")
    if share.revoked_at:
        return Caller(refusal="this link was revoked")
    if not share.is_active:
        return Caller(refusal=f"this link expired on {share.expires_at:%Y-%m-%d}")
    return Caller(name="Guest", share=share)
