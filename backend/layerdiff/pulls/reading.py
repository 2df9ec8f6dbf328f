"""A project's pull requests, as its forge has them now. It blocks, and writes to no table."""

from collections.abc import Iterator
from itertools import islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from layerdiff.errors import BadArgument, Refusal
from layerdiff.forges.addresses import GITHUB_COM, parse_pull_url
from layerdiff.forges.client import Client
from layerdiff.forges.clients import client_for
from layerdiff.forges.pinning import Pin, pin
from layerdiff.forges.pulls import Pull, PullRequestState
from layerdiff.forges.refusals import NoPullRequests, TokenRefused
from layerdiff.portal.callers import Caller
from layerdiff.portal.hosts import seal_token
from layerdiff.portal.portal import Portal
from layerdiff.portal.registry import find_project
from layerdiff.store.tables.projects import ProjectRow

FRESH_SECONDS = 5.0
"""For so long, everyone who watches a pull request shares one answer."""
_ANONYMOUS_FRESH_SECONDS = 180.0
"""With no token, github.com allows 60 requests an hour, and counts those by ETag too."""
_CONFIRMED_SECONDS = 1.0


class NoMatchingProject(Refusal):
    code = "NO_MATCHING_PROJECT"


class Pulls:
    def __init__(self, portal: Portal, project: ProjectRow) -> None:
        if project.folder is not None:
            raise NoPullRequests(
                f"{project.name} is a folder, which Layerdiff never fetches into; "
                "add the repository by its URL to review its pull requests"
            )
        self.mirror = portal.mirrors.of(project)
        self.client: Client = client_for(portal.mirrors.remote(project), portal.forge_memory)

    @classmethod
    def of(cls, portal: Portal, name: str) -> "Pulls":
        with portal.store.begin() as session:
            project = find_project(session, name)
        return cls(portal, project)

    def page(self, state: PullRequestState | None, first: int, after: int | None) -> list[Pull]:
        """`after` is compared, not looked for, as that pull request may have been closed since."""

        def descending() -> Iterator[Pull]:
            # One that is opened meanwhile pushes another onto the next of the forge's pages.
            seen = set()
            for pull in self.client.pulls(state):
                if (after is None or pull.number < after) and pull.number not in seen:
                    seen.add(pull.number)
                    yield pull

        return list(islice(descending(), first))

    def get(self, number: int, max_age: float = 0) -> Pull:
        if number < 1:
            raise BadArgument("the number of a pull request is 1 or more")
        return self.client.pull(number, max_age)

    def pin(self, pull: Pull) -> Pin:
        return pin(self.mirror, self.client.remote, pull)

    def is_updated(self, number: int, shown: Pin) -> bool:
        remote = self.client.remote
        is_scarce = remote.origin == GITHUB_COM and remote.token is None
        lasting = _ANONYMOUS_FRESH_SECONDS if is_scarce else FRESH_SECONDS

        def differs(max_age: float) -> bool:
            pull = self.get(number, max_age)
            return pull.head != shown.head or self.pin(pull) != shown

        # The page may have its commits from another process, which asked later than this one.
        return differs(lasting) and differs(_CONFIRMED_SECONDS)


def try_token(portal: Portal, name: str, token: str) -> None:
    """Refuses one that the forge does not know. A public repository would fetch all the same."""
    with portal.store.begin() as session:
        project = find_project(session, name)
    project.sealed_token = seal_token(portal.keys, token)
    try:
        Pulls(portal, project).client.account_id()
    except TokenRefused:
        raise
    except Refusal:
        pass  # A forge that is away, or a token with no account, is no reason to turn it down.


def find_pull(session: Session, caller: Caller, url: str) -> tuple[str, int]:
    """The name of the caller's project that a pull request belongs to, and its number."""
    remote, number = parse_pull_url(url)
    on_host = select(ProjectRow).filter_by(origin=remote.origin).order_by(ProjectRow.created_at)
    matches = [
        project
        for project in session.scalars(on_host)
        if (project.path or "").removesuffix(".git").lower() == remote.name.lower()
        and caller.role_in(project.name)
    ]
    if not matches:
        raise NoMatchingProject(
            f"none of your projects comes from {remote.url}; add it by that URL, "
            "or ask for a role in its project"
        )
    # Of two projects of one repository, one may never have got past a bad token.
    return min(matches, key=lambda project: project.fetched_at is None).name, number
