"""Making, listing and revoking a project's links."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from layerdiff.errors import BadArgument
from layerdiff.portal.callers import Caller
from layerdiff.portal.portal import Portal
from layerdiff.portal.refusals import NotFound
from layerdiff.portal.registry import find_project
from layerdiff.shares.freezing import Frozen, freeze_graph, freeze_review
from layerdiff.store.columns import now
from layerdiff.store.tables.shares import SharePartRow, ShareRow

MAX_DAYS = 365
MAX_TITLE_LENGTH = 300
MAX_VIEW_LENGTH = 65_536


@dataclass(frozen=True)
class Terms:
    author: Caller
    days: int
    title: str | None
    view: str

    def __post_init__(self) -> None:
        if not 1 <= self.days <= MAX_DAYS:
            raise BadArgument(f"days must be between 1 and {MAX_DAYS}")
        if len(self.title or "") > MAX_TITLE_LENGTH:
            raise BadArgument(f"the title passes the limit of {MAX_TITLE_LENGTH} characters")
        if len(self.view) > MAX_VIEW_LENGTH:
            raise BadArgument(f"the view passes the limit of {MAX_VIEW_LENGTH:,} characters")


async def share_review(
    portal: Portal,
    name: str,
    revisions: tuple[str, str],
    target: str | None,
    call: str | None,
    terms: Terms,
) -> ShareRow:
    if call is not None and target is None:
        raise BadArgument("a call needs the model that it builds")
    project = await portal.project(name)
    base, head = [await portal.readings.read(project, each) for each in revisions]
    frozen = await portal.pool.run(freeze_review, project.root, base, head, target, call)
    title = f"Changes in {name}"
    share = ShareRow(base=base.exact, head=head.exact, model=target, call=call, title=title)
    return await portal.store.run(_save, name, share, frozen, terms)


async def share_graph(
    portal: Portal, name: str, revision: str, target: str, inputs: str | None, terms: Terms
) -> ShareRow:
    project = await portal.project(name)
    head = await portal.readings.read(project, revision)
    service = None if inputs is None else portal.capture_service()
    frozen = await portal.pool.run(freeze_graph, project.root, head, target, inputs, service)
    share = ShareRow(head=head.exact, model=target, inputs=inputs, title=target.partition(":")[2])
    return await portal.store.run(_save, name, share, frozen, terms)


def _save(session: Session, name: str, share: ShareRow, frozen: Frozen, terms: Terms) -> ShareRow:
    share.project = find_project(session, name)
    share.title = (terms.title or "").strip() or share.title
    share.author, share.author_id = terms.author.name, terms.author.user_id
    share.view, share.files = terms.view, frozen.files
    share.expires_at = now() + timedelta(days=terms.days)
    session.add(share)
    session.flush()
    session.add_all(
        SharePartRow(share_id=share.id, question=question, answer=answer)
        for question, answer in frozen.answers.items()
    )
    return share


def links_of(session: Session, name: str) -> Sequence[ShareRow]:
    own = select(ShareRow).filter_by(project=find_project(session, name))
    return session.scalars(own.order_by(ShareRow.created_at.desc(), ShareRow.id)).all()


def revoke(session: Session, name: str, identity: str) -> ShareRow:
    own = select(ShareRow).filter_by(project=find_project(session, name), id=identity)
    share = session.scalar(own)
    if share is None:
        raise NotFound(f"{name} has no share link {identity!r}")
    share.revoked_at = share.revoked_at or now()
    discard_ended(session)
    return share


def discard_ended(session: Session) -> None:
    """Their rows stay, to tell a late guest what happened, but not their graphs and sources."""
    ended = or_(ShareRow.revoked_at.is_not(None), ShareRow.expires_at <= now())
    session.execute(
        delete(SharePartRow).where(SharePartRow.share_id.in_(select(ShareRow.id).where(ended)))
    )
