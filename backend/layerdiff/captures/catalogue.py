"""Saving, finding, listing and deleting a project's captures."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, Text, cast, delete, func, or_, select, tuple_, update
from sqlalchemy.orm import Session, undefer

from layerdiff.captures.entries import Entry
from layerdiff.errors import BadArgument, Refusal
from layerdiff.portal.callers import Caller
from layerdiff.portal.refusals import Forbidden, NotFound, UnknownProject
from layerdiff.portal.registry import find_project
from layerdiff.portal.settings import Settings
from layerdiff.snapshots.limits import MEGABYTE
from layerdiff.store.tables.accounts import Role, UserRow
from layerdiff.store.tables.captures import CaptureFileRow, CaptureRow
from layerdiff.store.tables.projects import ProjectRow

SHORTEST_ID = 4
"""Fewer characters would start some id or commit by chance."""


class ProjectFull(Refusal):
    code = "PROJECT_FULL"


class Saved(NamedTuple):
    row: CaptureRow
    is_new: bool
    """False if the project had it already."""


def save_capture(
    session: Session,
    settings: Settings,
    project: str,
    entry: Entry,
    author: Caller,
    commit: str | None = None,
) -> Saved:
    """`commit` is for the capture service alone, which knows what it ran."""
    # This write changes nothing. It has the uploads to a project take turns, on both databases.
    turn = update(ProjectRow).filter_by(name=project).values(fetched_at=ProjectRow.fetched_at)
    project_id = session.scalar(turn.returning(ProjectRow.id))
    if project_id is None:
        raise UnknownProject.named(project)
    same = select(CaptureRow).filter_by(project_id=project_id, digest=entry.columns["digest"])
    if known := session.scalar(same.with_for_update()):
        known.commit = known.commit or commit
        return Saved(known, False)
    used = session.scalar(select(func.sum(CaptureRow.size)).filter_by(project_id=project_id)) or 0
    if used + len(entry.content) > settings.project_captures_mb * MEGABYTE:
        raise ProjectFull(
            f"the captures of {project} would pass their limit of "
            f"{settings.project_captures_mb:,} MB; delete some first"
        )
    # The account may have been removed while a job ran.
    account = select(UserRow.id).filter_by(id=author.user_id).with_for_update(read=True)
    row = CaptureRow(
        **entry.columns,
        project_id=project_id,
        commit=commit,
        author=author.name,
        author_id=session.scalar(account),
    )
    session.add(row)
    session.flush()
    session.add(CaptureFileRow(capture_id=row.id, content=entry.content))
    return Saved(row, True)


def find_capture(session: Session, project: str, identity: str) -> CaptureRow:
    """With its `sources`."""
    own = _of(session, project).filter_by(id=identity)
    row = session.scalar(own.options(undefer(CaptureRow.sources)))
    if row is None:
        raise NotFound(f"{project} has no capture {identity!r}; it may have been deleted")
    return row


def _shows(search: str) -> ColumnElement[bool]:
    """Whether a capture's row in a list has this text."""
    texts = CaptureRow.target, CaptureRow.model, CaptureRow.inputs, CaptureRow.author
    found = [text.icontains(search, autoescape=True) for text in texts]
    # In the JSON of the list, a quote starts each name.
    found.append(cast(CaptureRow.devices, Text).icontains(f'"{search}', autoescape=True))
    if len(search) >= SHORTEST_ID:
        identities = CaptureRow.id, CaptureRow.commit
        found += [identity.istartswith(search, autoescape=True) for identity in identities]
    if search.lower() in ("train", "eval"):
        found.append(CaptureRow.training == (search.lower() == "train"))
    return or_(*found)


def list_captures(
    session: Session,
    /,
    project: str,
    *,
    model: str | None = None,
    search: str = "",
    since: datetime | None = None,
    first: int | None = None,
    after: str | None = None,
    with_sources: bool = False,
    **columns: object,
) -> Sequence[CaptureRow]:
    """Newest first. `model` is a class or a whole target. A column that is None is not compared."""
    own = _of(session, project)
    wanted = own.filter_by(**{name: value for name, value in columns.items() if value is not None})
    if model is not None:
        wanted = wanted.where(or_(CaptureRow.model == model, CaptureRow.target == model))
    if search:
        wanted = wanted.where(_shows(search))
    if since is not None:
        wanted = wanted.where(CaptureRow.created_at >= since)
    if after is not None:
        last = session.scalar(own.filter_by(id=after))
        if last is None:
            raise BadArgument(f"after names nothing in this list: {after!r}")
        wanted = wanted.where(
            tuple_(CaptureRow.created_at, CaptureRow.id) < (last.created_at, last.id)
        )
    if with_sources:
        wanted = wanted.options(undefer(CaptureRow.sources))
    newest = wanted.order_by(CaptureRow.created_at.desc(), CaptureRow.id.desc())
    return session.scalars(newest.limit(first)).all()


def capture_file(session: Session, row: CaptureRow) -> bytes:
    """It was checked when it was stored."""
    content = session.scalar(select(CaptureFileRow.content).filter_by(capture_id=row.id))
    if content is None:
        raise NotFound("this capture has just been deleted")
    return content


def may_delete(caller: Caller, project: str, row: CaptureRow) -> bool:
    role = caller.role_in(project)
    is_own = caller.user_id is not None and caller.user_id == row.author_id
    return role is Role.ADMIN or (role is Role.EDITOR and is_own)


def delete_capture(session: Session, project: str, identity: str, caller: Caller) -> None:
    row = find_capture(session, project, identity)
    if not may_delete(caller, project, row):
        raise Forbidden(f"only whoever stored a capture, or an admin of {project}, may delete it")
    session.execute(delete(CaptureRow).filter_by(id=row.id))


def _of(session: Session, project: str) -> Select[CaptureRow]:
    return select(CaptureRow).filter_by(project_id=find_project(session, project).id)
