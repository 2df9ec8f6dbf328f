"""A followed branch in git."""

from layerdiff.snapshots.repository import Repository


def tip_of(repository: Repository, branch: str) -> str | None:
    """A tag of the same name does not count. A clone's `origin/main` does."""
    commits = (repository.find_commit(f"refs/{kind}/{branch}") for kind in ("heads", "remotes"))
    return next((commit.id for commit in commits if commit), None)
