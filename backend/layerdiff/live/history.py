"""The commits that changed a followed model: reading older ones in, and listing them."""

import time
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from layerdiff.live.subjects import Subject
from layerdiff.live.walking import Walker, record
from layerdiff.portal.portal import Portal
from layerdiff.store.tables.live import LiveEntryRow, LiveGraphRow


def unread_commits(live: LiveGraphRow) -> int:
    """The commits of a deleted branch may be gone, so they wait for its return."""
    return max(0, live.unread_from - live.unread_to) if live.has_branch else 0


def read_older(portal: Portal, root: Path, live: LiveGraphRow, seconds: float) -> None:
    """Newest first, for about that long. Each step is saved, so that none is done twice."""
    deadline = time.monotonic() + seconds
    walker = Walker(portal.pool, Subject(root, live.model, live.first_call), live.tip)
    unread_from = live.unread_from
    for finding, depth, reached in walker.walk(range(unread_from, live.unread_to, -1)):
        own = update(LiveGraphRow).filter_by(id=live.id, tip=live.tip, unread_from=unread_from)
        unread_from = reached - 1
        with portal.store.begin() as session:
            if not session.scalar(own.values(unread_from=unread_from).returning(LiveGraphRow.id)):
                return
            if finding.kind:
                record(session, live.id, finding, depth)
        if time.monotonic() > deadline:
            return


def entries_of(session: Session, live_id: str) -> Sequence[LiveEntryRow]:
    """Newest first."""
    order = LiveEntryRow.depth.desc(), LiveEntryRow.is_jump.desc()
    own = select(LiveEntryRow).filter_by(live_graph_id=live_id)
    return session.scalars(own.order_by(*order)).all()


def entry_of_revision(session: Session, live_id: str, revision: int) -> LiveEntryRow | None:
    own = select(LiveEntryRow).filter_by(live_graph_id=live_id, revision=revision)
    return session.scalar(own)
