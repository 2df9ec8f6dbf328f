"""The command line's token for a forge. Each variable is good for one host, and no other."""

import os
from contextlib import suppress

from layerdiff.errors import Refusal
from layerdiff.forges.addresses import GITHUB_COM, TOKEN, BadAddress, ForgeKind, Remote, parse_host

_GITLAB_COM = "https://gitlab.com"


def token_for(remote: Remote) -> str | None:
    for variable in _variables(remote):
        if token := os.environ.get(variable, "").strip():
            if not TOKEN.fullmatch(token):
                raise Refusal(f"{variable} is not a token: it must be ASCII, with no spaces")
            return token
    return None


def advice(remote: Remote) -> str:
    """How to give a token for this host."""
    host = remote.origin.removeprefix("https://")
    if remote.kind is ForgeKind.GITLAB:
        return "set GITLAB_TOKEN" + ("" if _variables(remote) else f" and GITLAB_HOST={host}")
    if remote.origin == GITHUB_COM:
        return "set GH_TOKEN"
    return f"set GH_ENTERPRISE_TOKEN and GH_HOST={host}"


def _variables(remote: Remote) -> list[str]:
    if remote.kind is ForgeKind.GITLAB:
        home = _origin_in("GITLAB_HOST", _origin_in("CI_SERVER_URL", _GITLAB_COM))
        return ["GITLAB_TOKEN"] if remote.origin == home else []
    variables = []
    # Within GitHub Actions they are for the server that runs the job.
    server = _origin_in("GITHUB_SERVER_URL", GITHUB_COM)
    if remote.origin != GITHUB_COM and remote.origin == _origin_in("GH_HOST", server):
        variables += ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]
    if remote.origin == server:
        variables += ["GH_TOKEN", "GITHUB_TOKEN"]
    return variables


def _origin_in(variable: str, default: str | None) -> str | None:
    if not (host := os.environ.get(variable, "").strip()):
        return default
    with suppress(BadAddress):
        return parse_host(host)
    return None
