"""The hosts that the server may contact. Only `remote_of` makes a `Remote` from a project."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from layerdiff.errors import BadArgument, Refusal
from layerdiff.forges.addresses import TOKEN, ForgeKind, Remote, parse_host
from layerdiff.portal.refusals import NotFound
from layerdiff.store.keys import Keys
from layerdiff.store.tables.projects import ForgeHostRow, ProjectRow


class HostNotAllowed(Refusal):
    code = "HOST_NOT_ALLOWED"


def allowed(session: Session) -> Sequence[ForgeHostRow]:
    return session.scalars(select(ForgeHostRow).order_by(ForgeHostRow.origin)).all()


def allow(session: Session, address: str, kind: ForgeKind) -> ForgeHostRow:
    return session.merge(ForgeHostRow(origin=parse_host(address), kind=kind))


def forbid(session: Session, address: str) -> str:
    origin = parse_host(address)
    host = session.get(ForgeHostRow, origin)
    if host is None:
        raise NotFound(f"{origin} is not among the allowed hosts")
    session.delete(host)
    return origin


def seal_token(keys: Keys, token: str | None) -> str | None:
    """A pasted token often ends in a newline, and an empty field means none."""
    if not (token := (token or "").strip()):
        return None
    # It goes into a header, and a library's complaint about that would quote it.
    if not TOKEN.fullmatch(token):
        raise BadArgument("a token has up to 4,096 ASCII characters, and no spaces")
    return keys.seal(token)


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
