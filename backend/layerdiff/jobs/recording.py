"""The job that has the capture service run a model, and the only way to ask for one."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from layerdiff.captures.catalogue import save_capture
from layerdiff.captures.entries import prepare_entry
from layerdiff.errors import BadArgument, Refusal
from layerdiff.jobs.attempt import Attempt, Superseded
from layerdiff.jobs.queue import IS_UNFINISHED, submit
from layerdiff.portal.callers import Caller
from layerdiff.portal.portal import Portal
from layerdiff.portal.registry import find_project
from layerdiff.service.refusals import ServiceBusy
from layerdiff.snapshots.repository import Repository
from layerdiff.store.tables.jobs import JobKind, JobRow
from layerdiff.store.tables.projects import ProjectRow

if TYPE_CHECKING:
    from layerdiff.capture.launch import Order

MAX_UNFINISHED = 20
"""Of one project."""


class CapturesOff(Refusal):
    code = "CAPTURES_OFF"


class Wish(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    """The job's argument, as JSON."""

    model: str
    inputs: str
    device: str
    train: bool
    commit: str
    author: str
    author_id: str | None

    @property
    def order(self) -> "Order":
        from layerdiff.capture.launch import Order  # It loads the engine.

        return Order(self.model, self.inputs, self.device, self.train)


def require_captures(project: ProjectRow) -> None:
    if not project.runs_captures:
        raise CapturesOff(
            f"the code of {project.name} may not be run here; an admin of the portal can allow "
            "that in the project's settings, or `layerdiff capture --push` runs it on your machine"
        )


def ask_for_capture(session: Session, name: str, wish: Wish) -> JobRow:
    from layerdiff.service.orders import check_order

    project = find_project(session, name)
    require_captures(project)
    try:
        argument = msgspec.json.encode(wish).decode()
    except UnicodeEncodeError:
        raise BadArgument("a target or its inputs are not valid Unicode") from None
    check_order(wish.order)
    job = submit(session, project, JobKind.CAPTURE, argument)
    own = select(func.count(JobRow.id)).filter_by(project_id=project.id, kind=JobKind.CAPTURE)
    if session.scalars(own.where(IS_UNFINISHED)).one() > MAX_UNFINISHED:
        raise ServiceBusy(f"{name} has {MAX_UNFINISHED} captures under way; try again later")
    return job


def record_capture(attempt: Attempt) -> None:
    portal, project = attempt.portal, attempt.project
    wish = msgspec.json.decode(attempt.job.argument, type=Wish)
    require_captures(project)
    attempt.report("Reading the commit")
    root = portal.mirrors.root(project)
    portal.mirrors.fetch_commit(project, wish.commit)
    request = portal.pool.call(_pack, root, wish, _private_places(portal))
    attempt.report("Running the model")
    file = portal.capture_service().capture(request)
    attempt.report("Storing the capture")
    entry = portal.pool.call(prepare_entry, file)
    author = Caller(name=wish.author, user_id=wish.author_id)
    with portal.store.begin() as session:
        saved = save_capture(session, portal.settings, project.name, entry, author, wish.commit)
        # The name may be another project's by now, and then this stores nothing.
        if not session.scalar(attempt.update(result=saved.row.id)):
            raise Superseded


def _pack(root: Path, wish: Wish, hidden: list[str]) -> bytes:
    from layerdiff.service.orders import CaptureRequest

    sources = Repository(root).commit_files(wish.commit)
    return msgspec.json.encode(CaptureRequest(wish.order, sources, hidden))


def _private_places(portal: Portal) -> list[str]:
    """Whatever is in the data folder may be a link to somewhere else."""
    data, url = portal.settings.data, portal.store.url
    places = [data, portal.settings.key_file, data / "mirrors"]
    if url.get_backend_name() == "sqlite" and url.database:
        # Its whole folder, as its journals come and go.
        places.append(Path(url.database).resolve().parent)
    return [os.path.realpath(each) for each in places]
