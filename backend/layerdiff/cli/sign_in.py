"""What `serve` says about signing in, as it starts."""

import asyncio
import logging
import threading

from layerdiff.accounts.entry import offer_set_up
from layerdiff.accounts.people import has_admin
from layerdiff.accounts.provider import Provider, ProviderFailed
from layerdiff.portal.portal import Portal

_log = logging.getLogger(__name__)


def prepare_sign_in(portal: Portal, address: str) -> None:
    settings = portal.settings
    if not settings.team:
        if settings.oidc_issuer:
            _log.warning("single sign-on is not used, as there is no sign-in without --team")
        with portal.store.begin() as session:
            if has_admin(session):
                _log.warning("this store has accounts, but without --team nobody has to sign in")
        return
    with portal.store.begin() as session:
        path = offer_set_up(session)
    if path:
        link = (settings.public_url or address) + path
        print(f"Create the first admin within a day at {link}", flush=True)
    if provider := Provider.of(settings):
        # A provider that is down must not keep the portal from starting.
        threading.Thread(target=_check, args=[provider], daemon=True).start()


def _check(provider: Provider) -> None:
    try:
        asyncio.run(provider.discover())
    except ProviderFailed as failure:
        _log.warning("%s; check LAYERDIFF_OIDC_ISSUER", failure)
