"""Following and unfollowing models, and the team's arrangement of each."""

from collections.abc import Mapping, Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from layerdiff.errors import BadArgument, UnknownRevision
from layerdiff.live import computations
from layerdiff.live.drawings import drawn_columns, write_drawing
from layerdiff.live.subjects import Redrawn, Subject
from layerdiff.portal.portal import Portal
from layerdiff.portal.refusals import Conflict, NotFound
from layerdiff.portal.registry import find_project
from layerdiff.snapshots.history import Ref, RefKind
from layerdiff.snapshots.refusals import LimitExceeded
from layerdiff.snapshots.repository import Repository
from layerdiff.store.columns import now
from layerdiff.store.tables.live import LiveGraphRow
from layerdiff.store.tables.projects import ProjectRow
from layerdiff.store.upserts import upsert

MAX_LIVE_GRAPHS = 100
"""In one project."""
MAX_NAME_BYTES = 2000
"""Of a target and its branch together, which PostgreSQL must fit into an index."""
MAX_ARRANGEMENT_LENGTH = 65_536


def live_graphs_of(session: Session, project: ProjectRow) -> Sequence[LiveGraphRow]:
    """Oldest first."""
    own = select(LiveGraphRow).filter_by(project_id=project.id)
    return session.scalars(own.order_by(LiveGraphRow.created_at, LiveGraphRow.id)).all()


def find_live_graph(session: Session, project: ProjectRow, live_id: str) -> LiveGraphRow:
    live = session.scalar(select(LiveGraphRow).filter_by(project_id=project.id, id=live_id))
    if live is None:
        raise NotFound(f"{project.name} has no such live graph; it may have been unfollowed")
    return live


async def follow(
    portal: Portal, name: str, model: str, branch: str | None, author: str
) -> LiveGraphRow:
    """Draws the model at once, so that a live graph always has a drawing."""
    if len(f"{model}{branch or ''}".encode(errors="replace")) > MAX_NAME_BYTES:
        raise BadArgument(f"the target and branch pass the limit of {MAX_NAME_BYTES:,} bytes")
    project = await portal.project(name)
    ref = await project.ask(lambda repository: _branch(repository, branch))
    model = await portal.pool.run(computations.spell_target, model)
    if known := await portal.store.run(_followed, name, model, ref.name):
        return known
    redrawn = await portal.pool.run(computations.draw, Subject(project.root, model), ref.commit)
    depth = len(await project.ask(lambda repository: repository.first_parents(ref.commit))) - 1
    floor = max(0, depth - portal.settings.history_commits)
    columns = {"model": model, "branch": ref.name, "tip": ref.commit, "followed_by": author}
    history = {"unread_from": depth, "unread_to": floor, "is_history_cut": floor > 0}
    return await portal.store.run(_insert, name, redrawn, columns | history)


def _branch(repository: Repository, name: str | None) -> Ref:
    wanted = repository.default_branch() if name is None else name
    for ref in repository.refs():
        if ref.name == wanted and ref.kind in (RefKind.BRANCH, RefKind.REMOTE):
            return ref
    raise UnknownRevision("there is no branch yet" if name is None else f"{name!r} is not a branch")


def _followed(session: Session, name: str, model: str, branch: str) -> LiveGraphRow | None:
    """Refuses if it is not followed, and there is no room for it."""
    every = live_graphs_of(session, find_project(session, name))
    known = next((live for live in every if (live.model, live.branch) == (model, branch)), None)
    if known is None and len(every) >= MAX_LIVE_GRAPHS:
        raise LimitExceeded(f"a project has at most {MAX_LIVE_GRAPHS} live graphs; unfollow one")
    return known


def _insert(
    session: Session, name: str, redrawn: Redrawn, columns: Mapping[str, object]
) -> LiveGraphRow:
    assert redrawn.drawing
    project = find_project(session, name)
    adding = upsert(session, LiveGraphRow).on_conflict_do_nothing()
    adding = adding.values(project_id=project.id, **columns, **drawn_columns(redrawn))
    if live_id := session.scalar(adding.returning(LiveGraphRow.id)):
        write_drawing(session, live_id, redrawn.drawing)
    # Someone else may have followed it while it was being drawn.
    own = select(LiveGraphRow).filter_by(model=columns["model"], branch=columns["branch"])
    return session.scalars(own.filter_by(project_id=project.id)).one()


def arrange(
    session: Session, live: LiveGraphRow, version: int, author: str, view: Mapping[str, str]
) -> None:
    """Saves `open`, `unfold` and `move`, if the saved arrangement is still the expected one."""
    if sum(map(len, view.values())) > MAX_ARRANGEMENT_LENGTH:
        most = f"{MAX_ARRANGEMENT_LENGTH:,}"
        raise LimitExceeded(f"the arrangement passes the limit of {most} characters")
    own = update(LiveGraphRow).filter_by(id=live.id, arrangement_version=version)
    saving = own.values(**view, arranged_by=author, arranged_at=now())
    saving = saving.values(arrangement_version=LiveGraphRow.arrangement_version + 1)
    is_saved = session.scalar(saving.returning(LiveGraphRow.id))
    session.refresh(live)
    if not is_saved:
        who, version = live.arranged_by, live.arrangement_version
        if live.arranged_at is None:
            raise Conflict("no arrangement has been saved yet, so the version to expect is 0")
        raise Conflict(
            f"{who} saved the arrangement at {live.arranged_at:%Y-%m-%d %H:%M} UTC; "
            f"to replace theirs, expect version {version}"
        )
