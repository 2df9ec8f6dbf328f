"""A forge's word that something happened. Its payload is never read: the forge is asked instead."""

import hmac
import secrets
from collections.abc import Mapping
from enum import Enum, auto

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from layerdiff.errors import BadArgument
from layerdiff.portal.refusals import NotFound, Unauthenticated
from layerdiff.store.columns import now
from layerdiff.store.keys import Keys
from layerdiff.store.tables.projects import ProjectRow
from layerdiff.store.tables.pulls import WebhookRow
from layerdiff.store.upserts import upsert


class Event(Enum):
    PUSH = auto()
    PULL_REQUEST = auto()


_EVENTS = {
    **dict.fromkeys(("push", "create", "delete", "Push Hook", "Tag Push Hook"), Event.PUSH),
    **dict.fromkeys(("pull_request", "Merge Request Hook"), Event.PULL_REQUEST),
}


def find_webhook(session: Session, project: ProjectRow) -> WebhookRow | None:
    return session.scalar(select(WebhookRow).filter_by(project_id=project.id))


def create_webhook(session: Session, keys: Keys, project: ProjectRow) -> tuple[WebhookRow, str]:
    """With its secret. An earlier one keeps its URL and loses its secret."""
    if project.folder is not None:
        raise BadArgument(f"{project.name} is a folder on the server, and has no forge")
    secret = secrets.token_urlsafe(32)
    values = {"sealed_secret": keys.seal(secret), "created_at": now(), "delivered_at": None}
    statement = upsert(session, WebhookRow).values(project_id=project.id, **values)
    merged = statement.on_conflict_do_update(index_elements=[WebhookRow.project_id], set_=values)
    return session.scalars(merged.returning(WebhookRow)).one(), secret


def remove_webhook(session: Session, project: ProjectRow) -> None:
    removal = delete(WebhookRow).filter_by(project_id=project.id).returning(WebhookRow.id)
    if session.scalar(removal) is None:
        raise NotFound(f"{project.name} has no webhook")


def accept(
    session: Session, keys: Keys, webhook_id: str, headers: Mapping[str, str], body: bytes
) -> tuple[ProjectRow, Event | None]:
    """The project that a genuine delivery is for, and its event if that is of any use."""
    webhook = session.get(WebhookRow, webhook_id)
    if webhook is None or not _is_genuine(keys.unseal(webhook.sealed_secret), headers, body):
        raise Unauthenticated("the secret or the signature is wrong, or there is no such webhook")
    webhook.delivered_at = now()
    name = headers.get("x-github-event") or headers.get("x-gitlab-event", "")
    return session.get_one(ProjectRow, webhook.project_id), _EVENTS.get(name)


def _is_genuine(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    if (given := headers.get("x-hub-signature-256")) is not None:
        expected = "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex()
    else:
        given, expected = headers.get("x-gitlab-token", ""), secret
    return hmac.compare_digest(given.encode(), expected.encode())
