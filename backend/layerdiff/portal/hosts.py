"""The hosts that the server may contact. Only `remote_of` makes a `Remote` from a project."""

from sqlalchemy.orm import Session

from layerdiff.errors import BadArgument, Refusal
from layerdiff.forges.addresses import ForgeKind, Remote
from layerdiff.store.keys import Keys
from layerdiff.store.tables.projects import ForgeHostRow, ProjectRow


class HostNotAllowed(Refusal):
    code = "HOST_NOT_ALLOWED"


def require_allowed(session: Session, origin: str) -> ForgeKind:
    host = session.get(ForgeHostRow, origin)
    if host is None:
        raise HostNotAllowed(f"{origin} is not among the hosts that an admin has allowed")
    return host.kind


def remote_of(session: Session, keys: Keys, project: ProjectRow) -> Remote:
    """Asked before each contact, so that a host that is taken off the list is left alone."""
    if project.origin is None or project.path is None:
        raise BadArgument(f"{project.name} is a folder on the server, and has no forge")
    kind = require_allowed(session, project.origin)
    token = keys.unseal(project.sealed_token) if project.sealed_token else None
    return Remote(project.origin, project.path, kind, token)
