"""Writing the sample's history into a git repository."""

import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pygit2
from pygit2.enums import FileMode, RepositoryOpenFlag

from layerdiff.errors import Refusal
from layerdiff.sample.history import revisions

_BRANCH = "refs/heads/main"
# The newest commit that was written here. It tells a sample from someone's own repository, and an
# untouched sample from one that has been worked on.
_WRITTEN = "layerdiff.sample"
# Fixed dates give the same commit ids everywhere, so a link to a sample review works for anyone.
_FIRST_COMMIT = datetime(2026, 1, 5, 10, tzinfo=UTC)


def create_sample(folder: Path) -> Path:
    """The sample repository at `folder/sample`, created if absent.

    A sample from an earlier release is brought up to date, unless someone has worked in it.
    """
    path = folder / "sample"
    if path.exists():
        _update(_open(path))
        return path
    folder.mkdir(parents=True, exist_ok=True)
    # Built aside and then moved, so that an interrupted start leaves no half-made sample.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch, "sample")
        repository = pygit2.init_repository(draft, initial_head=_BRANCH)
        _move_to(repository, _write_history(repository))
        repository.free()
        draft.rename(path)
    return path


def _open(path: Path) -> pygit2.Repository:
    if (path / ".git").is_dir():
        try:
            repository = pygit2.Repository(path / ".git", RepositoryOpenFlag.NO_SEARCH)
        except pygit2.GitError as error:
            raise Refusal(f"{path} is a damaged repository; move it away and try again") from error
        if _WRITTEN in repository.config:
            return repository
    raise Refusal(f"{path} exists and is not the sample project; move it away and try again")


def _update(repository: pygit2.Repository) -> None:
    written = repository.config[_WRITTEN]
    untouched = (
        not repository.head_is_unborn
        and repository.head.name == _BRANCH
        and str(repository.head.target) == written
        and not repository.status()
    )
    if untouched and str(newest := _write_history(repository)) != written:
        _move_to(repository, newest)


def _write_history(repository: pygit2.Repository) -> pygit2.Oid:
    parents: list[pygit2.Oid] = []
    for number, revision in enumerate(revisions()):
        tree = repository.TreeBuilder()
        for name, text in revision.files.items():
            tree.insert(name, repository.create_blob(text.encode()), FileMode.BLOB)
        time = int((_FIRST_COMMIT + timedelta(days=number)).timestamp())
        author = pygit2.Signature("Layerdiff sample", "sample@example.invalid", time, 0)
        parents = [
            repository.create_commit(None, author, author, revision.message, tree.write(), parents)
        ]
    return parents[0]


def _move_to(repository: pygit2.Repository, commit: pygit2.Oid) -> None:
    repository.checkout_tree(repository[commit])  # type: ignore[no-untyped-call]
    repository.references.create(_BRANCH, commit, force=True)
    repository.config[_WRITTEN] = str(commit)
