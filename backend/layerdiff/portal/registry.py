"""Adding and finding projects in the store."""

import itertools
import os
import re
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from layerdiff.errors import BadArgument
from layerdiff.forges.addresses import parse_repository_url, split_address
from layerdiff.portal.hosts import require_allowed
from layerdiff.portal.refusals import Conflict, UnknownProject
from layerdiff.snapshots.repository import Repository
from layerdiff.store.tables.projects import ProjectRow

_NAME = re.compile(r"\w[\w.+-]{0,99}")


def find_project(session: Session, name: str) -> ProjectRow:
    project = session.scalar(select(ProjectRow).filter_by(name=name))
    if project is None:
        raise UnknownProject.named(name)
    return project


def add_folder(session: Session, path: Path, name: str | None = None) -> ProjectRow:
    """The project of this repository, named after its folder if it is new: `nets`, `nets-2`."""
    repository = Repository(path)
    folder = str(repository.root)
    if known := session.scalar(select(ProjectRow).filter_by(folder=folder)):
        if name not in (None, known.name):
            raise Conflict(f"this repository is already the project {known.name}")
        return known
    return _insert(session, ProjectRow(folder=folder), name, folder_name(path, repository))


def add_remote(session: Session, url: str, name: str | None = None) -> ProjectRow:
    origin, path = parse_repository_url(url, require_allowed(session, split_address(url)[0]))
    stem = path.rpartition("/")[2].removesuffix(".git")
    return _insert(session, ProjectRow(origin=origin, path=path), name, stem)


def remove_project(session: Session, name: str) -> ProjectRow:
    """The database removes all that belongs to it."""
    removal = delete(ProjectRow).filter_by(name=name).returning(ProjectRow)
    project: ProjectRow | None = session.scalar(removal)
    if project is None:
        raise UnknownProject.named(name)
    return project


def serve_folder(session: Session, path: Path) -> ProjectRow:
    """As `add_folder`, but a project of the same name whose folder has gone has moved here."""
    repository = Repository(path)
    folder = str(repository.root)
    if not session.scalar(select(ProjectRow).filter_by(folder=folder)):
        name = folder_name(path, repository)
        namesake = session.scalar(select(ProjectRow).filter_by(name=name))
        if namesake and namesake.folder and not Path(namesake.folder).exists():
            namesake.folder = folder
    return add_folder(session, path)


def folder_name(path: Path, repository: Repository) -> str:
    """The user knows a repository by the path that they typed, which may be a symbolic link."""
    typed = Path(os.path.abspath(path))
    spellings = (each for each in (typed, *typed.parents) if each.resolve() == repository.root)
    folder = next(spellings, repository.root)
    if repository.has_working_tree:
        return folder.name or "project"
    stem = folder.name.removesuffix(".git")
    return (folder.parent.name if stem in ("", "repo") else stem) or "project"


def _insert(session: Session, project: ProjectRow, name: str | None, stem: str) -> ProjectRow:
    if name is None:
        taken = set(session.scalars(select(ProjectRow.name)))
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        name = next(each for each in names if each not in taken)
    elif not _NAME.fullmatch(name):
        raise BadArgument("a name has up to 100 letters, digits and any of . _ + -")
    project.name = name
    session.add(project)
    try:
        session.flush()
    except IntegrityError:
        raise Conflict(f"there is already a project named {name}") from None
    return project
