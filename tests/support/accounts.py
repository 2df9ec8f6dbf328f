"""The requests that the tests of accounts share."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

from sqlalchemy import update

from layerdiff.errors import Refusal
from layerdiff.store.columns import now

PASSWORD = "correct horse battery"

SIGN_IN = """mutation ($email: String!, $password: String!) {
  signIn(email: $email, password: $password) { email } }"""
JOIN = f"""mutation ($secret: String!) {{
  join(secret: $secret, name: "New", password: "{PASSWORD}") {{ email isAdmin invitedBy }} }}"""
INVITE = """mutation ($email: String!, $isAdmin: Boolean! = false) {
  invite(email: $email, isAdmin: $isAdmin) { url invitation { id } } }"""
INVITE_TO_NETS = """mutation ($email: String!, $role: Role! = EDITOR) {
  inviteToProject(project: "nets", email: $email, role: $role) { url invitation { id } } }"""
CREATE_TOKEN = """mutation ($days: Int, $isReadOnly: Boolean! = false, $name: String! = "CI") {
  createApiToken(name: $name, days: $days, isReadOnly: $isReadOnly) { secret token { id } } }"""
PROJECTS = "{ projects { name role } }"


def secret_of(link: str | dict) -> str:
    return (link if isinstance(link, str) else link["url"]).partition("#")[2]


def who(client) -> str | None:
    account = client.answer("{ session { account { email } } }")["account"]
    return account and account["email"]


def holding(team, secret: str):
    client = team.stranger()
    client.headers["authorization"] = f"Bearer {secret}"
    return client


def expire(portal, table, ago: timedelta = timedelta(seconds=1)) -> None:
    with portal.store.begin() as session:
        expiring = update(table).where(table.expires_at.is_not(None))
        session.execute(expiring.values(expires_at=now() - ago))


def race(*runners) -> list[str]:
    """Starts them together. Gives `won` or a refusal's code for each, sorted."""
    start = Barrier(len(runners))

    def outcome(run) -> str:
        start.wait()
        try:
            run()
        except Refusal as refusal:
            return refusal.code
        return "won"

    with ThreadPoolExecutor(len(runners)) as threads:
        return sorted(threads.map(outcome, runners))
