"""The browser's trip to the provider of single sign-on, and back."""

import logging
import re
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import quote, urlencode

import msgspec
from litestar import Request, get
from litestar.datastructures import CacheControlHeader, Cookie, State
from litestar.response import Redirect
from sqlalchemy.orm import Session

from layerdiff.accounts.entry import Entry, enter
from layerdiff.accounts.identities import account_for
from layerdiff.accounts.provider import Challenge, Provider
from layerdiff.api.attempts import count_attempt
from layerdiff.api.context import Connection, identify_caller, portal_of, public_origin
from layerdiff.api.cookies import cookie, session_cookie
from layerdiff.errors import Refusal
from layerdiff.store.columns import now
from layerdiff.store.keys import WrongKey

CALLBACK = "/auth/oidc/callback"

_LIFETIME = timedelta(minutes=15)
# A browser reads `//host` and `/\host` as another site.
_LOCAL_PATH = re.compile(r"/(?!/)[^\\\x00-\x1f\x7f\ud800-\udfff]*")
# A browser drops a cookie of more than 4,096 bytes.
_MAX_RETURN_LENGTH = 2000

_log = logging.getLogger(__name__)


class LostAttempt(Refusal):
    code = "LOST_ATTEMPT"


class Declined(Refusal):
    code = "DECLINED"


class _Attempt(msgspec.Struct):
    """Kept by the browser, sealed, so that any process can finish it."""

    challenge: Challenge
    return_to: str
    invitation: str | None
    expires_at: datetime


async def begin(
    connection: Connection, return_to: str, invitation: str | None
) -> tuple[str, Cookie]:
    """Where to send the browser, and the cookie that it must bring back."""
    challenge = Challenge(public_origin(connection) + CALLBACK)
    address = await _provider(connection).authorization_url(challenge)
    attempt = _Attempt(challenge, _within_portal(return_to), invitation, now() + _LIFETIME)
    sealed = portal_of(connection).keys.seal(msgspec.json.encode(attempt).decode())
    return address, cookie(connection, _cookie_name(challenge.state), sealed, _LIFETIME, CALLBACK)


@get(CALLBACK, cache_control=CacheControlHeader(no_store=True))
async def callback(request: Request[Any, Any, State]) -> Redirect:
    return_to, cookies = "/", []
    try:
        count_attempt(request)
        attempt = _read_attempt(request)
        return_to = attempt.return_to
        name = _cookie_name(attempt.challenge.state)
        cookies.append(cookie(request, name, "", timedelta(), CALLBACK))
        entry, is_reclaimed = await _finish(request, attempt)
    except Refusal as refusal:
        _log.warning("Single sign-on failed: %s", refusal)
        # A code, which the page puts into words: text in an address could be anybody's.
        target = f"/sign-in?{urlencode({'failure': refusal.code, 'next': return_to})}"
    else:
        cookies.append(session_cookie(request, entry))
        target = "/account#reclaimed" if is_reclaimed else return_to
    return Redirect(target, status_code=303, cookies=cookies)


async def _finish(connection: Connection, attempt: _Attempt) -> tuple[Entry, bool]:
    portal = portal_of(connection)
    if not (code := connection.query_params.get("code")):
        cause = connection.query_params.get("error", "")[:100]
        raise Declined(f"the provider did not sign the person in: {cause!r}")
    identity = await _provider(connection).identify(attempt.challenge, code)
    caller = await identify_caller(connection)
    present = caller.user_id if caller.session_id else None

    def work(session: Session) -> tuple[Entry, bool]:
        user, is_reclaimed = account_for(
            session, portal.settings, identity, attempt.invitation, present
        )
        return enter(session, portal, user), is_reclaimed

    return await portal.store.run(work)


def _read_attempt(connection: Connection) -> _Attempt:
    lost = LostAttempt("the attempt began in another browser or at another address, or has expired")
    state = connection.query_params.get("state", "")
    try:
        text = portal_of(connection).keys.unseal(connection.cookies.get(_cookie_name(state), ""))
        attempt = msgspec.json.decode(text, type=_Attempt)
    except (WrongKey, ValueError):
        raise lost from None
    if attempt.challenge.state != state or attempt.expires_at <= now():
        raise lost
    return attempt


def _provider(connection: Connection) -> Provider:
    if provider := Provider.of(portal_of(connection).settings):
        return provider
    raise Refusal("this portal has no single sign-on")


def _cookie_name(state: str) -> str:
    """One for each attempt, as several tabs may be signing in."""
    return f"layerdiff_sign_on_{state[:16]}"


def _within_portal(address: str) -> str:
    if not _LOCAL_PATH.fullmatch(address):
        return "/"
    address = quote(address, safe="/?#&=%:@+,;!$'()*")
    page = address.partition("?")[0]
    return next((each for each in (address, page) if len(each) <= _MAX_RETURN_LENGTH), "/")
