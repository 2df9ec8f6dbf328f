"""The way back into a portal, for whoever can reach its store."""

from contextlib import closing

from layerdiff.cli.portal_options import DEFAULT_PORT, Data, Database, PublicUrl


def reset_password(
    email: str, /, *, data: Data = None, database_url: Database = None, public_url: PublicUrl = None
) -> None:
    """Print a link that sets a password, for an admin who is locked out.

    Parameters
    ----------
    email
        The account's address.
    """
    from layerdiff.accounts.people import ADMINS, offer_reset
    from layerdiff.portal.refusals import NotFound
    from layerdiff.portal.settings import read_settings
    from layerdiff.store.database import Store

    settings = read_settings(data=data, database_url=database_url, public_url=public_url)
    settings.require_store()
    with closing(Store(settings.store_address)) as store, store.begin() as session:
        try:
            path = offer_reset(session, email, None)
        except NotFound as refusal:
            admins = ", ".join(sorted(each.email for each in session.scalars(ADMINS)))
            advice = f"the admins are {admins}" if admins else "`serve --team` makes the first"
            raise NotFound(f"{refusal}; {advice}") from None
    print((settings.public_url or f"http://127.0.0.1:{DEFAULT_PORT}") + path)
